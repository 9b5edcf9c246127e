package bench_test

import (
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/bench/series"
	"github.com/seatline/seatline/internal/service/servicetest"
)

// spend puts seconds on a task's clock, and returns what it then shows.
func spend(t *testing.T, s *servicetest.Service, task *pb.Task, seconds int) (spent float64) {
	t.Helper()
	admin, err := pgx.Connect(t.Context(), s.DatabaseURL)
	require.NoError(t, err)
	defer admin.Close(t.Context())
	require.NoError(t, admin.QueryRow(t.Context(), "UPDATE series_tasks SET spent = spent + $2 WHERE id = $1 RETURNING spent", task.GetId(), seconds).Scan(&spent))
	return spent
}

const inTurns = duel + `, "options": {"turns": true}, "seeds": [1], "maxTicks": 6`

func TestALiveModelPlaysAReferenceAndForfeitsIfItStops(t *testing.T) {
	s, studio := start(t)
	live := studio.StartSeries(spec("gauntlet", `{"name": "m", "model": {"name": "model-1", "plays": "live", "roles": ["lead"]}}`, inTurns,
		`"references": [`+lead("adder", racer(0))+`], "budget": {"seconds": 600}`))
	r := newRunner(t, s, live.Tokens["m"])

	task := r.take()
	agent := r.agent(task)
	assert.Equal(t, "out_of_scope", agent.Call("policy_deploy", script(racer(1))).Code)
	agent.OK("game_ready", nil)
	turn := agent.WaitFor("wake", "turn")
	agent.OK("game_act", args{"intents": servicetest.Finish()["intents"], "decision": turn.Get("decision")})
	agent.WaitFor("outcome", "win")
	r.report(task, "done", &pb.TaskUsage{CostUsd: new(0.25)})

	r.report(r.take(), "provider_unavailable", nil)
	r.report(r.take(), "model_error", nil)

	files := live.Files()
	got := read(t, files)
	assert.Nil(t, r.take())
	won, stopped := got.Trials[0].Sides[0], got.Trials[1].Sides[1]
	assert.Equal(t, []any{"win", "", &series.Usage{CostUSD: new(0.25)}}, []any{won.Outcome, won.Forfeit, won.Usage})
	assert.Equal(t, []any{"loss", "model_error", &series.Usage{}}, []any{stopped.Outcome, stopped.Forfeit, stopped.Usage})
	assert.Equal(t, "win", got.Trials[1].Sides[0].Outcome)
	assert.Positive(t, got.Trials[1].Sides[0].Policies.Calls)
	assert.Contains(t, string(files[got.Trials[0].Replay]), `{"kind":"finish"},"agent"`)
	assert.Contains(t, string(files["timings.json"]), "the provider of m was unavailable")

	listed, err := studio.Commanders.ListCommanders(t.Context(), &pb.ListCommandersRequest{Game: "tally"})
	require.NoError(t, err)
	assert.Empty(t, listed.GetCommanders(), "a series leaves no commander behind")
	played, err := studio.Matches.ListMatches(t.Context(), &pb.ListMatchesRequest{Game: "tally"})
	require.NoError(t, err)
	for _, match := range played.GetMatches() {
		assert.Equal(t, new(false), match.GetVerdict().Rated)
	}
}

func TestAPolicyThatFailsItsProbeDoesNotHoldALiveTrial(t *testing.T) {
	s, studio := start(t)
	live := studio.StartSeries(spec("gauntlet", `{"name": "m", "model": {"name": "model-1", "plays": "live", "roles": ["lead"]}}`, inTurns,
		`"references": [`+lead("throws", "function think() { throw 1 }")+`], "budget": {"seconds": 600}, "permutations": "none"`))
	r := newRunner(t, s, live.Tokens["m"])
	task := r.take()
	agent := r.agent(task)
	agent.OK("game_ready", nil)
	agent.OK("game_act", args{"intents": servicetest.Finish()["intents"], "decision": agent.WaitFor("wake", "turn").Get("decision")})
	agent.WaitFor("outcome", "win")
	r.report(task, "done", nil)
	assert.Equal(t, series.BadPolicy, read(t, live.Files()).Trials[0].Sides[1].Forfeit)
}

func TestAModelThatStallsSpendsOnlyItsOwnTime(t *testing.T) {
	s, studio := start(t)
	live := studio.StartSeries(spec("live", model+`, {"name": "n", "model": {"name": "model-2", "roles": ["lead"]}}`, inTurns,
		`"permutations": "none", "budget": {"seconds": 600}`))
	staller, patient := newRunner(t, s, live.Tokens["m"]), newRunner(t, s, live.Tokens["n"])
	var stalled, waiting *pb.Task
	servicetest.Eventually(t, "both have the match", func() bool {
		a, err := staller.TakeTask(t.Context(), &pb.TakeTaskRequest{})
		require.NoError(t, err)
		b, err := patient.TakeTask(t.Context(), &pb.TakeTaskRequest{})
		require.NoError(t, err)
		stalled, waiting = a.GetTask(), b.GetTask()
		return stalled != nil && waiting != nil
	})
	agent := patient.agent(waiting)
	agent.OK("game_ready", nil)
	staller.agent(stalled).Begin()

	passes := func(seconds float64) {
		from := spend(t, s, stalled, 0)
		servicetest.Eventually(t, "the staller's clock runs", func() bool { return spend(t, s, stalled, 0) > from+seconds })
	}
	passes(1.5)
	before := spend(t, s, waiting, 0)
	passes(0.5)
	assert.InDelta(t, before, spend(t, s, waiting, 0), 0)

	spend(t, s, stalled, 1000)
	for range 3 {
		agent.OK("game_act", args{"intents": []args{}, "decision": agent.WaitFor("wake", "turn").Get("decision")})
	}
	agent.WaitFor("outcome", "truncated")
	patient.report(waiting, "done", nil)
	assert.True(t, staller.report(stalled, "done", nil))
	sides := read(t, live.Files()).Trials[0].Sides
	assert.Equal(t, []string{"loss", "timeout", "win", ""}, []string{sides[0].Outcome, sides[0].Forfeit, sides[1].Outcome, sides[1].Forfeit})
}
