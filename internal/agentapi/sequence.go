package agentapi

import (
	"fmt"

	"github.com/seatline/seatline/internal/cluster"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/matches"
)

type scheduled struct {
	matches.Scheduled
	// Key is as in [acted].
	Key string `json:"key,omitzero"`
}

func (c *call) sequence() (any, error) {
	c.args.require("steps")
	req := matches.SequenceRequest{Key: c.args.key(), CancelOn: c.args.texts("cancelOn")}
	steps := c.args.list("steps")
	if limit := c.surface.Manifest.Control.Sequence.MaxSteps; len(steps) > limit {
		c.args.fail("steps", "%d items at most", limit)
	}
	if c.args.err != nil {
		return nil, c.args.err
	}
	for i, raw := range steps {
		step, err := parseArguments(raw, []string{"in", "intents"})
		if err != nil {
			return nil, fault.New(fault.Invalid, "steps[%d] must be an object of in and intents alone", i)
		}
		step.require("in", "intents")
		req.Steps = append(req.Steps, matches.Step{In: step.bounded("in", 0, c.surface.Manifest.Control.Sequence.MaxTicksAhead), Intents: step.intents()})
		if step.err != nil {
			return nil, fault.Under(fmt.Sprintf("steps[%d]", i), step.err)
		}
	}
	seat := c.open()
	if seat == nil {
		return nil, errNoSeat
	}
	req.Caller = seat.Caller
	answer, err := cluster.Sequence.Call(c.ctx, c.Router, c.at(seat), req)
	result := scheduled{answer, c.keyToRepeat(req.Key, []matches.Ack{{Code: answer.Code}})}
	shortenAcks(result, result.Acks)
	return result, err
}
