package matches_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"
)

func TestAnAbsentAgentStopsARealtimeMatchUntilItCalls(t *testing.T) {
	richly(t, func(r *rig) {
		r.set(mandate("", "pause"))
		r.begin()
		r.play(31 * time.Second)
		require.Equal(t, "paused", r.game.seat.GetDriver())
		require.Equal(t, "held", r.game.seat.GetCard().GetMode())
		pause := r.console().GetPaused()[0].GetPause()
		require.Equal(t, "agent_absent", pause.GetWhy())
		require.Equal(t, 600*time.Second, pause.GetUntil().AsTime().Sub(pause.GetSince().AsTime()))

		stood := r.game.tick
		r.play(time.Minute)
		r.hold() // a new holder knows that the agent is away, and since when
		r.play(time.Second)
		require.Equal(t, stood, r.game.tick)
		require.True(t, proto.Equal(pause, r.game.seat.GetPause()))

		require.Equal(t, []string{"ok"}, r.act("", step(1)))
		r.play(time.Second)
		require.Greater(t, r.game.tick, stood)
	})
}

func TestAPauseEndsAtItsLimitOrWhenTheOwnerStepsIn(t *testing.T) {
	richly(t, func(r *rig) {
		r.set(mandate("", "pause"))
		r.begin()
		r.play(629 * time.Second)
		require.Equal(t, "paused", r.game.seat.GetDriver())
		r.play(2 * time.Second)
		require.Equal(t, "bot", r.game.seat.GetDriver())

		r.act("", step(1))
		r.play(31 * time.Second)
		require.Equal(t, "paused", r.game.seat.GetDriver(), "the next absence pauses again")
		r.set(mandate("", "hold"))
		r.sync()
		stood := r.game.tick
		r.play(time.Second)
		require.Equal(t, "held", r.game.seat.GetDriver())
		require.Greater(t, r.game.tick, stood, "hold never stops time")
	})
}

func TestInLockstepAPauseIsAnOpenDecision(t *testing.T) {
	richly(t, func(r *rig) {
		r.game.lockstep = true
		r.set(mandate("", "pause"))
		r.begin()
		r.play(time.Minute)
		require.Equal(t, "paused", r.game.seat.GetDriver())
		require.Equal(t, int64(1), r.game.tick)
		news := must(r, r.waiting(time.Second)).News
		require.Equal(t, "turn", news.Wake)
		require.Equal(t, r.game.awaiting, news.Decision)
	})
}
