package chess

import (
	"strings"
	"testing"

	laws "github.com/corentings/chess/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/examples/table/tabletest"
	"github.com/seatline/seatline/sdk/go/game"
)

var (
	white, black = game.Seat{Team: "white", Role: "player"}, game.Seat{Team: "black", Role: "player"}
	sides        = []string{"white", "black"}
)

func rules(t testing.TB) tabletest.Rules {
	return tabletest.Rules{Manifest: tabletest.Parse(t, Manifest), Definition: Definition}
}

func from(t testing.TB, fen string) *match {
	position, err := laws.FEN(fen)
	require.NoError(t, err)
	return newMatch(laws.NewGame(position))
}

func send(t testing.TB, m *match, seat game.Seat, intent Intent) error {
	return m.Apply(seat, tabletest.Encode(t, intent), game.Context{})
}

func playOut(t testing.TB, m *match, moves string) *match {
	for move := range strings.FieldsSeq(moves) {
		require.NoError(t, send(t, m, game.Seat{Team: string(m.toMove())}, MoveIntent{Move: move}), move)
		m.Step()
	}
	return m
}

func after(t testing.TB, moves string) *match { return playOut(t, newMatch(laws.NewGame()), moves) }

func TestManifest(t *testing.T) {
	tabletest.CheckManifest(t, Manifest, GameID, Version)
	assert.Contains(t, string(Manifest), `"pattern": "`+movePattern.String()+`"`)
}

func TestTheObservation(t *testing.T) {
	m := after(t, "e4 f5 Qh5")
	assert.JSONEq(t, `{"you": "black", "board": [
		"8 r n b q k b n r",
		"7 p p p p p . p p",
		"6 . . . . . . . .",
		"5 . . . . . p . Q",
		"4 . . . . P . . .",
		"3 . . . . . . . .",
		"2 P P P P . P P P",
		"1 R N B . K B N R",
		"  a b c d e f g h"],
		"fen": "rnbqkbnr/ppppp1pp/8/5p1Q/4P3/8/PPPP1PPP/RNB1KBNR b KQkq - 1 2", "moves": "1. e4 f5 2. Qh5+",
		"check": true, "legal": ["g6"], "options": [{"move": "g6", "from": "g7", "to": "g6"}], "style": "balanced"}`,
		string(tabletest.Encode(t, m.Observe(black, -1, []string{"squares"}))))
	assert.Empty(t, m.Observe(black, -1, nil).(Observation).Options)
	assert.Empty(t, m.Observe(white, -1, nil).(Observation).Legal)
	assert.Equal(t, []any{Event{Tick: 2, Kind: EventKindRivalMoved, Move: new("Qh5+")}}, m.Events(black, 0))
}

func TestMovesAreReadInEitherNotation(t *testing.T) {
	m := after(t, "e2e4 a6 e5 d5 exd6 Nf6 dxc7 g6 c7b8n Bg7 Nf3 0-0 Be2 Qxd2 Nbxd2 h6 e1g1")
	assert.Equal(t, "1. e4 a6 2. e5 d5 3. exd6 Nf6 4. dxc7 g6 5. cxb8=N Bg7 6. Nf3 O-O 7. Be2 Qxd2+ 8. Nbxd2 h6 9. O-O", m.score())
}

