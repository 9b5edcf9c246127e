package tag

import (
	"context"
	"sync"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/policyrunner"
	"github.com/seatline/seatline/sdk/go/game"
)

var (
	red, blue = game.Seat{Team: "red", Role: "player"}, game.Seat{Team: "blue", Role: "player"}

	parsed = sync.OnceValues(func() (*manifest.Manifest, error) { return manifest.Parse(Manifest) })
	engine = sync.OnceValues(func() (*policyrunner.Engine, error) {
		return policyrunner.Open(context.Background(), policyrunner.Config{})
	})
)

func checked(t testing.TB) *manifest.Manifest {
	m, err := parsed()
	require.NoError(t, err)
	return m
}

func encode(t require.TestingT, value any) []byte {
	text, err := json.Marshal(value)
	require.NoError(t, err)
	return text
}

// entrant makes a player for one seat of one match.
type entrant func(t testing.TB, w *world, seat game.Seat, seed int64) game.Bot

func idle(testing.TB, *world, game.Seat, int64) game.Bot {
	return game.BotFunc(func(any) []any { return nil })
}

func builtIn(level Opponent) entrant {
	return func(_ testing.TB, _ *world, seat game.Seat, seed int64) game.Bot {
		return newBot(seat, string(level), seed)
	}
}

// sandboxed runs a policy in the real sandbox, under a directive or with none. Its intents arrive lag ticks late.
func sandboxed(t testing.TB, artifact policyrunner.Artifact, directive []byte, lag int) entrant {
	sandbox, err := engine()
	require.NoError(t, err)
	program, err := sandbox.Build(t.Context(), checked(t), artifact)
	require.NoError(t, err)
	return func(t testing.TB, w *world, seat game.Seat, seed int64) game.Bot {
		runner := sandbox.Run(checked(t), program, uint64(seed), encode(t, w.MatchData(seat)))
		t.Cleanup(runner.Close)
		underway := make([][]any, lag)
		return game.BotFunc(func(observation any) []any {
			result, err := runner.Think(encode(t, observation), directive)
			require.NoError(t, err)
			require.Zero(t, result.Dropped)
			var intents []any
			for _, intent := range result.Intents {
				intents = append(intents, jsontext.Value(intent))
			}
			underway = append(underway, intents)
			intents, underway = underway[0], underway[1:]
			return intents
		})
	}
}

// byHand follows the role's doc as a slow model would: one order every four seconds, two seconds late.
func byHand(testing.TB, *world, game.Seat, int64) game.Bot {
	var order []any
	return game.BotFunc(func(observation any) []any {
		o := observation.(Observation)
		switch {
		case o.Tick%80 == 40:
			return order
		case o.Tick%80 != 0:
		case o.You.It:
			order = []any{ChaseIntent{}}
		default:
			var route RouteIntent
			for len(route.Stops) < 4 {
				next := goFor(o, func(g ObservationGemsItem) float64 { return float64(g.Value) / (span(o.You.X, o.You.Y, g.X, g.Y) + 2) })[0].(MoveIntent)
				route.Stops, o.You.X, o.You.Y = append(route.Stops, RouteIntentStopsItem(next)), next.X, next.Y
				for i, g := range o.Gems {
					if g.X == next.X && g.Y == next.Y {
						o.Gems[i].Value = 0
					}
				}
			}
			order = []any{route}
		}
		return nil
	})
}

// play runs a whole match in the SDK's order: all think, all apply, step. It calls each after every step.
func play(t testing.TB, seed int64, inRed, inBlue entrant, each func(*world)) *world {
	w := newWorld(seed, defaultTicks, false)
	seats, bots := []game.Seat{red, blue}, []game.Bot{inRed(t, w, red, 2*seed), inBlue(t, w, blue, 2*seed+1)}
	for w.Outcome("red") == game.Running {
		intents := [][]any{bots[0].Think(w.Observe(red, -1, nil)), bots[1].Think(w.Observe(blue, -1, nil))}
		for i, seat := range seats {
			for _, intent := range intents[i] {
				if err := w.Apply(seat, encode(t, intent), game.Context{}); err != nil {
					require.ErrorIs(t, err, game.Refusal(ErrorCodeDashNotReady))
				}
			}
		}
		if w.Step(); each != nil {
			each(w)
		}
	}
	return w
}
