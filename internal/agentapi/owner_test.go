package agentapi_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/service/servicetest"
)

func TestAnOwnersMessageWakesAWaitAndIsReadOnce(t *testing.T) {
	r := inFullLobby(t)
	o := r.owner()
	wakes := func(phase string) {
		waiting := r.Go("game_wait", aMinute)
		r.OK("game_observe", nil)
		o.tell("", "in the "+phase)
		got := waiting()
		if got.Get("messages") == nil {
			t.Fatal(got.Text)
		}
		assert.Subset(t, got.Value, args{"phase": phase, "wake": "owner_message"})
		assert.Subset(t, got.Get("messages.0"), args{"from": "owner", "text": "in the " + phase})
		assert.Nil(t, r.OK("game_wait", atOnce).Get("messages"))
	}
	wakes("lobby")
	match := r.playFull(r.ada.Seat("red", "lead"))
	r.Begin()
	wakes("match")

	o.tell("", "look")
	assert.Equal(t, "invalid", r.Call("game_observe", args{"fields": []string{"nothing"}}).Code)
	seen := r.OK("game_observe", nil)
	assert.Equal(t, "look", seen.Get("messages.0.text"), "a call that fails takes none")
	assert.NotContains(t, fmt.Sprint(seen.Get("observation")), "look")

	match.Win("red")
	o.tell("", "well played")
	end := r.OK("game_wait", aMinute)
	assert.Equal(t, []any{"win", "well played"}, []any{end.Get("outcome"), end.Get("messages.0.text")})
	o.tell("", "again?")
	assert.Equal(t, "again?", r.OK("game_observe", nil).Get("messages.0.text"))
}

func TestMessagesThatDoNotFitComeWithTheNextCall(t *testing.T) {
	r := inFullLobby(t)
	r.studio.Promote(servicetest.FullManifest(`"full"`, `"wordy"`, `"maxTellChars": 200`, `"maxTellChars": 500`))
	match, o := r.playFull(r.ada.Seat("red", "lead")), r.owner()
	r.Begin()
	match.Do(func(s *servicetest.State) { s.Cells = 30_000 })
	servicetest.Eventually(t, "the observation fills a page", func() bool { return r.OK("game_observe", nil).Get("pages") != nil })
	for i := range 5 {
		o.tell("", fmt.Sprint(i)+strings.Repeat(`"`, 499))
	}
	first, _ := r.OK("game_observe", nil).Get("messages").([]any)
	rest, _ := r.OK("game_wait", atOnce).Get("messages").([]any)
	require.NotEmpty(t, first)
	require.NotEmpty(t, rest)
	require.Len(t, append(first, rest...), 5)
	for i, message := range append(first, rest...) {
		assert.Equal(t, fmt.Sprint(i), message.(args)["text"].(string)[:1])
	}
}

func TestEachRoleHasItsOwnChat(t *testing.T) {
	r := inFullLobby(t, bothRoles)
	r.owner().tell("lead", "for the lead")
	wing := servicetest.Connect(t, r.ada.GetMcpUrl(), r.studio.SignIn(r.ada, "wing").AccessToken)
	assert.Nil(t, wing.OK("game_wait", atOnce).Get("messages"))
	for tool, with := range map[string]args{"game_observe": {}, "game_say": {"text": "hi"}, "game_usage": {}, "game_sequence": {"steps": []any{}}} {
		with["role"] = "lead"
		assert.Equal(t, "forbidden", wing.Call(tool, with).Code, tool)
	}
	assert.Equal(t, "for the lead", r.OK("game_observe", args{"role": "lead"}).Get("messages.0.text"))
}