func TestEndings(t *testing.T) {
	for want, m := range map[ReportEnding]*match{
		ReportEndingStalemate: after(t, "e3 a5 Qh5 Ra6 Qxa5 h5 h4 Rah6 Qxc7 f6 Qxd7 Kf7 Qxb7 Qd3 Qxb8 Qh7 Qxc8 Kg6 Qe6"),
		// The position first stood after a double push that no pawn could take.
		ReportEndingRepetition:   after(t, "e4 Nf6 Nf3 Ng8 Ng1 Nf6 Nf3 Ng8 Ng1"),
		ReportEndingFiftyMoves:   playOut(t, from(t, "4k3/8/8/8/8/8/8/R3K3 w - - 98 80"), "Ra2 Kd8"),
		ReportEndingDeadPosition: playOut(t, from(t, "4k3/8/8/8/8/8/4r3/2B1K3 w - - 0 80"), "Kxe2"),
	} {
		assert.Equal(t, want, m.Ending)
		assert.Equal(t, []game.Outcome{game.Draw, game.Draw}, []game.Outcome{m.Outcome("white"), m.Outcome("black")}, want)
	}
	mated := after(t, "f3 e5 g4 Qh4")
	assert.Equal(t, []any{game.Loss, 2, game.Win, 1}, []any{mated.Outcome("white"), mated.Rank("white"), mated.Outcome("black"), mated.Rank("black")})
	assert.Equal(t, ReportEndingCheckmate, playOut(t, from(t, "4k3/8/4K3/8/8/8/8/R7 w - - 99 80"), "Ra8").Ending, "mate comes before the fiftieth move")
}

func TestRefusals(t *testing.T) {
	m := after(t, "")
	require.ErrorIs(t, send(t, m, black, MoveIntent{Move: "e5"}), game.Refusal("not_your_turn"))
	require.ErrorIs(t, send(t, m, white, MoveIntent{Move: "e5"}), game.Refusal("illegal_move"))
	require.ErrorIs(t, send(t, m, white, AcceptDrawIntent{}), game.Refusal("no_offer"))
	require.NoError(t, send(t, m, white, MoveIntent{Move: "e4", OfferDraw: new(true)}))
	require.ErrorIs(t, send(t, m, white, AcceptDrawIntent{}), game.Refusal("no_offer"))
	require.ErrorIs(t, send(t, m, black, MoveIntent{Move: "e5"}), game.Refusal("not_your_turn"), "a tick holds one ply")
	m.Step()

	strict := game.Context{Mandate: game.Mandate{Limits: []byte(`{"noResign":true,"noDraw":true}`)}}
	for _, intent := range []Intent{ResignIntent{}, AcceptDrawIntent{}, MoveIntent{Move: "e5", OfferDraw: new(true)}} {
		require.ErrorIs(t, m.Apply(black, tabletest.Encode(t, intent), strict), game.Refusal("house_rule"))
	}
	require.NoError(t, send(t, m, black, AcceptDrawIntent{}))
	assert.Equal(t, Report{Ending: ReportEndingAgreement, Moves: "1. e4", Fen: m.board.FEN(), Refused: 1}, m.Report("white"))
}

func TestLosingWithoutMate(t *testing.T) {
	for _, lose := range []func(*match){
		func(m *match) { require.NoError(t, send(t, m, black, ResignIntent{})) },
		func(m *match) { m.Forfeit("black") },
		func(m *match) { m.End(map[string]game.Outcome{"white": game.Win, "black": game.Loss}, nil) },
		func(m *match) {
			for range patience {
				require.True(t, m.Awaiting(black))
				m.Step()
			}
		},
	} {
		m := after(t, "e4")
		lose(m)
		assert.Equal(t, game.Win, m.Outcome("white"), m.Ending)
		assert.Equal(t, m.View(""), rules(t).Copy(t, game.Setup{Teams: sides}, m).View(""))
	}
}

func TestBadSetupsAndSaves(t *testing.T) {
	_, err := open(game.Setup{Teams: sides, Options: []byte(`{"opening":["e4","e4"]}`)})
	require.ErrorContains(t, err, "the opening: move 2 of 2")
	_, err = open(game.Setup{Teams: sides[:1], Options: []byte(`{}`)})
	require.ErrorContains(t, err, "needs white and black")
	m := after(t, "e4")
	require.ErrorContains(t, m.Load([]byte(`{"Plies":[{"Move":"e5"}]}`)), "move 1 of 1")
	assert.Equal(t, "1. e4", m.score())
}

func TestAMatchFitsItsSchemasAndRepeats(t *testing.T) {
	rules(t).CheckMatch(t, game.Setup{Seed: 1, Teams: sides, Options: []byte(`{"opening":["e4"]}`)}, []string{"greedy", "random"})
}
