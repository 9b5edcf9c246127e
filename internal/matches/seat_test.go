package matches_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/matches"
)

func TestStartWaitsForTheGameAndTheAgent(t *testing.T) {
	bubble(t, func(r *rig) {
		r.hold()
		r.play(time.Second)
		require.Equal(t, matches.Waiting, r.game.seat.GetReadiness())
		wait := begin(r.waiting(time.Minute))
		r.play(time.Second)
		require.Equal(t, matches.Online, r.game.seat.GetReadiness())
		require.False(t, r.game.started)

		r.revise(func(o *matches.Occupant) { o.Ready = true })
		require.True(t, must(r, func() (matches.Standing, error) { return r.Ready(r.t.Context(), r.caller()) }).Started)
		require.True(t, r.store.saved().Started)
		result, _ := finish(r, wait)
		r.requireJSON(`{"tick":0,"outcome":"running","events":[],"observation":{"tick":0}}`, result.News)
	})
	bubble(t, func(r *rig) {
		r.revise(func(o *matches.Occupant) { o.Ready = true })
		r.hold()
		time.Sleep(time.Minute)
		require.False(t, r.store.saved().Started, "the game is not on the link")
	})
}

func TestStartAtTheDeadline(t *testing.T) {
	bubble(t, func(r *rig) {
		r.store.roster.StartBy = time.Now().Add(5 * time.Second)
		r.revise(func(o *matches.Occupant) { o.Credentialed, o.Ready = false, true })
		r.hold()
		r.play(5*time.Second - tickLength)
		require.Equal(t, matches.ConsentRequired, r.game.seat.GetReadiness())
		require.False(t, r.game.started)
		r.play(tickLength)
		require.True(t, r.game.started)
	})
}

func TestWhatActsWhileTheAgentIsAway(t *testing.T) {
	for _, c := range []struct {
		whenAbsent string
		deployed   bool
		driver     string
	}{
		{"policy", true, "policy"},
		{"policy", false, "bot"},
		{"bot", true, "bot"},
		{"hold", true, "held"},
	} {
		t.Run(c.whenAbsent+" "+c.driver, func(t *testing.T) {
			bubble(t, func(r *rig) {
				r.set(&pb.Settings{Mandate: &pb.Mandate{WhenAbsent: c.whenAbsent}})
				r.begin()
				if c.deployed {
					r.deploy(stepper)
				}
				policyActs := func() bool {
					before := len(r.game.applied)
					r.play(time.Second)
					return len(r.game.applied) > before
				}
				require.Equal(t, c.deployed, policyActs())
				r.play(matches.PresenceWindow - time.Second - tickLength)
				require.Equal(t, "live", r.game.seat.GetDriver())
				r.play(tickLength)
				require.Equal(t, c.driver, r.game.seat.GetDriver())
				require.Equal(t, matches.Agent, r.game.seat.GetController())
				require.Equal(t, c.driver == "policy", policyActs())
				require.Equal(t, c.driver == "policy", r.game.feed.GetEvery() > 0, "an idle seat costs no traffic")

				r.policy()
				require.Equal(t, "live", r.game.seat.GetDriver())
				require.Equal(t, c.deployed, policyActs())
			})
		})
	}
}

func TestOpenWaitIsPresenceUntilItsCallerLeaves(t *testing.T) {
	bubble(t, func(r *rig) {
		r.begin()
		ctx, leave := context.WithCancel(r.t.Context())
		wait := begin(func() (matches.WaitResult, error) {
			return r.Wait(ctx, matches.WaitRequest{Caller: r.caller(), Millis: time.Hour.Milliseconds(), SawStart: true})
		})
		r.event(`{"tick":1,"kind":"hit"}`)
		r.play(40 * time.Second)
		require.Equal(t, "live", r.game.seat.GetDriver())
		leave()
		require.True(t, wait.returned())
		r.play(matches.PresenceWindow)
		require.Equal(t, "bot", r.game.seat.GetDriver())
		require.Len(t, must(r, r.waiting(0)).News.Events.Events, 1, "a wait that was left takes no events")
	})
}

func TestChangeReachesTheGameWithoutBeingAnnounced(t *testing.T) {
	bubble(t, func(r *rig) {
		r.begin()
		r.deploy(stepper)
		r.set(&pb.Settings{BotLevel: new("hard"), Scopes: &pb.Scopes{}})
		r.play(3 * time.Second)
		require.Equal(t, "hard", r.game.seat.GetSettings().GetBotLevel())
		require.Zero(t, r.game.feed.GetEvery(), "a policy rests without its scope")
	})
}
