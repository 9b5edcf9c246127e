package owners_test

import (
	"strings"
	"testing"
	"time"

	"connectrpc.com/connect/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/sdk/go/game"
)

func TestAnOwnerTakesTheSeatBackAndHandsItOverAgain(t *testing.T) {
	w := start(t)
	match, agent, target := w.play(&pb.CreateMatchRequest{})
	agent.OK("policy_deploy", adding(2))
	untilAdded(match, 2)
	require.ErrorContains(t, <-match.Submit(redLead, args{"kind": "add", "n": 5}), "human")
	ok(t, w.me.SetSeatSettings, &pb.SetSeatSettingsRequest{Target: target, Settings: &pb.Settings{Mandate: &pb.Mandate{Directive: `{"stance":"bold"}`}}})

	assert.Equal(t, "human", ok(t, w.me.TakeSeat, &pb.TakeSeatRequest{Target: target}).GetController())
	assert.Equal(t, "not_in_match", agent.Call("game_act", servicetest.Add(7)).Code)
	untilSeat(match, "the game knows", func(s game.SeatInfo) bool { return s.Driver == "human" && s.Commander == "" })
	before := len(match.Applied())
	require.NoError(t, <-match.Submit(redLead, args{"kind": "add", "n": 5}))
	assert.Equal(t, w.scout.GetId(), w.console(nil).GetSeats()[0].GetLastCommander())
	assert.Len(t, match.Applied(), before+1, "the policy stopped with the agent")

	// What the owner has tightened meanwhile holds in the seat too.
	w.set(&pb.Mandate{Autonomy: "supervised"})
	ok(t, w.me.HandOverSeat, &pb.HandOverSeatRequest{Target: target})
	assert.NotNil(t, agent.WaitFor("phase", "match").Get("observation"))
	untilSeat(match, "the agent is back", func(s game.SeatInfo) bool {
		return s.Controller == "agent" && s.Mandate.Autonomy == "supervised" && string(s.Mandate.Directive) == `{"stance":"bold"}`
	})
	match.Until("its policy is back", func(s *servicetest.State) bool { return added(s.Applied[before:], 2) })

	ok(t, w.me.WithdrawCommander, &pb.WithdrawCommanderRequest{Commander: w.scout.GetId()})
	untilSeat(match, "the bot plays", func(s game.SeatInfo) bool { return s.Controller == "bot" })
	match.Win("red")
	assert.Contains(t, strings.Join(w.Record(match.ID()), "\n"), `"intent",{"kind":"add","n":5},"owner",["lead"]]`)
	assert.Empty(t, w.console(nil).GetSeats())
	ok(t, w.me.RetireCommander, &pb.RetireCommanderRequest{Commander: w.scout.GetId()})
	_, err := agent.Try(t.Context(), "game_briefing", nil)
	require.Error(t, err)
	ok(t, w.me.CreateCommander, &pb.CreateCommanderRequest{Name: "Scout"})
}

func TestNoOwnerBringsAnAgentIntoASeatThatWasNotMeantForOne(t *testing.T) {
	w := start(t)
	w.scout.Agent().OK("policy_deploy", adding(2))
	asPolicy := w.scout.Seat("red", "lead")
	asPolicy.Kind = "policy"
	match := w.PlayFull(&pb.CreateMatchRequest{Assignments: []*pb.Assignment{asPolicy, {Team: "red", Role: "wing", Kind: "human", Owner: servicetest.Owner}}})
	refused(t, w.me.HandOverSeat, &pb.HandOverSeatRequest{Target: &pb.Target{Match: match.ID(), Team: "red", Role: "wing"}, Commander: w.scout.GetId()},
		connect.CodePermissionDenied, "has not opened this seat")

	target := &pb.Target{Match: match.ID(), Team: "red", Role: "lead"}
	untilAdded(match, 2)
	ok(t, w.me.TakeSeat, &pb.TakeSeatRequest{Target: target})
	refused(t, w.me.HandOverSeat, &pb.HandOverSeatRequest{Target: target}, connect.CodePermissionDenied, "given to a policy")
}

