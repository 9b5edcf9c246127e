package runner

import (
	"context"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/seatline/seatline/internal/runner/model"
)

// A shorter wait in a realtime match is a model's way to let an order run before it looks again.
const timerSeconds = 10

// linger repeats a turn's last call, a wait that brought nothing, until there is news for any role.
func (c *conversation) linger(ctx context.Context, turn *model.Turn) error {
	last := &turn.Calls[len(turn.Calls)-1]
	arguments, _ := parse(last.Arguments)
	var seconds float64
	_ = json.Unmarshal(arguments["seconds"], &seconds) // the service has accepted it
	if c.Authoring || c.seats.realtime && c.seats.active && seconds < timerSeconds {
		c.seats.active = false
		return nil
	}
	own := c.role(arguments)
	others := slices.DeleteFunc(slices.Clone(c.Roles), func(role string) bool { return role == own })
	// One wait hears of one role, so several take short turns.
	if seconds < 1 || len(others) > 0 {
		arguments.with("seconds", 1)
	}
	c.say("Waiting for the game.")
	for {
		for _, role := range others {
			glance := model.Call{Name: waitTool, Arguments: object{}.with("seconds", 0).with("role", role).String()}
			if news, err := c.use(ctx, &glance); news || err != nil {
				turn.Note = fmt.Sprintf("A game_wait for your role %s gave: %s", role, glance.Result)
				return err
			}
		}
		again := model.Call{Name: waitTool, Arguments: arguments.String()}
		if news, err := c.use(ctx, &again); news || err != nil {
			last.Result, last.Failed = again.Result, again.Failed
			return err
		}
	}
}

// sitOut waits for the end of the match with no model.
func (c *conversation) sitOut(ctx context.Context) error {
	for {
		wait := model.Call{Name: waitTool, Arguments: object{}.with("seconds", 45).with("role", c.Roles[0]).String()}
		if _, err := c.use(ctx, &wait); err != nil {
			return err
		}
		// An open turn, like a failure, ends every wait at once.
		if told := read(wait.Result); wait.Failed || told.Wake == "turn" {
			pause(ctx, backoff(1))
		}
	}
}