func TestSayReachesTheOwnerWithinItsScopeAndLength(t *testing.T) {
	r, match := inFullMatch(t)
	match.Until("it runs", func(s *servicetest.State) bool { return s.Tick > 2 })
	said := r.OK("game_say", args{"text": "on\nmy way"})
	assert.Equal(t, true, said.Get("ok"))
	assert.Positive(t, said.Get("tick"))
	for _, text := range []any{nil, "", 7, strings.Repeat("x", 101), "a\u202Eb"} {
		assert.Equal(t, "invalid", r.Call("game_say", args{"text": text}).Code, text)
	}
	r.update(&pb.UpdateCommanderRequest{Settings: scopes("act")})
	assert.Equal(t, "out_of_scope", r.Call("game_say", args{"text": "hi"}).Code)

	chat, err := r.owner().ListMessages(t.Context(), &pb.ListMessagesRequest{Commander: r.ada.GetId()})
	require.NoError(t, err)
	require.Len(t, chat.GetMessages(), 1)
	assert.Equal(t, "on my way", chat.GetMessages()[0].GetText())
}

func TestUsageAddsUpAndWhatIsLeftOutStaysUnknown(t *testing.T) {
	r, match := inFullMatch(t)
	assert.Equal(t, true, r.OK("game_usage", args{"inputTokens": 100, "costUsd": 0}).Get("selfReported"))
	r.OK("game_usage", args{"inputTokens": 20, "latencyMs": nil})
	for _, bad := range []args{{"inputTokens": -1}, {"outputTokens": 1.5}, {"inputTokens": 5, "costUsd": 1e300}, {"latencyMs": "slow"}} {
		assert.Equal(t, "invalid", r.Call("game_usage", bad).Code, bad)
	}
	usage := r.owner().console(match).GetUsage()
	assert.Equal(t, []*float64{new(120.0), nil, new(0.0), nil}, []*float64{usage.InputTokens, usage.OutputTokens, usage.CostUsd, usage.LatencyMs})
	assert.EqualValues(t, 2, usage.GetReports())
}

func TestAnOwnersAnswerWakesAWaitOnce(t *testing.T) {
	r, _ := inFullMatch(t, autonomy("supervised"))
	o := r.owner()
	for _, status := range []string{"declined", "approved"} {
		asked := r.OK("policy_deploy", policy("function think() { return [] }"))
		require.Equal(t, false, asked.Get("ok"))
		assert.Subset(t, r.OK("policy_status", nil).Value, args{"policy": nil, "approval": asked.Get("approval")})
		assert.Nil(t, r.OK("game_wait", atOnce).Get("approval"), "a request is no news")

		waiting := r.Go("game_wait", aMinute)
		o.resolve(nil, asked.Get("approval.id"), status == "approved")
		got := waiting()
		assert.Equal(t, "approval", got.Get("wake"))
		assert.Subset(t, got.Get("approval"), args{"id": asked.Get("approval.id"), "kind": "deploy", "status": status})
		assert.Nil(t, r.OK("game_wait", atOnce).Get("approval"))
		assert.Equal(t, status, r.OK("policy_status", nil).Get("approval.status"))
	}
}

func TestEachMoveWaitsForItsOwner(t *testing.T) {
	r, match := inFullMatch(t, autonomy("per_move"))
	o := r.owner()
	answer := func(tool string, with args, approve bool) servicetest.Result {
		held := r.Go(tool, with)
		var seat *pb.SeatConsole
		servicetest.Eventually(t, "the move waits", func() bool { seat = o.console(match); return len(seat.GetApprovals()) > 0 })
		assert.Equal(t, "approval_pending", r.Call("game_act", servicetest.Add(9)).Code)
		o.resolve(seat.GetTarget(), seat.GetApprovals()[0].GetId(), approve)
		return held()
	}
	assert.Equal(t, "declined", answer("game_act", servicetest.Add(1), false).Get("acks.0.code"))
	assert.Equal(t, "declined", answer("game_sequence", steps(step(0, 2)), false).Get("code"))
	assert.Equal(t, true, answer("game_act", servicetest.Add(3), true).Get("acks.0.ok"))
	assert.Equal(t, []int{3}, amounts(match))
}
