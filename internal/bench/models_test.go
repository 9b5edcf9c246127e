package bench_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/gen/seatline/v1/seatlinev1connect"
	"github.com/seatline/seatline/internal/bench/series"
	"github.com/seatline/seatline/internal/service/servicetest"
)

const (
	model      = `{"name": "m", "model": {"name": "model-1", "roles": ["lead"]}}`
	references = `"references": [{"name": "busy", "bot": "busy"}]`
)

func script(code string) args { return args{"runtime": "js", "code": code} }

func TestACampaignsRunsAreIndependentAndNeverSeeAHeldOutSeed(t *testing.T) {
	s, studio := start(t)
	campaign := studio.StartSeries(spec("gauntlet", model, duel+`, "seeds": [424242], "maxTicks": 10`, references, `"runs": 3`,
		`"budget": {"seconds": 600, "tokens": 1000, "practiceRuns": 2, "practiceTicks": 25}, "practiceSeeds": {"from": 100, "count": 3}`))
	assert.Equal(t, "runner", campaign.Get().GetWaitingFor())
	r := newRunner(t, s, campaign.Tokens["m"])

	first := r.take()
	assert.NotContains(t, first.String(), "424242")
	agent := r.agent(first)
	agent.OK("policy_deploy", script(racer(1)))
	practise := func(more args) servicetest.Result {
		more["opponent"] = "idle"
		return agent.Call("practice_run", more)
	}
	assert.Equal(t, practise(args{"ticks": 10, "seed": 7}).Text, practise(args{"ticks": 10, "seed": 424242}).Text)
	assert.Equal(t, "invalid", practise(args{"ticks": 10, "seed": 424242}).Code)
	assert.InDelta(t, 101, practise(args{"ticks": 10}).Get("seed"), 1)
	assert.Contains(t, practise(args{"ticks": 16}).Text, "15 are left")
	assert.InDelta(t, 102, practise(args{"ticks": 5, "seed": 102}).Get("seed"), 0)
	assert.Equal(t, "quota_exceeded", practise(args{"ticks": 1}).Code)
	assert.Equal(t, "out_of_scope", agent.Call("pool_publish", nil).Code)
	assert.False(t, r.report(first, "", &pb.TaskUsage{InputTokens: new(int64(10))}))

	// A runner that starts again gets the same task back.
	again := r.take()
	assert.Equal(t, first.GetId(), again.GetId())
	assert.EqualValues(t, 10, again.GetUsed().GetInputTokens())
	r.report(again, "done", &pb.TaskUsage{InputTokens: new(int64(20)), OutputTokens: new(int64(0))})
	_, err := agent.Try(t.Context(), "policy_status", nil)
	require.Error(t, err, "its token has ended")

	// An outage gives the run again from nothing. A spent budget is its result.
	second := r.take()
	r.agent(second).OK("policy_deploy", script(racer(1)))
	r.report(second, "provider_unavailable", nil)
	second = r.take()
	assert.Nil(t, r.agent(second).OK("policy_status", nil).Get("policy"))
	assert.True(t, r.report(second, "", &pb.TaskUsage{OutputTokens: new(int64(1001))}))
	assert.Zero(t, campaign.Get().GetPlayed(), "no held-out seed is played while a model writes")
	for range 3 {
		r.report(r.take(), "provider_unavailable", nil)
	}
	assert.Nil(t, r.take())

	files := campaign.Files()
	got := read(t, files)
	assert.Equal(t, series.Usage{InputTokens: new(int64(20)), OutputTokens: new(int64(0))}, got.Authorings[0].Usage)
	assert.Equal(t, []any{2, int64(15)}, []any{got.Authorings[0].PracticeRuns, got.Authorings[0].PracticeTicks})
	assert.Equal(t, series.Usage{}, got.Authorings[1].Usage, "a part is not the whole")
	var runs []string
	for i, a := range got.Authorings {
		trial := got.Trials[2*i]
		runs = append(runs, a.Ending+" "+trial.Disposition+" "+trial.Sides[0].Outcome+" "+trial.Sides[0].Forfeit)
	}
	assert.Equal(t, []string{"done final win ", "budget final loss policy", "failed failed  "}, runs)
	for name, data := range files {
		assert.NotContains(t, string(data), "Math.random", name)
		assert.NotContains(t, string(data), "series:", name)
	}
}

func TestAnAuthorThatVanishesTimesOutWithWhatItHadDeployed(t *testing.T) {
	s, studio := start(t)
	solo := studio.StartSeries(spec("policy", model, `"sides": [["red"]], "seeds": [1], "maxTicks": 10`, `"budget": {"seconds": 600}`))
	r := newRunner(t, s, solo.Tokens["m"])
	task := r.take()
	r.agent(task).OK("policy_deploy", script(racer(1)))
	spend(t, s, task, 1000)
	got := read(t, solo.Files())
	assert.Equal(t, series.EndedTimeout, got.Authorings[0].Ending)
	assert.Equal(t, "win", got.Trials[0].Sides[0].Outcome)
}

func TestAnEntrantsTokenOpensOnlyItsOwnTasks(t *testing.T) {
	s, studio := start(t)
	two := studio.StartSeries(spec("policy", model+`, {"name": "n", "model": {"name": "model-2"}}`, duel+`, "seeds": [1], "maxTicks": 10`, `"budget": {"seconds": 600}`))
	m, n := newRunner(t, s, two.Tokens["m"]), newRunner(t, s, two.Tokens["n"])
	task := m.take()
	agent := m.agent(task)
	_, err := n.ReportTask(t.Context(), &pb.ReportTaskRequest{Task: task.GetId(), Ending: "done"})
	require.ErrorContains(t, err, "no such task")
	_, err = seatlinev1connect.NewSeriesServiceClient(s.API.RPC(two.Tokens["m"])).GetSeries(t.Context(), &pb.GetSeriesRequest{Series: two.ID})
	require.ErrorContains(t, err, "unauthenticated")

	rotated, err := studio.Series.RotateEntrantToken(t.Context(), &pb.RotateEntrantTokenRequest{Series: two.ID, Entrant: "m"})
	require.NoError(t, err)
	for _, token := range []string{two.Tokens["m"], studio.Key, task.GetToken(), ""} {
		_, err = newRunner(t, s, token).TakeTask(t.Context(), &pb.TakeTaskRequest{})
		require.ErrorContains(t, err, "entrant's token")
	}
	_, err = agent.Try(t.Context(), "policy_status", nil)
	require.Error(t, err)

	m = newRunner(t, s, rotated.GetToken())
	agent = m.agent(m.take())
	_, err = studio.Series.AbortSeries(t.Context(), &pb.AbortSeriesRequest{Series: two.ID})
	require.NoError(t, err)
	assert.Nil(t, m.take())
	servicetest.Eventually(t, "an abort ends the task's token", func() bool {
		_, err := agent.Try(t.Context(), "policy_status", nil)
		return err != nil
	})
}
