package matches_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/commanders/settings"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/matches"
)

func TestNothingOfOneOccupantReachesTheNext(t *testing.T) {
	bubble(t, func(r *rig) {
		r.begin()
		r.deploy(counting)
		require.Equal(t, []string{"ok"}, r.act("k", step(1)))
		r.event(`{"tick":0,"kind":"hit"}`)
		r.set(mandate("per_move", ""))
		move, wait, stale := begin(r.acting("", 0, step(2))), begin(r.waiting(40*time.Second)), r.acting("", 0, step(3))
		r.play(time.Second)

		r.store.with(func() { r.store.versions, r.store.turn = nil, 0 })
		r.commander = "c_2"
		r.revise(func(o *matches.Occupant) { o.Commander, o.Tenure, o.Settings = "c_2", 1, settings.Fill(duel, nil) })
		r.sync()
		require.Equal(t, int32(1), r.game.seat.GetTenure())
		require.Zero(t, r.game.feed.GetEvery())
		acks, err := finish(r, move)
		require.NoError(t, err)
		require.Equal(t, []string{"not_controller"}, codes(acks))
		_, err = finish(r, wait)
		require.True(t, fault.Is(err, fault.NotInMatch), "%v", err)
		_, err = finish(r, begin(stale))
		require.True(t, fault.Is(err, fault.NotInMatch), "%v", err)

		r.game.applied = nil
		r.play(time.Second)
		require.Equal(t, []string{"ok"}, r.act("k", step(4)), "the last occupant's keys are not this one's")
		require.Equal(t, []string{step(4)}, r.game.applied)
		require.Empty(t, must(r, r.waiting(0)).News.Events.Events)
		require.Nil(t, r.policy().Policy)
		require.Len(t, r.console().GetIntents(), 1)
	})
}

func TestACommanderThatGetsItsSeatBackCannotActTwiceOnOneKey(t *testing.T) {
	bubble(t, func(r *rig) {
		r.begin()
		r.act("k", step(1))
		r.revise(func(o *matches.Occupant) { o.Tenure += 2 })
		require.Equal(t, []string{"ok"}, r.act("k", step(1)))
		require.Len(t, r.game.applied, 1)
	})
}

func TestAnOpenTurnPassesToTheNextAgent(t *testing.T) {
	bubble(t, func(r *rig) {
		r.game.lockstep = true
		r.begin()
		r.play(time.Second)
		open := r.game.awaiting
		r.commander = "c_2"
		r.revise(func(o *matches.Occupant) { o.Commander, o.Tenure, o.Ready = "c_2", 1, false })
		r.sync()
		r.play(time.Second)
		require.Equal(t, open, must(r, r.waiting(time.Second)).News.Decision)
	})
}

func TestANewProcessFencesTheOldOne(t *testing.T) {
	bubble(t, func(r *rig) {
		r.begin()
		r.act("", step(1))
		r.store.with(func() { r.store.roster.Attachment++; r.store.roster.Revision++ })
		_, err := r.Sync(r.t.Context(), r.caller().Revision)
		require.ErrorIs(t, err, matches.ErrGone)
		require.Len(t, r.store.record(), 1, "what the old process had sent is stored by then")

		r.hold()
		r.exchange()
		require.Equal(t, "replaced", r.game.refusal.GetCode())
		require.Equal(t, int64(1), r.game.epoch, "it hears no command")
		r.game.attachment = 1
		require.Equal(t, []string{"ok"}, r.act("", step(2)))
	})
}
