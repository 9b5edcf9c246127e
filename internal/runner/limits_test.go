package runner_test

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/commanders"
	"github.com/seatline/seatline/internal/runner"
	"github.com/seatline/seatline/internal/runner/model"
	"github.com/seatline/seatline/internal/service/servicetest"
)

func TestLimitsHoldAndUsageReachesTheGame(t *testing.T) {
	r := start(t)
	r.MaxOutput, r.Prices = 4000, &runner.Prices{Input: 1, Output: 10}
	r.model(func(_ context.Context, req model.Request) (*model.Reply, error) {
		reply := calls("game_observe {}")
		reply.Usage.Output = &req.MaxOutput
		return reply, nil
	})
	summary := r.run(runner.Job{Limits: runner.Limits{Tokens: 25_000}})()
	assert.Equal(t, runner.Budget, summary.Ending)
	assert.InDelta(t, 24_800, *summary.Usage.InputTokens+*summary.Usage.OutputTokens, 200)
	require.Len(t, r.asked, 3)
	assert.Less(t, r.asked[2].MaxOutput, int64(2000))

	told, err := (&commanders.Service{Store: r.store}).Usage(t.Context(), r.Tenant, r.scout.GetId(), "", "lead")
	require.NoError(t, err)
	assert.EqualValues(t, *summary.Usage.OutputTokens, told.GetOutputTokens())
	assert.InDelta(t, *summary.Usage.CostUSD, told.GetCostUsd(), 1e-9)

	summary = r.run(runner.Job{Limits: runner.Limits{CostUSD: 0.07}})()
	assert.Equal(t, runner.Budget, summary.Ending)
	assert.InDelta(t, 0.0695, *summary.Usage.CostUSD, 0.0005)
}

func TestUnknownUsageIsNeverZero(t *testing.T) {
	r := start(t)
	r.Prices = &runner.Prices{Input: 1, Output: 1}
	r.model(func(_ context.Context, req model.Request) (*model.Reply, error) {
		reply := calls("game_observe {}")
		if req.Number > 0 {
			reply.Usage = model.Usage{}
		}
		return reply, nil
	})
	summary := r.run(runner.Job{Limits: runner.Limits{Tokens: 20_000}})()
	assert.Equal(t, runner.Budget, summary.Ending)
	assert.Equal(t, runner.Usage{ModelCalls: 3, UnmeteredCalls: 2}, summary.Usage)
	assert.Equal(t, 1, r.said("The provider did not say"))
}

func TestAProvidersFailuresAreNotTheModelsBudget(t *testing.T) {
	r := start(t)
	r.MaxOutput = 10_000
	r.model(func(context.Context, model.Request) (*model.Reply, error) {
		return &model.Reply{}, &model.Error{Kind: model.Passing, Message: "the stream was cut"}
	})
	summary := r.run(runner.Job{Limits: runner.Limits{Tokens: 25_000}})()
	assert.Equal(t, runner.Unavailable, summary.Ending)
	assert.Contains(t, summary.Reason, "limit on tokens")
}

func TestTimeAndInterruption(t *testing.T) {
	r := start(t)
	r.turns(ready, wait)
	assert.Equal(t, runner.Timeout, r.run(runner.Job{Limits: runner.Limits{Time: 300 * time.Millisecond}})().Ending)

	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	r.model(func(ctx context.Context, _ model.Request) (*model.Reply, error) {
		interrupt()
		return nil, &model.Error{Message: ctx.Err().Error()}
	})
	summary, err := r.Runner.Run(ctx, r.game, runner.Job{})
	require.NoError(t, err)
	assert.Equal(t, runner.Interrupted, summary.Ending)
	assert.Equal(t, runner.Usage{ModelCalls: 1, UnmeteredCalls: 1}, summary.Usage, "the provider may have begun")

	r.model(func(context.Context, model.Request) (*model.Reply, error) {
		return nil, &model.Error{Message: "down", RetryAfter: 4 * time.Minute}
	})
	assert.Equal(t, runner.Unavailable, r.run(runner.Job{Limits: runner.Limits{Time: 3 * time.Minute}})().Ending, "an outage is not the model's timeout")
	assert.Len(t, r.asked, 1)
}

func TestAConversationShrinksToWhatTheProviderTakes(t *testing.T) {
	r := start(t)
	match := r.Play(r.scout.Seat("red", "lead"))
	match.Do(func(s *servicetest.State) { s.Observation = observation(4000) })
	r.scout.Agent().Begin()
	refused := 0
	r.model(func(_ context.Context, req model.Request) (*model.Reply, error) {
		if len(req.Turns) > 6 {
			refused++
			return nil, &model.Error{Kind: model.TooLong}
		}
		reply := calls(slices.Concat([]string{"game_briefing {}"}, slices.Repeat([]string{"game_observe {}"}, 9), []string{finish + " & " + wait, wait})[min(req.Number, 11)])
		reply.Usage = model.Usage{}
		return reply, nil
	})
	assert.Equal(t, "win", r.run(runner.Job{})().Outcome)
	assert.Positive(t, refused)
	first := r.asked[len(r.asked)-1].Turns[0]
	assert.Contains(t, first.Calls[0].Result, `"controlPlane":1`)
	assert.Contains(t, first.Note, "dropped")
}

func observation(cells int) []byte {
	return slices.Concat([]byte(`{"tick":1,"score":0,"since":0,"detail":[],"cells":[`), slices.Repeat([]byte("1,"), cells), []byte("1]}"))
}
