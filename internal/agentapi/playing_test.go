package agentapi_test

import (
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/sdk/go/game"
)

func TestTheBriefingSaysWhereTheAgentStands(t *testing.T) {
	r := inLobby(t)
	before := r.OK("game_briefing", nil)
	assert.Subset(t, before.Value, args{
		"controlPlane": 1.0, "phase": "lobby", "seat": nil, "scopes": []any{"act", "policy"}, "intents": []any{"add", "finish"},
		"mandate": args{"autonomy": "autonomous", "directive": args{"stance": "calm"}, "whenAbsent": "policy"},
	})
	assert.NotContains(t, r.OK("game_briefing", args{"topic": "match-data"}).Text, "4242")
	skill := r.OK("game_skill", args{"name": before.Get("skills.0.name"), "path": "SKILL.md", "offset": 4})
	assert.True(t, strings.HasPrefix(skill.Get("text").(string), "name:"), skill.Text)

	r.seat()
	r.Begin()
	during := r.OK("game_briefing", nil)
	assert.Subset(t, during.Value, args{"phase": "match", "seat": args{"team": "red", "role": "lead"}})
	assert.NotContains(t, during.Text, servicetest.Owner)
	assert.Contains(t, r.OK("game_briefing", args{"topic": "match-data"}).Get("text"), `{"target":4242}`)
	assert.Equal(t, "invalid", r.Call("game_briefing", args{"topic": "match-data", "page": 2}).Code)
}

func TestAcksComeInOrderWithTheirReasons(t *testing.T) {
	r, match := inMatch(t)
	result := r.OK("game_act", servicetest.Add(2, 13, 101, 3))
	assert.JSONEq(t, `{"acks":[{"ok":true},{"ok":false,"code":"game","gameCode":"unlucky"},
		{"ok":false,"code":"invalid","schemaCode":"range","path":"n","expected":"AddIntent[\"n\"]: number (integer 1..100)"},{"ok":true}]}`, result.Text)
	seat := game.Seat{Team: "red", Role: "lead"}
	assert.Equal(t, []servicetest.Applied{{Seat: seat, N: 2, Source: "agent"}, {Seat: seat, N: 3, Source: "agent"}}, match.Applied())

	for _, bad := range []args{{}, {"intents": 1}, servicetest.Add(make([]int, 65)...), {"intents": []any{}, "key": strings.Repeat("k", 129)}} {
		assert.Equal(t, "invalid", r.Call("game_act", bad).Code)
	}
}

func TestARepeatWithTheSameKeyActsOnce(t *testing.T) {
	r, match := inMatch(t)
	keyed := func(key string, amounts ...int) args {
		return args{"key": key, "intents": servicetest.Add(amounts...)["intents"]}
	}
	elsewhere := servicetest.Connect(t, r.AddAPI().At(r.ada.GetMcpUrl()), r.ada.Token)
	first, second := r.Go("game_act", keyed("k1", 5, 13)), elsewhere.Go("game_act", keyed("k1", 5, 13))
	answer := first()
	assert.Equal(t, "unlucky", answer.Get("acks.1.gameCode"))
	assert.Equal(t, answer, second())
	assert.Equal(t, answer, r.OK("game_act", keyed("k1", 5, 13)))
	assert.Equal(t, "invalid", r.Call("game_act", keyed("k1", 6)).Code)
	assert.Len(t, match.Applied(), 1)
	r.OK("game_act", keyed("k2", 5, 13))
	assert.Len(t, match.Applied(), 2)
}

