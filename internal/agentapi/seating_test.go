package agentapi_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/service/servicetest"
)

func TestAReservationIsNewsOnceAndTheLobbyHasTheStudiosSummary(t *testing.T) {
	r := inFullLobby(t)
	waiting := r.Go("game_wait", aMinute)
	_, err := r.studio.Commanders.ReserveSeat(t.Context(), &pb.ReserveSeatRequest{Commander: r.ada.GetId(), Seat: &pb.Seat{Team: "red", Role: "lead"}, Lobby: `{"players":2}`})
	require.NoError(t, err)
	promised := args{"phase": "lobby", "seat": args{"team": "red", "role": "lead"}, "lobby": args{"players": 2.0}}
	assert.Subset(t, waiting().Value, promised)
	assert.Subset(t, r.OK("game_observe", nil).Value, promised)

	next := openWaits(t, r.Agent, nil)
	match := r.studio.PlayFull(&pb.CreateMatchRequest{Assignments: []*pb.Assignment{r.ada.Seat("red", "lead")}, Lobby: `{"players":3}`})
	assert.Subset(t, next().Value, args{"match": match.ID(), "lobby": args{"players": 3.0}})
}

func TestAWaitHearsThatItsSeatIsTakenAndThatItIsBack(t *testing.T) {
	r, match := inFullMatch(t)
	next := openWaits(t, r.Agent, nil)
	r.assign(match, botIn("lead"))
	for range 2 {
		got := next()
		assert.Subset(t, got.Value, args{"phase": "lobby", "seat": nil, "wake": "unseated"})
		assert.Contains(t, got.Get("instruction"), "Stop playing")
	}
	assert.Nil(t, r.OK("game_wait", atOnce).Get("wake"), "it is told once")

	waiting := r.Go("game_wait", aMinute)
	r.assign(match, r.ada.Seat("blue", "lead"))
	back := waiting()
	assert.Subset(t, back.Value, args{"phase": "match", "seat": args{"team": "blue", "role": "lead"}})
	assert.NotNil(t, back.Get("observation"))
}

func TestNoToolReachesASeatThatHasChangedHands(t *testing.T) {
	r, match := inFullMatch(t)
	r.OK("game_act", servicetest.Add(1))
	r.OK("game_observe", nil) // the edge now recalls the seat
	bob := r.studio.Commander("bob")
	r.assign(match, bob.Seat("red", "lead"))

	for tool, with := range map[string]args{"game_act": servicetest.Add(2), "game_sequence": steps(step(0, 3)), "policy_direct": {"mode": "calm"}} {
		assert.Equal(t, "not_in_match", r.Call(tool, with).Code, tool)
	}
	for _, tool := range []string{"game_observe", "game_briefing", "game_ready"} {
		assert.Subset(t, r.OK(tool, nil).Value, args{"phase": "lobby", "seat": nil}, tool)
	}
	assert.NotContains(t, r.OK("game_briefing", args{"topic": "match-data"}).Text, "4242")
	assert.Equal(t, "unseated", r.OK("game_wait", aMinute).Get("wake"), "although no wait was open at the time")

	bob.Agent().OK("game_act", servicetest.Add(4))
	assert.Equal(t, []int{1, 4}, amounts(match))
}

func TestOneRoleIsUnseatedAndTheOtherPlaysOn(t *testing.T) {
	r := inFullLobby(t, bothRoles)
	match := r.playFull(r.ada.Seat("red", "lead"), r.ada.Seat("red", "wing"))
	for _, role := range []string{"lead", "wing"} {
		r.OK("game_ready", args{"role": role})
	}
	for _, role := range []string{"lead", "wing"} {
		require.Equal(t, "match", r.OK("game_wait", args{"seconds": 60, "role": role}).Get("phase"))
	}
	r.assign(match, botIn("lead"))
	assert.Subset(t, r.OK("game_wait", args{"seconds": 0, "role": "wing"}).Value, args{"phase": "match"})
	assert.Equal(t, "unseated", r.OK("game_wait", args{"seconds": 60, "role": "lead"}).Get("wake"))
	add := servicetest.Add(1)
	add["role"] = "lead"
	assert.Equal(t, "not_in_match", r.Call("game_act", add).Code)
	add["role"] = "wing"
	assert.Equal(t, true, r.OK("game_act", add).Get("acks.0.ok"))
}
