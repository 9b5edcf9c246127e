package tag

import (
	"math/rand/v2"

	"github.com/seatline/seatline/sdk/go/game"
)

// bot plays from the observation alone. It has no map, so it judges distance as if there were no walls.
type bot struct {
	rng   *rand.Rand
	every int // ticks between looks
	plan  func(*bot, Observation) []any
	teamwork
}

func newBot(_ game.Seat, level string, seed int64) game.Bot {
	b := &bot{rng: rand.New(rand.NewPCG(uint64(seed), 1))}
	switch Opponent(level) {
	case OpponentHard:
		b.every, b.plan = 3, (*bot).hard
	case OpponentMedium:
		b.every, b.plan = 10, (*bot).medium
	default:
		b.every, b.plan = 50, (*bot).easy
	}
	return b
}

func (b *bot) Think(observation any) []any {
	o := observation.(Observation)
	if o.Benched != nil {
		return nil
	}
	intents, busy := b.cooperate(o)
	if busy || o.Tick%b.every != 0 {
		return intents
	}
	return append(intents, b.plan(b, ownGems(o))...)
}

// easy strolls from gem to gem at random, and as IT goes only for a runner that it can see.
func (b *bot) easy(o Observation) []any {
	switch {
	case o.You.It && o.Rival.Visible:
		return []any{MoveIntent{X: o.Rival.X, Y: o.Rival.Y}}
	case o.You.Order == ObservationYouOrderWalk:
		return nil
	}
	g := o.Gems[b.rng.IntN(len(o.Gems))]
	return []any{MoveIntent{X: g.X, Y: g.Y}}
}

// medium takes the nearest gem whatever the danger, and chases without dashing.
func (b *bot) medium(o Observation) []any {
	if o.You.It {
		return chase(o)
	}
	return goFor(o, func(g ObservationGemsItem) float64 { return -span(o.You.X, o.You.Y, g.X, g.Y) })
}

// hard weighs each gem's worth against the way there and IT's, and dashes at close quarters.
func (b *bot) hard(o Observation) []any {
	var intents []any
	if o.You.It {
		intents = chase(o)
	} else {
		intents = goFor(o, func(g ObservationGemsItem) float64 {
			mine, its := span(o.You.X, o.You.Y, g.X, g.Y), span(o.Rival.X, o.Rival.Y, g.X, g.Y)
			if o.Rival.Visible && o.Rival.Frozen == 0 && its <= mine {
				return its - mine
			}
			return float64(g.Value) / (mine + 2)
		})
	}
	near := o.Rival.Visible && o.Rival.Frozen == 0 && span(o.You.X, o.You.Y, o.Rival.X, o.Rival.Y) <= 4
	if near && o.MayDash && o.You.DashIn == 0 && o.You.Frozen == 0 {
		intents = append(intents, DashIntent{})
	}
	return intents
}

func chase(o Observation) []any {
	if o.You.Order == ObservationYouOrderChase {
		return nil
	}
	return []any{ChaseIntent{}}
}

func goFor(o Observation, worth func(ObservationGemsItem) float64) []any {
	best := o.Gems[0]
	for _, g := range o.Gems[1:] {
		if worth(g) > worth(best) {
			best = g
		}
	}
	return []any{MoveIntent{X: best.X, Y: best.Y}}
}

func span(x1, y1, x2, y2 int) float64 { return float64(abs(x1-x2) + abs(y1-y2)) }
