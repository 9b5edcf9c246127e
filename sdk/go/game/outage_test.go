package game_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	pb "github.com/seatline/seatline/gen/seatline/v1"
)

func TestTheGamePlaysOnThroughAnOutage(t *testing.T) {
	outages := map[string]func(*network, bool){"refused": (*network).refuse, "swallowed": (*network).swallow}
	for name, outage := range outages {
		t.Run(name, func(t *testing.T) {
			contract(t, func(t *testing.T, r *rig) {
				tb := r.seat("realtime", "agent", "human")
				tb.game.chatty = true
				tb.do(standing("red", "s", 1), start())
				tb.ticks(10)

				outage(r.network, true)
				tb.send(apply("red", "meanwhile"))
				tb.ticks(59)
				assert.False(t, tb.game.infos["red"].LinkDown)
				tb.ticks(141)
				assert.EqualValues(t, 210, tb.Ticks())
				assert.True(t, tb.game.infos["red"].LinkDown)
				assert.Equal(t, "bot", tb.game.infos["red"].Driver)
				assert.Equal(t, "human", tb.game.infos["blue"].Driver)

				outage(r.network, false)
				tb.ticks(130)
				assert.False(t, tb.game.infos["red"].LinkDown)
				seats := only(tb.record(), "red seat")
				require.Len(t, seats, 3)
				var from, to int
				_, err := fmt.Sscanf(seats[1]+" "+seats[2], "%d red seat agent bot %d red seat agent live", &from, &to)
				require.NoError(t, err)
				assert.InDelta(t, 70, from, 1)
				assert.Len(t, only(tb.inputs(), "fallback"), to-from)
				assert.Len(t, only(tb.inputs(), "meanwhile"), 1)
				assert.Len(t, tb.observations(), 341-(to-from), "standing observations rest while the bot drives")
				assert.Contains(t, []int{1, 2}, len(r.log.lines("reconnecting")), "an outage is logged, not each attempt")
			})
		})
	}
}

func TestReconnectsBackOffToOnceASecond(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		tb := r.seat("realtime", "agent")
		r.refuse(true)
		pass(5 * time.Second)
		before := len(r.dialTimes())
		pass(20 * time.Second)
		// The unary carrier dials twice an attempt.
		assert.InDelta(t, 45, len(r.dialTimes())-before, 25)

		r.refuse(false)
		tb.send(start())
		pass(time.Second)
		tb.poll()
		assert.True(t, tb.Started())
	})
}

func TestRunHoldsTheTickRateOverALongRoundTrip(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		r.setRoundTrip(100 * time.Millisecond)
		tb := r.seat("realtime", "agent")
		tb.game.endAt = 100
		var arrivals []time.Time
		tb.with(func(r *remote) {
			r.queue(standing("red", "s", 1), start())
			r.onFrame = func(f *pb.Frame) {
				if len(f.GetObservations()) > 0 {
					arrivals = append(arrivals, time.Now())
					reply := apply("red", "go")
					reply.GetApply().Decided = f.GetTick()
					r.queue(reply)
				}
			}
		})
		result, err := tb.run(time.Minute)
		require.NoError(t, err)
		assert.EqualValues(t, 100, result.GetTicks())

		require.GreaterOrEqual(t, len(arrivals), 99)
		for i := 10; i < len(arrivals); i++ {
			assert.Equal(t, 50*time.Millisecond, arrivals[i].Sub(arrivals[i-1]))
		}
		require.Greater(t, len(tb.game.contexts), 90)
		for _, ctx := range tb.game.contexts[10:] {
			assert.LessOrEqual(t, ctx.Tick-ctx.Decided, int64(2), "an answer takes one round trip")
		}
	})
}

func TestRunTakesCommandsBetweenTicks(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		tb := r.seat("realtime", "agent")
		tb.send(start())
		go func() {
			pass(520 * time.Millisecond)
			tb.send(apply("red", "win"))
		}()
		began := time.Now()
		_, err := tb.run(time.Minute)
		require.NoError(t, err)
		assert.Equal(t, 520*time.Millisecond, time.Since(began))
	})
}

func TestNoFaultDoublesACommandOrLosesAFrame(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rapid.SyncTest(t, func(t *rapid.T) {
			r := newRig(t, rapid.SampledFrom(carriers).Draw(t, "carrier"))
			defer r.stop()
			tb := r.seat("realtime", "agent")
			tb.game.noisy = true
			tb.do(start())

			var sent, owed []string // owed are those of the last epoch, which must all arrive
			for _, act := range rapid.SliceOfN(rapid.IntRange(0, 11), 5, 40).Draw(t, "acts") {
				switch act {
				case 0:
					r.setRoundTrip(time.Duration(rapid.IntRange(0, 300).Draw(t, "ms")) * time.Millisecond)
					r.cut()
				case 1:
					r.cut()
				case 2:
					r.swallow(true)
					r.swallow(false)
				case 3:
					tb.takeOver(start())
					owed = nil
				case 4:
					tb.with(func(r *remote) { r.forgetful = !r.forgetful })
				case 5:
					tb.with(func(r *remote) { r.deaf = !r.deaf })
				case 6:
					tb.with(func(r *remote) { r.repeating = !r.repeating })
				case 7:
					tb.inject(&pb.MatchDownlink{Error: &pb.LinkError{Code: "busy"}})
				default:
					word := fmt.Sprintf("w%03d", len(sent))
					sent, owed = append(sent, word), append(owed, word)
					tb.send(apply("red", word))
				}
				tb.ticks(rapid.IntRange(0, 3).Draw(t, "ticks"))
			}
			tb.with(func(r *remote) { r.deaf, r.forgetful, r.repeating = false, false, false })
			pass(10 * time.Second)
			tb.game.endAt = tb.Ticks() + 1
			_, err := tb.run(time.Minute)
			require.NoError(t, err)

			applied, frames := tb.game.applied, tb.now().frames
			assert.IsIncreasing(t, applied)
			assert.Subset(t, applied, owed)
			require.Len(t, tb.inputs(), len(applied))
			for i, line := range tb.inputs() {
				assert.Contains(t, line, applied[i])
			}
			assert.False(t, tb.now().skipped)
			assert.EqualValues(t, len(frames), frames[len(frames)-1].GetSeq())
			assert.Len(t, gather(frames, (*pb.Frame).GetEvents), int(tb.Ticks()))
		})
	})
}