func TestAnAgentsSeatIsStillAnAgentsAfterAPolicyHasHadIt(t *testing.T) {
	w := start(t)
	script := w.Commander("Script", func(req *pb.CreateCommanderRequest) { req.Kind = "policy" })
	script.Agent().OK("policy_deploy", adding(2))
	match, agent, target := w.play(&pb.CreateMatchRequest{})
	ok(t, w.me.HandOverSeat, &pb.HandOverSeatRequest{Target: target, Commander: script.GetId()})
	untilAdded(match, 2)
	ok(t, w.me.HandOverSeat, &pb.HandOverSeatRequest{Target: target, Commander: w.scout.GetId()})
	assert.Equal(t, true, agent.OK("game_act", servicetest.Add(3)).Get("acks.0.ok"))
}

func TestAnOwnersOwnMoveTakesTheTurnUntilTheyHaveSeenTooMuch(t *testing.T) {
	w := start(t)
	seat := w.scout.Seat("red", "lead")
	seat.OwnerControl = true
	match := w.PlayFull(&pb.CreateMatchRequest{
		Clock: "lockstep", Options: `{"turns":true}`, Assignments: []*pb.Assignment{seat, {Team: "blue", Role: "lead", Kind: "human", Owner: "rival"}},
	})
	agent := w.scout.Agent()
	agent.OK("game_ready", nil)
	move := servicetest.Add(3)
	move["decision"] = agent.WaitFor("wake", "turn").Get("decision")
	require.Error(t, <-match.Submit(redLead, args{"kind": "add", "n": 13, "x": 1}))
	require.NoError(t, <-match.Submit(redLead, args{"kind": "add", "n": 5}))
	agent.WaitFor("wake", nil)
	assert.Equal(t, "stale_decision", agent.OK("game_act", move).Get("acks.0.code"))

	ok(t, w.Spectators.GrantSpectator, &pb.GrantSpectatorRequest{Match: match.ID(), Team: "blue", Owner: servicetest.Owner})
	untilSeat(match, "the game knows", func(s game.SeatInfo) bool { return !s.OwnerControl })
	require.NoError(t, match.Abort(t.Context()))
	assert.False(t, ok(t, w.Matches.GetRecord, &pb.GetRecordRequest{Match: match.ID()}).GetIncomplete(), "a malformed input that was refused harms no replay")
}

func TestStopReachesAMatchThatSleptWhileNoWorkerWasUp(t *testing.T) {
	t.Parallel()
	s := servicetest.StartSleepy(t, 200*time.Millisecond)
	studio := s.Studio("acme")
	match := studio.Play(studio.Commander("Scout").Seat("red", "lead"))
	studio.UntilAsleep(match.ID())
	s.Worker.Stop()
	ok(t, studio.AsOwner(servicetest.Owner).TakeSeat, &pb.TakeSeatRequest{Target: &pb.Target{Match: match.ID(), Team: "red", Role: "lead"}})
	s.Worker.Start()
	untilSeat(match, "the game knows", func(s game.SeatInfo) bool { return s.Controller == "human" })
}

func TestTheConsoleShowsWhatTheSeatHasDone(t *testing.T) {
	w := start(t)
	match, agent, target := w.play(&pb.CreateMatchRequest{})
	agent.OK("game_act", servicetest.Add(4, 13, 101))
	observed := agent.OK("game_observe", nil)
	agent.OK("policy_deploy", adding(2))
	untilAdded(match, 2)

	seat := w.console(target).GetSeat()
	assert.True(t, seat.GetPresent())
	assert.Equal(t, "live", seat.GetState().GetCard().GetMode())
	assert.Equal(t, map[string]int32{"game:unlucky": 1, "invalid": 1}, seat.GetRejections())
	assert.Len(t, seat.GetIntents(), 3)
	assert.Equal(t, len(observed.Text)-len(`{"observation":}`), int(seat.GetObservationBytes()))
	assert.Contains(t, seat.GetPolicy().GetLogs(), "adds 2")
	assert.Nil(t, seat.GetUsage(), "unknown is not zero")
	refused(t, w.me.GetConsole, &pb.GetConsoleRequest{Target: &pb.Target{Match: match.ID(), Team: "blue", Role: "lead"}}, connect.CodeNotFound, "do not hold")

	w.service.Worker.Stop()
	assert.Len(t, w.console(target).GetSeat().GetIntents(), 3, "with no worker it shows what is stored")
	w.service.Worker.Start()
}
