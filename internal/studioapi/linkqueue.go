package studioapi

import (
	"context"

	v1 "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/fault"
)

// maxWaitingWanted bounds the ids that wait for one connection. Later ones are dropped, and come again in a second.
const maxWaitingWanted = 4096

// outgoing is one part of a downlink. With neither field it is a sign of life.
type outgoing struct {
	match  *v1.MatchDownlink
	wanted string
}

func wantedWeight(match string) int { return len(match) + len(`"", `) }

func (c *connection) put(item outgoing, weight int) {
	if !c.out.Put(item, weight) {
		c.hangUp(fault.New(fault.Busy, "the game is not reading its commands"))
	}
}

func (c *connection) want(match string) {
	if c.wanted.Add(1) > maxWaitingWanted {
		c.wanted.Add(-1)
		return
	}
	c.put(outgoing{wanted: match}, wantedWeight(match))
}

// next waits for something to send, and returns as much as one downlink holds.
func (c *connection) next(ctx context.Context) (*v1.Downlink, error) {
	batch, err := c.out.Take(ctx)
	down := &v1.Downlink{}
	for _, item := range batch {
		if item.match != nil {
			down.Matches = append(down.Matches, item.match)
		} else if item.wanted != "" {
			down.Wanted = append(down.Wanted, item.wanted)
			c.wanted.Add(-1)
		}
	}
	return down, err
}
