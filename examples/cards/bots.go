package cards

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/seatline/seatline/sdk/go/game"
)

// thrift is the hull that the hard bot would give for one more point on a card. skill/odds.js has the same sums.
const thrift = 0.12

func newBot(_ game.Seat, level string, seed int64) game.Bot {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	return game.BotFunc(func(observation any) []any {
		o := observation.(Observation)
		if len(o.Hand) == 0 {
			return nil
		}
		chosen := o.Hand[random.IntN(len(o.Hand))]
		switch Opponent(level) {
		case OpponentMedium:
			chosen = o.Hand[min(o.Wave-1+random.IntN(2), len(o.Hand)-1)]
		case OpponentHard:
			chosen = slices.MinFunc(o.Hand, func(a, b ObservationHandItem) int { return cmp.Compare(cost(o, a.Value), cost(o, b.Value)) })
		}
		return []any{PlayIntent{Card: chosen.ID}}
	})
}

// cost is the damage that a card risks, and the worth of no longer holding it.
func cost(o Observation, value int) float64 {
	lowest, damage := 1.0, float64(o.Wave)
	for _, s := range o.Ships {
		switch {
		case s.Team == o.You && s.Hull <= o.Wave:
			damage *= 4 // it would sink
		case s.Team == o.You || s.Hull == 0:
		case s.Best != nil && *s.Best <= value:
			lowest = 0
		default:
			// Others tend to play higher the stronger the wave is.
			lowest /= 1 + math.Exp((float64(value)-1.5-2.2*float64(o.Wave))/1.5)
		}
	}
	return lowest*damage + thrift*float64(value)
}
