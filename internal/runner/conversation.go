package runner

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/seatline/seatline/internal/bridge"
	"github.com/seatline/seatline/internal/runner/model"
)

const (
	maxNudges = 2
	// maxFruitless is how many turns in a row may have nothing but failed calls.
	maxFruitless = 12
)

// conversation is one job under way.
type conversation struct {
	Runner
	job     Job
	began   time.Time
	session *bridge.Session
	history
	meter *meter
	seats seats
	// silent counts the turns in a row with no call, and fruitless those with none that worked.
	silent, fruitless int
}

// run never returns nil: an ending is a *stop.
func (c *conversation) run(ctx context.Context, game bridge.Config) (err error) {
	timeUp := &stop{Timeout, "the time limit was reached"}
	if c.job.Limits.Time > 0 {
		var cancel func()
		ctx, cancel = context.WithTimeoutCause(ctx, c.job.Limits.Time, timeUp)
		defer cancel()
	}
	if err = c.dial(ctx, game); err == nil {
		defer c.session.Close()
		err = c.open(ctx)
	}
	for err == nil {
		err = c.turn(ctx)
	}
	if c.seats.outcome == "" && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

func (c *conversation) turn(ctx context.Context) error {
	reply, err := c.ask(ctx)
	if err != nil {
		return err
	}
	if reply.Stop == model.Refused {
		return &stop{ModelError, "the model refused to go on"}
	}
	turn := c.tidy(reply)
	if reply.Text != "" {
		c.say("model: %.200s", reply.Text)
	}
	if len(turn.Calls) == 0 {
		err = c.nudge(ctx, &turn)
	} else {
		c.silent = 0
		err = c.perform(ctx, &turn)
	}
	if err != nil {
		return err
	}
	if c.fruitless++; slices.ContainsFunc(turn.Calls, func(call model.Call) bool { return !call.Failed }) {
		c.fruitless = 0
	} else if c.fruitless >= maxFruitless {
		return &stop{ModelError, fmt.Sprintf("none of the model's calls worked for %d turns", maxFruitless)}
	}
	c.Turns, c.Number = append(c.Turns, turn), c.Number+1
	return nil
}

// nudge answers a turn with no call. It pays for only so many.
func (c *conversation) nudge(ctx context.Context, turn *model.Turn) error {
	bare := slices.DeleteFunc(slices.Clone(c.Roles), func(role string) bool { return c.seats.of(role).deployed })
	c.silent++
	switch givenUp := c.silent > maxNudges; {
	case c.Authoring && len(bare) == 0 && turn.Note == "", c.Authoring && givenUp && len(bare) < len(c.Roles):
		return &stop{Done, "the model has finished its policy"}
	case givenUp && len(bare) < len(c.Roles) && c.seats.of(c.Roles[0]).expected:
		c.say("The model has stopped calling tools. Its policy plays on.")
		return c.sitOut(ctx)
	case givenUp:
		return &stop{ModelError, "the model stopped calling tools"}
	case turn.Note != "": // it was cut off, and has been told
	case c.Authoring:
		turn.Note = "No policy is deployed for: " + strings.Join(bare, ", ") + ". Call policy_deploy."
	default:
		turn.Note = "The match has not ended, and nobody reads your replies. Go on with tool calls: game_ready if you have not called it, then game_wait."
	}
	return nil
}
