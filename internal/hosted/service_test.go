package hosted_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/policyrunner"
	st "github.com/seatline/seatline/internal/service/servicetest"
)

// publish uploads a module of the pile game to a real service, and makes a commander for it.
func publish(t testing.TB, s *st.Service, module policyrunner.Program) (*st.Studio, *st.Commander) {
	studio := s.Studio("acme")
	_, err := studio.PublishHosted(t.Context(), manifestJSON, &pb.Module{Runtime: module.Runtime, Code: string(module.Code)})
	require.NoError(t, err)
	return studio, studio.Commander("ada", func(req *pb.CreateCommanderRequest) { req.Game = pile.ID })
}

func host(t *testing.T, studio *st.Studio, commander *st.Commander, options string) string {
	created, err := studio.Matches.CreateMatch(t.Context(), &pb.CreateMatchRequest{
		Game: pile.ID, Hosted: true, Clock: lockstep, Options: options, Assignments: []*pb.Assignment{
			commander.Seat("west", "lead"), {Team: "east", Role: "lead", Kind: "bot", Settings: &pb.Settings{BotLevel: new("busy")}},
		},
	})
	require.NoError(t, err)
	return created.GetMatch().GetId()
}

func resultOf(t *testing.T, studio *st.Studio, id string) (result *pb.MatchResult) {
	st.Eventually(t, "the match ends", func() bool {
		result = studio.Match(id).GetResult()
		return result != nil
	})
	return result
}

func practice(ticks, seed int) st.Args {
	return st.Args{"opponent": "busy", "ticks": ticks, "seed": seed, "options": st.Args{"ticks": 100_000}, "artifact": st.Args{
		"runtime": "js", "code": `function think(obs) { return [{kind: "add", n: obs.tick % 7}] }`,
	}}
}

func TestAHostedMatchMovesToAnotherWorker(t *testing.T) {
	s := st.Start(t)
	// The digest would show the new worker's word on who drives each seat, which is a change like any other.
	studio, commander := publish(t, s, altered(`delete game.setSeatInfo`))
	id, agent := host(t, studio, commander, `{"turns":true,"ticks":6}`), commander.Agent()
	agent.OK("game_ready", nil)
	move := func(turn st.Result) {
		acted := agent.OK("game_act", st.Args{"decision": turn.Get("decision"), "intents": []any{st.Args{"kind": "add", "n": 5}}})
		require.Equal(t, true, acted.Get("acks.0.ok"), acted.Text)
	}
	move(agent.WaitFor("wake", "turn"))
	before := agent.WaitFor("wake", "turn")

	first := s.Worker
	s.AddWorker()
	first.Stop()
	after := agent.WaitFor("wake", "turn")
	require.NotNil(t, before.Get("observation.digest"))
	assert.Equal(t, before.Get("observation"), after.Get("observation"))
	move(before)
	move(agent.WaitFor("wake", "turn"))

	result := resultOf(t, studio, id)
	assert.Equal(t, []string{"final", "hosted"}, []string{result.GetDisposition(), result.GetAttestedBy()})
	assert.Contains(t, result.GetTeams()[0].GetReport(), `"pile":15,`)
}

func TestHostedPracticeFollowsFromItsSeed(t *testing.T) {
	_, commander := publish(t, st.Start(t), js(pileJS))
	agent := commander.Agent()
	first := agent.OK("practice_run", practice(50, 1))
	require.Equal(t, []any{"running", 50.0, "hosted"}, []any{first.Get("outcome"), first.Get("ticks"), first.Get("attestedBy")}, first.Text)
	require.NotNil(t, first.Get("report.digest"))
	assert.Equal(t, first.Get("report"), agent.OK("practice_run", practice(50, 1)).Get("report"))
	assert.NotEqual(t, first.Get("report"), agent.OK("practice_run", practice(50, 2)).Get("report"))
}

func TestOnlyTheStudioReadsItsModulesFailure(t *testing.T) {
	studio, commander := publish(t, st.Start(t), altered(`game.step = ((step) => () => { if (tick > 20) throw new Error("secret"); step() })(game.step)`))
	agent := commander.Agent()
	practised := agent.Call("practice_run", practice(50, 1))
	assert.Equal(t, "game_unreachable", practised.Code)
	assert.NotContains(t, practised.Text, "secret")

	agent.OK("policy_deploy", practice(0, 0)["artifact"])
	id := host(t, studio, commander, "")
	agent.OK("game_ready", nil)
	result := resultOf(t, studio, id)
	assert.Equal(t, "interrupted", result.GetDisposition())
	assert.Regexp(t, `^threw: step: Error: secret \(module\.js:1:\d+\)$`, result.GetFailure())
	assert.NotContains(t, agent.WaitFor("outcome", "interrupted").Text, "secret")
}
