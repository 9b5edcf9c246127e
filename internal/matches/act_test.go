package matches_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/fault"
)

func TestGateAnswersEachIntentInOrder(t *testing.T) {
	bubble(t, func(r *rig) {
		r.begin()
		r.requireJSON(`[
			{"ok":true},
			{"ok":false,"code":"invalid","schemaCode":"range","path":"n","expected":"StepIntent[\"n\"]: number (integer 0..999)"},
			{"ok":false,"code":"forbidden_role"},
			{"ok":false,"code":"game","gameCode":"blocked"}
		]`, must(r, r.acting("", 0, `{"n": 1.0, "kind": "step"}`, step(1000), `{"kind":"peek"}`, step(13))))
		require.Equal(t, []string{step(1)}, r.game.applied, "the game gets the normal form")

		r.play(3 * time.Second)
		require.Equal(t, []string{`[0,"west","lead","intent",` + step(1) + `,"agent"]`, `[0,"west","lead","intent",` + step(13) + `,"agent"]`,
			`[0,"west","lead","refused","blocked"]`},
			r.store.record(), "the record has what reached apply, refused or not")
	})
}

func TestRateRefillsWithTheClock(t *testing.T) {
	bubble(t, func(r *rig) {
		r.begin()
		require.Equal(t, []string{"ok", "ok", "ok"}, r.act("", step(1), step(2), step(3)))
		require.Equal(t, []string{"ok", "rate_limited"}, r.act("", step(4), step(5)))
		r.play(tickLength)
		require.Equal(t, []string{"ok", "rate_limited"}, r.act("", step(6), step(7)))
	})
}

func TestActIsRefusedWhole(t *testing.T) {
	for code, arrange := range map[fault.Code]func(*rig){
		fault.Paused:          func(r *rig) { r.hold() },
		fault.OutOfScope:      func(r *rig) { r.begin(); r.set(&pb.Settings{Scopes: &pb.Scopes{Granted: []string{"policy"}}}) },
		fault.GameUnreachable: func(r *rig) { r.begin(); r.cut = true; r.play(4 * time.Second) },
	} {
		t.Run(string(code), func(t *testing.T) {
			bubble(t, func(r *rig) {
				arrange(r)
				_, err := finish(r, begin(r.acting("", 0, step(1))))
				require.True(t, fault.Is(err, code), "got %v", err)
				r.cut = false
				r.play(time.Second)
				require.Empty(t, r.game.applied)
			})
		})
	}
}

func TestAnotherCommanderCannotUseTheSeat(t *testing.T) {
	bubble(t, func(r *rig) {
		r.begin()
		stranger := r.caller()
		stranger.Commander = "c_2"
		_, err := r.Touch(r.t.Context(), stranger)
		require.True(t, fault.Is(err, fault.NotInMatch))
	})
}

func TestKeyGetsTheFirstAnswer(t *testing.T) {
	bubble(t, func(r *rig) {
		r.begin()
		require.Equal(t, []string{"ok", "invalid", "game"}, r.act("k", step(1), `{}`, step(13)))
		require.Equal(t, []string{"ok", "invalid", "game"}, r.act("k", step(1), `{}`, step(13)))
		_, err := finish(r, begin(r.acting("k", 0, step(2))))
		require.True(t, fault.Is(err, fault.Invalid), "a reused key must not claim that other intents were applied")
		require.Equal(t, []string{step(1)}, r.game.applied)
	})
}

func TestUnconfirmedIntentIsSettledLater(t *testing.T) {
	t.Run("applied before the cut", func(t *testing.T) {
		bubble(t, func(r *rig) {
			r.begin()
			call := begin(r.acting("k", 0, step(1)))
			require.False(t, call.returned())
			r.game.read()
			r.cut = true
			acks, _ := finish(r, call)
			require.Equal(t, []string{"unconfirmed"}, codes(acks))
			r.play(5 * time.Second)
			r.cut = false
			require.Equal(t, []string{"ok"}, r.act("k", step(1)))
			require.Len(t, r.game.applied, 1)
		})
	})
	t.Run("too late after the cut", func(t *testing.T) {
		bubble(t, func(r *rig) {
			r.begin()
			r.cut = true
			require.Equal(t, []string{"unconfirmed"}, r.act("k", step(1)))
			r.play(5 * time.Second)
			r.cut = false
			require.Equal(t, []string{"expired"}, r.act("k", step(1)))
			r.play(3 * time.Second)
			require.Empty(t, r.game.applied)
			require.Empty(t, r.store.record())
		})
	})
}

func TestRateCountsTicksInLockstep(t *testing.T) {
	bubble(t, func(r *rig) {
		r.game.lockstep = true
		r.begin()
		require.Equal(t, []string{"ok", "ok", "ok", "ok"}, r.act("", step(1), step(2), step(3), step(4)))
		time.Sleep(10 * time.Second)
		require.Equal(t, []string{"rate_limited"}, r.act("", step(5)))
		r.play(tickLength)
		require.Equal(t, []string{"ok", "rate_limited"}, r.act("", step(6), step(7)))
	})
}

func TestTurnIsAnsweredOnce(t *testing.T) {
	bubble(t, func(r *rig) {
		r.game.lockstep = true
		r.begin()
		r.requireJSON(`{"tick":1,"outcome":"running","wake":"turn","decision":1,"events":[],"observation":{"tick":1}}`, must(r, r.waiting(time.Minute)).News)

		require.Equal(t, []string{"invalid"}, codes(must(r, r.acting("", 1, `{}`))))
		r.play(time.Second)
		require.EqualValues(t, 1, r.game.tick, "a refused intent leaves the turn open")

		require.Equal(t, []string{"ok"}, codes(must(r, r.acting("", 1, step(1)))))
		require.EqualValues(t, 2, must(r, r.waiting(time.Minute)).News.Decision)
		require.Equal(t, []string{"stale_decision"}, codes(must(r, r.acting("", 1, step(2)))))

		must(r, r.acting("", 2))
		require.EqualValues(t, 3, must(r, r.waiting(time.Minute)).News.Decision, "no intents is a pass")
		require.Equal(t, []string{step(1)}, r.game.applied)

		r.play(31 * time.Second)
		require.Greater(t, r.game.tick, int64(3), "an absent agent holds nobody up")
	})
}
