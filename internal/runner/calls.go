package runner

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/seatline/seatline/internal/bridge"
	"github.com/seatline/seatline/internal/runner/model"
)

const (
	waitTool = "game_wait"
	// The service answers every call within 55 s.
	callTimeout = 70 * time.Second
	// maxUnconfirmed is how often an act is repeated while the game has not answered it.
	maxUnconfirmed = 2
	maxRedials     = 3
)

// keyed are the tools that act once for each key.
var keyed = []string{"game_act", "game_sequence"}

// dial tries for only a few seconds, since a wrong address looks the same as an outage.
func (c *conversation) dial(ctx context.Context, game bridge.Config) (err error) {
	for failures := 1; ; failures++ {
		if c.session, err = game.Dial(ctx); !errors.Is(err, bridge.ErrLost) || failures > maxRedials || ctx.Err() != nil {
			return err
		}
		c.say("Trying to connect again: %v", err)
		pause(ctx, backoff(failures))
	}
}

// perform makes a turn's calls in order.
func (c *conversation) perform(ctx context.Context, turn *model.Turn) error {
	// A wait is drawn out only if the model has nothing else to learn from this turn.
	dull := turn.Note == ""
	for i := range turn.Calls {
		call := &turn.Calls[i]
		if !call.Failed {
			news, err := c.use(ctx, call)
			if dull = dull && !news; err == nil && dull && call.Name == waitTool && i == len(turn.Calls)-1 {
				err = c.linger(ctx, turn)
			}
			if err != nil {
				return err
			}
		}
		dull = dull && !call.Failed
	}
	return nil
}

// use makes one call for the model, and reports whether its result is news.
func (c *conversation) use(ctx context.Context, call *model.Call) (news bool, err error) {
	arguments, _ := parse(call.Arguments)
	if slices.Contains(keyed, call.Name) && arguments.text("key") == "" {
		arguments.with("key", rand.Text())
	}
	call.Result, call.Failed, err = c.call(ctx, call.Name, arguments)
	if errors.Is(err, bridge.ErrLost) && ctx.Err() == nil && !c.repeatable(call.Name) {
		fail(call, "internal", "the connection was lost, and this call may or may not have taken effect")
	} else if err != nil {
		return false, err
	}
	told := read(call.Result)
	if told.unconfirmed() {
		result, _ := parse(call.Result)
		call.Result = result.with("key", arguments.text("key")).String()
	}
	if news = c.seats.hear(call, c.role(arguments), told); news || call.Name != waitTool {
		c.say("%s: %.160s", call.Name, call.Result)
	}
	if c.seats.outcome != "" && !c.Authoring {
		return news, &stop{Done, "the match has ended"}
	}
	return news, nil
}

// role is the one that a call is for.
func (c *conversation) role(arguments object) string {
	if role := arguments.text("role"); slices.Contains(c.Roles, role) {
		return role
	}
	return c.Roles[0]
}

func (c *conversation) repeatable(name string) bool {
	tool := c.tool(name)
	return slices.Contains(keyed, name) || name == waitTool || tool != nil && tool.Annotations != nil && tool.Annotations.IdempotentHint
}

// call sits out the service's rate limit, and its passing failures where a repeat is safe.
func (c *conversation) call(ctx context.Context, name string, arguments object) (text string, refused bool, err error) {
	for failures := 1; ; failures++ {
		timed, cancel := context.WithTimeout(ctx, callTimeout)
		text, refused, err = c.session.Call(timed, name, jsontext.Value(arguments.String()))
		cancel()
		told, wait := read(text), backoff(failures)
		switch code := told.code(); {
		case failures > maxRetries, ctx.Err() != nil:
			return text, refused, err
		case code == "rate_limited":
			wait /= 8
		case c.repeatable(name) && (errors.Is(err, bridge.ErrLost) || code == "busy" || code == "internal"):
			c.say("Trying %s again in %s: %s%s", name, wait.Round(100*time.Millisecond), code, reason(err))
		case told.unconfirmed() && failures <= maxUnconfirmed:
			wait = 0 // the service has waited already
		default:
			return text, refused, err
		}
		pause(ctx, wait)
	}
}

func reason(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}
