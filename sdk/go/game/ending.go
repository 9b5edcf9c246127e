package game

import (
	"fmt"

	seatlinev1 "github.com/seatline/seatline/gen/seatline/v1"
)

// finish ends the match with a result or an error. The first ending stands.
func (c *channel) finish(result *seatlinev1.MatchResult, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.ended {
		return
	}
	c.ended, c.result = true, result
	if err != nil {
		c.err = fmt.Errorf("match %s: %w", c.id, err)
	}
	for _, sub := range c.submissions {
		sub.answer(ErrGameOver)
	}
	c.commands, c.submissions, c.outbox = nil, nil, outbox{}
	close(c.done)
	c.stirred()
}

// fail gives the match up, and says why in the log.
func (c *channel) fail(err error, attrs ...any) {
	if !c.isDone() {
		c.log.Error("gave the match up", append([]any{"error", err}, attrs...)...)
		c.finish(nil, err)
	}
}

func (c *channel) isDone() bool {
	select {
	case <-c.done:
		return true
	default:
		return false
	}
}

func (c *channel) ending() (*seatlinev1.MatchResult, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.result, c.err
}
