package colony_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/service/servicetest"
)

func TestMain(m *testing.M) { servicetest.Main(m) }

// Node and the sandbox must agree to the last figure, or the tests of balance would prove nothing about the service.
func TestEachStarterPractisesAndPlaysAsItDoesOnNode(t *testing.T) {
	t.Parallel()
	game, studio := folder(t), servicetest.Start(t).Studio("acme")
	_, err := studio.PublishHosted(t.Context(), game.Manifest.JSON, game.Module)
	require.NoError(t, err)
	req := &pb.CreateMatchRequest{Game: "colony", Hosted: true, Clock: "lockstep", Seed: new(int64(5))}
	for i, role := range roles {
		commander := studio.Commander(role, func(req *pb.CreateCommanderRequest) { req.Game, req.Roles = "colony", []string{role} })
		agent := commander.Agent()
		deployed := agent.OK("policy_deploy", object{"from": "colony-strategy/" + role + ".js", "knobs": tuned[i]})
		require.Equal(t, true, deployed.Get("ok"), deployed.Text)
		practised := agent.OK("practice_run", object{"opponent": "hard", "ticks": 240, "seed": 5})
		assert.Equal(t, "win", practised.Get("outcome"), practised.Text)
		assert.EqualValues(t, 0, practised.Get("policy.errors"), practised.Text)
		seat := commander.Seat("colony", role)
		seat.Kind = "policy"
		req.Assignments = append(req.Assignments, seat)
	}
	created, err := studio.Matches.CreateMatch(t.Context(), req)
	require.NoError(t, err)
	var ended *pb.Match
	servicetest.Eventually(t, "the match ends", func() bool {
		ended = studio.Match(created.GetMatch().GetId())
		return ended.GetResult() != nil
	})
	assert.Empty(t, ended.GetWithheld())
	require.Equal(t, "final", ended.GetResult().GetDisposition())
	assert.JSONEq(t, string(play(t, match{Seed: 5, Players: tuned})[0].Report), ended.GetResult().GetTeams()[0].GetReport())
}
