package game_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/sdk/go/game"
)

// asked lists the decisions that have arrived, as "tick team ref decision".
func (r *remote) asked() (lines []string) {
	for _, f := range r.now().frames {
		for _, o := range f.GetObservations() {
			lines = append(lines, fmt.Sprint(f.GetTick(), " ", o.GetSeat().GetTeam(), " ", o.GetRef(), " ", o.GetDecision()))
		}
	}
	return lines
}

func TestLockstepAppliesAnswersInTheManifestsOrder(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		tb := r.seat("lockstep", "agent", "bot", "agent")
		tb.game.chatty = true
		tb.send(standing("red", "r", 2), standing("green", "g", 1), start())
		tb.ticks(3)
		tb.send(answer("green", 2, "g1", "g2"), answer("green", 2, "again"), answer("red", 2, "wrong"))
		tb.ticks(3)
		assert.Zero(t, tb.Ticks())
		assert.Empty(t, tb.inputs())

		tb.send(answer("red", 1, "r1"))
		tb.ticks(3)
		assert.Equal(t, []string{`0 red policy "r1"`, `0 blue bot "saw0"`, `0 green policy "g1"`, `0 green policy "g2"`}, tb.inputs())

		tb.send(standing("green", "", 0))
		tb.ticks(3)
		assert.EqualValues(t, 2, tb.Ticks(), "ending a request closes its decision")
		assert.Equal(t, []string{"0 red r 1", "0 green g 2", "1 green g 3", "2 red r 4"}, tb.asked())
	})
}

func TestANewEpochAsksOpenDecisionsAgainOrClosesThem(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		tb := r.seat("lockstep", "agent", "agent", "agent")
		tb.do(standing("red", "old", 1), standing("blue", "old", 1), standing("green", "old", 1), start())
		tb.do(answer("green", 3, "kept"))

		tb.takeOver(standing("red", "new", 1), standing("green", "new", 1))
		tb.ticks(2)
		assert.Equal(t, []string{"0 red new 1"}, tb.asked()[3:])
		for _, up := range tb.now().uplinks {
			if up.GetEpoch() == 2 {
				assert.EqualValues(t, 3, up.GetNewest(), "the confirmation counts the frame that asks again")
			}
		}
		tb.send(answer("red", 1, "anew"))
		tb.ticks(2)
		assert.Zero(t, tb.Ticks(), "nothing steps before the epoch's Start")

		tb.send(start())
		tb.ticks(2)
		assert.Equal(t, []string{"anew", "kept"}, tb.game.applied)
		assert.Equal(t, []string{"1 red new 4", "1 green new 5"}, tb.asked()[4:])
	})
}

func TestLockstepWaitsOutAnOutage(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		tb := r.seat("lockstep", "agent")
		tb.do(start())
		r.refuse(true)
		pass(3 * time.Second)
		tb.ticks(100)
		assert.Zero(t, tb.Ticks())
		assert.Equal(t, "live", tb.game.infos["red"].Driver)
		r.refuse(false)
		tb.ticks(30)
		assert.Positive(t, tb.Ticks())
	})
}

func TestLockstepRunsAsFastAsAnswersCome(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		r.setRoundTrip(10 * time.Millisecond)
		tb := r.seat("lockstep", "agent", "bot")
		tb.game.endAt = 200
		tb.with(func(r *remote) {
			r.queue(standing("red", "s", 1), start())
			r.onFrame = func(f *pb.Frame) {
				for _, o := range f.GetObservations() {
					r.queue(answer("red", o.GetDecision(), "go"))
				}
			}
		})
		began := time.Now()
		_, err := tb.run(time.Minute)
		require.NoError(t, err)
		assert.Len(t, tb.inputs(), 200)
		assert.InDelta(t, 2*time.Second, time.Since(began), float64(50*time.Millisecond))
	})
}

func TestLockstepBotsNeverOutrunTheBuffer(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		r.setRoundTrip(10 * time.Millisecond)
		tb := r.seat("lockstep", "bot", "bot")
		tb.game.chatty, tb.game.endAt = true, 1000
		tb.send(start())
		_, err := tb.run(10 * time.Second)
		require.NoError(t, err)
		assert.Len(t, tb.inputs(), 2000)
	}, func(cfg *game.Config) { cfg.BufferBytes = 10_000 })
}

func TestAQuietLockstepMatchSlowsToItsTickRate(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		tb := r.seat("lockstep", "agent", "bot")
		tb.do(start())
		_, err := tb.run(10 * time.Second)
		assert.ErrorIs(t, err, context.DeadlineExceeded)
		assert.InDelta(t, 4096+200, tb.Ticks(), 2)
	})
}

func TestAGameWithTurnsAsksWhomItAwaits(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		p := newProbe()
		tb := r.seatWith(turnProbe{p}, p, "lockstep", "agent", "human")
		tb.send(standing("red", "s", 50), start())
		tb.ticks(2)
		tb.send(answer("red", 1, "cheat"))
		tb.ticks(2)
		tb.send(answer("red", 2, "e4"))
		tb.ticks(20)
		assert.Equal(t, []string{"0 red s 1", "1 red s 2"}, tb.asked())
		assert.EqualValues(t, 2, tb.Ticks(), "a human's turn stops the clock too")

		tb.Submit(game.Seat{Team: "blue", Role: "lead"}, "e5")
		tb.ticks(2)
		assert.Equal(t, []string{"e4", "e5"}, p.applied)
		assert.Len(t, tb.asked(), 3)
	})
}

func TestAHeldTurnPassesAtTheTickRate(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		p := newProbe()
		p.chatty = true
		tb := r.seatWith(turnProbe{p}, p, "lockstep", "bot", "agent")
		tb.do(seatCommand(seatState("blue", "agent", "held")), start())
		_, err := tb.run(5 * time.Second)
		assert.ErrorIs(t, err, context.DeadlineExceeded)
		assert.InDelta(t, 100, tb.Ticks(), 3)
		assert.Equal(t, []string{"saw0"}, p.applied, "a bot moves only in its turn")
	})
}
