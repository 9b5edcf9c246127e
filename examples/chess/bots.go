package chess

import (
	"log/slog"
	"math/rand/v2"
	"slices"
	"sync"

	laws "github.com/corentings/chess/v2"

	"github.com/seatline/seatline/sdk/go/game"
)

const (
	// searchNodes is about 50 ms of work: two or three plies and their captures, and more in an ending.
	searchNodes = 4000
	// drawMargin is how far behind a bot must be to take a draw that is offered.
	drawMargin = 200
)

var warnOnce sync.Once

// bot plays from the observation's FEN.
type bot struct {
	level  Opponent
	engine *stockfish
	random *rand.Rand
	// seen has the positions that its own moves made, so that it does not repeat a won game into a draw.
	seen map[string]bool
}

func newBot(_ game.Seat, level string, seed int64) game.Bot {
	return &bot{Opponent(level), installed(), rand.New(rand.NewPCG(uint64(seed), 0)), map[string]bool{}}
}

func (b *bot) Think(observation any) []any {
	o := observation.(Observation)
	var position laws.Position
	if len(o.Legal) == 0 || position.UnmarshalText([]byte(o.Fen)) != nil {
		return nil
	}
	// A refused acceptance, under a house rule, must not be all that the turn holds.
	var intents []any
	if isSet(o.DrawOffered) && evaluate(&position) <= -drawMargin {
		intents = append(intents, AcceptDrawIntent{})
	}
	move := b.choose(&position)
	b.seen[repetitionKey(position.Update(&move))] = true
	return append(intents, MoveIntent{Move: laws.AlgebraicNotation{}.Encode(&position, &move)})
}

func (b *bot) choose(position *laws.Position) laws.Move {
	moves := position.ValidMoves()
	b.random.Shuffle(len(moves), func(i, j int) { moves[i], moves[j] = moves[j], moves[i] })
	switch b.level {
	case OpponentRandom:
		return moves[0]
	case OpponentGreedy:
		return greediest(position, moves)
	case OpponentStockfish:
		best, err := b.engine.bestMove(position.String())
		if i := slices.IndexFunc(moves, func(m laws.Move) bool { return m.String() == best }); i >= 0 {
			return moves[i]
		}
		warnOnce.Do(func() { slog.Warn("the stockfish bot plays as the search bot", "cause", err) })
	}
	return (&search{nodes: searchNodes, seen: b.seen}).best(position, moves)
}

// greediest mates if it can, and otherwise takes the best that it sees with no thought of the reply.
func greediest(position *laws.Position, moves []laws.Move) laws.Move {
	score := func(m laws.Move) int {
		next := position.Update(&m)
		if m.HasTag(laws.Check) && next.Status() == laws.Checkmate {
			return mate
		}
		return -evaluate(next) / 20 // coarsely, so that games differ
	}
	return slices.MaxFunc(moves, func(a, b laws.Move) int { return score(a) - score(b) })
}
