//go:build full && unix

package e2e

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/service/servicetest"
)

// colonist publishes Colony, and returns the commander of its steward.
func colonist(t *testing.T, s studio) (*pb.Commander, *servicetest.Agent) {
	t.Helper()
	run(t, command(s.env(), program(t, "seatline"), "publish", "../examples/colony"))
	created, err := s.Commanders.CreateCommander(t.Context(), &pb.CreateCommanderRequest{Game: "colony", Owner: "o", Name: "n", Roles: []string{"steward"}})
	require.NoError(t, err)
	return created.GetCommander(), servicetest.Connect(t, created.GetCommander().GetMcpUrl(), created.GetToken())
}

func TestAHostedMatchKeepsEveryAcknowledgedIntentThroughAKill(t *testing.T) {
	t.Parallel()
	d := deploy(t)
	s := d.newStudio(t)
	commander, agent := colonist(t, s)
	created, err := s.Matches.CreateMatch(t.Context(), &pb.CreateMatchRequest{Game: "colony", Hosted: true, Assignments: []*pb.Assignment{
		{Team: "colony", Role: "steward", Kind: "agent", Owner: "o", Commander: commander.GetId()},
	}})
	require.NoError(t, err)
	agent.Begin()
	agent.OK("game_wait", args{"seconds": 1.5})
	feast := args{"key": "k", "intents": []args{{"kind": "ration", "level": "feast"}}}
	require.Equal(t, true, agent.OK("game_act", feast).Get("acks.0.ok"))
	d.worker.kill()
	d.start("worker")

	var seen servicetest.Result
	until(t, "the match is taken up", func() bool {
		seen = agent.Call("game_observe", nil)
		return seen.Code == ""
	})
	require.Equal(t, "feast", seen.Get("observation.ration"))
	require.Equal(t, true, agent.OK("game_act", feast).Get("acks.0.ok"))
	record, err := s.Matches.GetRecord(t.Context(), &pb.GetRecordRequest{Match: created.GetMatch().GetId()})
	require.NoError(t, err)
	require.Equal(t, 1, strings.Count(strings.Join(record.GetEntries(), "\n"), `"feast"},"agent"`))
}

func TestPracticeRunsOnlyOnTheBatchPool(t *testing.T) {
	t.Parallel()
	d := deploy(t)
	_, agent := colonist(t, d.newStudio(t))
	practice := args{"opponent": "hard", "ticks": 1000, "seed": 3, "artifact": args{"from": "colony-strategy/steward.js"}}
	first := agent.OK("practice_run", practice)
	require.Equal(t, "hosted", first.Get("attestedBy"), first.Text)

	d.worker.kill()
	d.env = append(d.env, "SEATLINE_POOLS=live")
	d.start("worker")
	until(t, "only a live worker is left", func() bool {
		return d.api.readiness().Checks["workers"] && agent.Call("policy_deploy", practice["artifact"]).Code == "busy"
	})
	require.Equal(t, "busy", agent.Call("practice_run", practice).Code)

	d.env = append(d.env, "SEATLINE_POOLS=batch") // the last one counts
	d.start("worker")
	var again servicetest.Result
	until(t, "the batch worker plays the run", func() bool {
		again = agent.Call("practice_run", practice)
		return again.Code == ""
	})
	for _, path := range []string{"outcome", "report", "policy.fuel"} {
		require.Equal(t, first.Get(path), again.Get(path), "another process gives the same %s", path)
	}
}
