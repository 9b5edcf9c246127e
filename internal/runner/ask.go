package runner

import (
	"context"
	"errors"
	"time"

	"github.com/seatline/seatline/internal/runner/model"
)

const usageTool = "game_usage"

// ask gets the model's next reply, within the window and the limits.
func (c *conversation) ask(ctx context.Context) (*model.Reply, error) {
	var troubleBegan time.Time
	for failures := 0; ctx.Err() == nil; {
		reply, err := c.attempt(ctx)
		failure, ok := errors.AsType[*model.Error](err)
		stopped, _ := errors.AsType[*stop](err)
		switch {
		case failures > 0 && stopped != nil && stopped.ending == Budget:
			// Failed calls are charged too, and what the provider wasted is not the model's forfeit.
			return nil, &stop{Unavailable, "after the provider's failures, " + stopped.reason}
		case !ok, ctx.Err() != nil, failure.Kind == model.Setup:
			return reply, err
		case failure.Kind == model.TooLong:
			c.narrow()
			continue
		case failure.Kind == model.Rejected:
			return nil, c.blame(failure.Message)
		}
		if failures++; failures == 1 {
			troubleBegan = time.Now()
		}
		wait := max(backoff(failures), failure.RetryAfter)
		// An outage that takes more than half of the model's time is not the model's timeout.
		deadline, timed := ctx.Deadline()
		outlasts := timed && time.Until(deadline) < wait && deadline.Sub(troubleBegan) > troubleBegan.Sub(c.began)
		if failures > maxRetries || wait > maxRetryAfter || outlasts {
			return nil, &stop{Unavailable, failure.Message}
		}
		c.say("Trying again in %s: %s", wait.Round(100*time.Millisecond), failure.Message)
		c.sleep(ctx, wait)
	}
	return nil, ctx.Err()
}

// blame puts a first request that cannot be made down to the settings, and a later one to the model.
func (c *conversation) blame(reason string) error {
	if c.Number == 0 {
		return errors.New(reason)
	}
	return &stop{ModelError, reason}
}

// narrow believes a provider that finds the conversation too long. Each time takes a quarter off, so it ends.
func (c *conversation) narrow() {
	c.Window = min(c.Window-c.MaxOutput, c.tokens())*3/4 + c.MaxOutput
	c.say("The conversation is too long for the model. Taking its context to be %d tokens.", c.Window)
}

func (c *conversation) attempt(ctx context.Context) (*model.Reply, error) {
	if room := c.Window - c.MaxOutput; c.tokens() > room {
		if !c.shorten(room) {
			return nil, c.blame("the game's tools and the last turn do not fit in the model's context; check --context and --max-output")
		}
		c.say("Shortened the conversation to about %d tokens.", c.tokens())
	}
	request, input := c.Request, c.tokens()
	var err error
	if request.MaxOutput, err = c.meter.allow(input, c.MaxOutput); err != nil {
		return nil, err
	}
	began := time.Now()
	reply, err := c.Provider.Reply(ctx, request)
	if reply == nil && ctx.Err() == nil {
		return nil, err
	}
	if reply == nil {
		reply = &model.Reply{} // the provider may have begun
	}
	if reply.Usage.Input != nil {
		c.calibrate(*reply.Usage.Input)
	}
	if err == nil && reply.Stop == model.WindowFull {
		c.narrow()
	}
	spent := c.meter.add(reply.Usage, input, request.MaxOutput)
	if c.meter.total.UnmeteredCalls == 1 && spent.UnmeteredCalls == 1 {
		c.say("The provider did not say what a call used. The totals are unknown, and each such call counts against the limits as the most that it could have used.")
	}
	c.say("turn %d: %s", c.Number+1, c.meter.total)
	if ended := c.report(ctx, spent, time.Since(began)); ended != nil {
		return nil, ended
	}
	return reply, err
}

// report tells the game of one call, and a series of the totals, even when time is up. A lost game_usage is
// not repeated, since the service adds them up.
func (c *conversation) report(ctx context.Context, spent Usage, took time.Duration) error {
	ctx, cancel := lastWord(ctx)
	defer cancel()
	arguments := object{}.with("role", c.Roles[0]).with("latencyMs", took.Milliseconds()).
		with("inputTokens", spent.InputTokens).with("outputTokens", spent.OutputTokens).with("costUsd", spent.CostUSD)
	if text, refused, err := c.call(ctx, usageTool, arguments); refused || err != nil {
		c.say("The game was not told of this call's usage: %s%s", text, reason(err))
	}
	if c.job.report == nil {
		return nil
	}
	return c.job.report(ctx, c.meter.total)
}