func TestObserveTakesFieldsDetailAndSince(t *testing.T) {
	r, _ := inMatch(t)
	fields := []string{"since", "detail"}
	assert.JSONEq(t, `{"observation":{"since":-1,"detail":["near"]}}`, r.OK("game_observe", args{"fields": fields}).Text)
	assert.JSONEq(t, `{"observation":{"since":0,"detail":["near","far"]}}`, r.OK("game_observe", args{"fields": fields, "since": 0, "detail": []string{"far"}}).Text)
	assert.Equal(t, []any{"near", "far"}, r.OK("game_observe", args{"detail": "all"}).Get("observation.detail"))
	for _, bad := range []args{{"since": -1}, {"since": 1.5}, {"page": 0}, {"page": 2}, {"fields": "owner"}, {"detail": "secret"}} {
		assert.Equal(t, "invalid", r.Call("game_observe", bad).Code, bad)
	}
}

func TestALargeObservationComesInPagesOfOneSnapshot(t *testing.T) {
	r, match := inMatch(t)
	const cells = 25_000
	var from int64
	match.Do(func(s *servicetest.State) { s.Cells, from = cells, s.Tick })
	match.Until("no older look is current", func(s *servicetest.State) bool { return s.Tick > from+1 })
	first := r.OK("game_observe", nil)
	seen := first.Get("observation.cells").([]any)
	tick := seen[0].(float64)
	match.Until("the game has moved on", func(s *servicetest.State) bool { return float64(s.Tick) > tick })
	require.Greater(t, first.Get("pages"), 1.0)
	for page := 2.0; page <= first.Get("pages").(float64); page++ {
		more, _ := r.OK("game_observe", args{"page": page}).Get("observation.cells").([]any)
		seen = append(seen, more...)
	}
	require.Len(t, seen, cells)
	assert.Equal(t, tick, seen[cells-1])
}

func TestAWithheldObservationIsReportedToTheStudioWithItsPath(t *testing.T) {
	r, match := inMatch(t)
	match.Do(func(s *servicetest.State) {
		s.Observation = jsontext.Value(`{"tick":1,"score":0,"since":0,"detail":[],"cells":[1,"another player's words"]}`)
	})
	refused := r.Call("game_observe", args{"since": 0})
	assert.Equal(t, "game_unreachable", refused.Code)
	assert.NotContains(t, refused.Text, "words")
	match.Do(func(s *servicetest.State) { s.Observation = nil })
	r.OK("game_observe", args{"since": 1})

	match.Win("red")
	withheld := r.studio.Match(match.ID()).GetWithheld()
	require.Len(t, withheld, 1)
	assert.Equal(t, []string{"observation", "red", "type", "cells[1]"},
		[]string{withheld[0].GetOutput(), withheld[0].GetSeat().GetTeam(), withheld[0].GetSchemaCode(), withheld[0].GetPath()})
}

func TestLockstepAgentsTakeTurns(t *testing.T) {
	r := inLobby(t)
	bob := r.studio.Commander("bob", func(req *pb.CreateCommanderRequest) { req.Owner = "another" })
	red, blue := r.Agent, bob.Agent()
	match := r.studio.PlayMatch(&pb.CreateMatchRequest{Clock: "lockstep", Assignments: []*pb.Assignment{r.ada.Seat("red", "lead"), bob.Seat("blue", "lead")}})
	red.OK("game_ready", nil)
	blue.OK("game_ready", nil)
	var last any
	for turn, agent := range []*servicetest.Agent{red, blue, red, blue} {
		woken := agent.WaitFor("wake", "turn")
		assert.EqualValues(t, turn, woken.Get("observation.tick"))
		move := servicetest.Add(turn + 1)
		if last != nil {
			move["decision"] = last
			assert.Equal(t, "stale_decision", agent.OK("game_act", move).Get("acks.0.code"))
		}
		last = woken.Get("decision")
		move["decision"] = last
		assert.Equal(t, true, agent.OK("game_act", move).Get("acks.0.ok"))
	}
	red.WaitFor("wake", "turn")
	red.OK("game_act", servicetest.Finish())
	assert.EqualValues(t, 2+4, blue.WaitFor("outcome", "loss").Get("report.score"))
	assert.EqualValues(t, 4, match.End().GetTicks())
}
