package chess

import (
	"flag"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/sdk/go/game"
)

var games = flag.Int64("games", 2, "how many games each pairing plays")

// score is the first player's share of the points, with colours alternating.
func score(t *testing.T, player, against string) (share float64) {
	r := rules(t)
	for seed := range *games {
		players := []string{against, against}
		players[seed%2] = player
		outcome := r.Play(t, game.Setup{Seed: seed, Teams: sides}, players, nil).Outcome(sides[seed%2])
		share += map[game.Outcome]float64{game.Win: 1, game.Draw: 0.5}[outcome] / float64(*games)
	}
	t.Logf("%s scores %.0f%% against %s in %d games", player, 100*share, against, *games)
	return share
}

func TestBetterPlayWins(t *testing.T) {
	const starter = "chess-strategy/careful.js"
	for _, pair := range [][2]string{{"greedy", "random"}, {starter, "greedy"}, {"search", starter}} {
		assert.Greater(t, score(t, pair[0], pair[1]), 0.7)
	}
}

func think(level Opponent, engine *stockfish, m *match) []any {
	b := &bot{level, engine, rand.New(rand.NewPCG(1, 0)), map[string]bool{}}
	return b.Think(m.Observe(game.Seat{Team: string(m.toMove())}, -1, nil))
}

// Only a queen's sacrifice mates in two.
const smothered = "r6k/6pp/7N/8/8/1Q6/6PP/6K1 w - - 0 1"

func TestWithoutAWorkingStockfishTheSearchPlays(t *testing.T) {
	// The test's own binary stands in for a program that starts and gives no move.
	t.Setenv(muteVariable, "1")
	for cause, engine := range map[string]*stockfish{"install it": findStockfish(), "gave no move|pipe": findStockfish(os.Args[0])} {
		_, err := engine.bestMove(smothered)
		require.Error(t, err)
		assert.Regexp(t, cause, err.Error())
		assert.Equal(t, []any{MoveIntent{Move: "Qg8+"}}, think(OpponentStockfish, engine, from(t, smothered)))
	}
}

func TestABotTakesADrawOnlyWhenBehind(t *testing.T) {
	for moves, want := range map[string]bool{"e4 e5": false, "e4 e5 Nf3 Qh4": true} {
		m := after(t, moves)
		require.NoError(t, send(t, m, white, MoveIntent{Move: map[bool]string{false: "Nf3", true: "Nxh4"}[want], OfferDraw: new(true)}))
		assert.Equal(t, want, think(OpponentSearch, nil, m)[0] == AcceptDrawIntent{})
	}
}
