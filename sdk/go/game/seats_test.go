package game_test

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/sdk/go/game"
)

func TestAPauseStopsTheClockUntilTheLinkGoesDown(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		tb := r.seat("realtime", "agent", "human")
		tb.do(start(), pauseRed())
		submitted := tb.Submit(lead("blue"), "x")
		tb.ticks(5)
		assert.Zero(t, tb.Ticks())
		assert.ErrorIs(t, <-submitted, game.ErrPaused)
		assert.Equal(t, map[game.Seat]game.Pause{lead("red"): {Why: "agent_absent", Since: time.Unix(7, 0).UTC()}}, tb.Paused())

		tb.do(seatCommand(seatState("red", "agent", "live")))
		tb.ticks(2)
		assert.EqualValues(t, 2, tb.Ticks())
		tb.do(pauseRed())
		r.refuse(true)
		_, err := tb.run(5 * time.Second)
		require.ErrorIs(t, err, context.DeadlineExceeded)
		assert.Greater(t, tb.Ticks(), int64(30))
		assert.Empty(t, tb.Paused())
	})
}

func TestATurnIsNotLostToAPause(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		tb := r.seat("lockstep", "agent")
		tb.do(standing("red", "s", 1), start())
		tb.do(pauseRed(), standing("red", "", 0))
		tb.ticks(3)
		tb.do(standing("red", "back", 1), seatCommand(seatState("red", "agent", "live")))
		tb.ticks(3)
		assert.Equal(t, []string{"0 red s 1", "0 red back 2"}, tb.asked())
	})
}

func TestAnOwnerWithControlTakesTheirAgentsTurn(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		p := newProbe()
		tb := r.seatWith(turnProbe{p}, p, "lockstep", "agent", "bot")
		tb.do(standing("red", "s", 1), start())
		refused := tb.Submit(lead("red"), "e4")
		tb.poll()
		require.ErrorContains(t, <-refused, "owner_control")

		roles := []string{"lead", "wing"}
		tb.do(changed(seatState("red", "agent", "live"), func(s *pb.SeatState) { s.OwnerControl, s.OwnerRoles = true, roles }))
		tb.Submit(lead("red"), "e4")
		tb.ticks(3)
		assert.Equal(t, []string{`0 red owner "e4"`}, tb.inputs())
		assert.Positive(t, tb.Ticks(), "the decision is closed")
		assert.Equal(t, roles, p.contexts[0].OwnerRoles)
		all := gather(tb.now().frames, (*pb.Frame).GetEntries)
		assert.Equal(t, roles, all[len(all)-1].GetInput().GetOwnerRoles())
	})
}

func TestANewOccupantStartsAfresh(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		tb := r.seat("lockstep", "agent", "agent")
		tb.do(standing("red", "old", 1), standing("blue", "b", 1), start())
		tb.send(answer("red", 1), answer("blue", 2))
		tb.ticks(2)
		tb.do(answer("red", 3, "unapplied"), apply("blue", "shout"),
			changed(seatState("red", "agent", "live"), func(s *pb.SeatState) { s.Tenure = 1 }), standing("red", "new", 1))
		assert.Equal(t, "1 red new 5", tb.asked()[4])
		assert.Contains(t, tb.observations()[4].GetData(), `"since":-1`)

		tb.send(answer("red", 3, "stale"), answer("red", 5, "shout"), answer("blue", 4))
		tb.ticks(2)
		assert.Equal(t, []string{"shout", "shout"}, tb.game.applied)
		events := gather(tb.now().frames, (*pb.Frame).GetEvents)
		assert.Len(t, slices.DeleteFunc(events, func(e *pb.Event) bool { return e.GetSeat().GetTeam() != "red" }), 1)
		assert.Equal(t, 1, tb.game.infos["red"].Tenure)
	})
}

func TestAHumanInLockstepWithoutTurnsGetsTheTickRate(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		tb := r.seat("lockstep", "human", "bot")
		tb.game.chatty = true
		tb.do(start())
		_, err := tb.run(2 * time.Second)
		require.ErrorIs(t, err, context.DeadlineExceeded)
		assert.InDelta(t, 40, tb.Ticks(), 2)
	})
}

func TestAStreamHasItsOwnPaceAndNews(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		stream := func(every int64) *pb.Command {
			return observe(&pb.Observe{Seat: wireSeat("red"), Ref: "stream", Standing: true, Stream: true, Every: every})
		}
		tb := r.seat("realtime", "agent")
		tb.do(standing("red", "policy", 3), stream(2), start())
		tb.ticks(4)
		tb.do(stream(0))
		tb.ticks(2)
		assert.Equal(t, []string{"0 red policy 0", "0 red stream 0", "2 red stream 0", "3 red policy 0", "4 red stream 0", "6 red policy 0"}, tb.asked())
		assert.Contains(t, tb.observations()[4].GetData(), `"since":2`)
		assert.Contains(t, tb.observations()[5].GetData(), `"since":3`)
	})
}
