package cluster

import (
	"sync/atomic"

	hopv1 "github.com/seatline/seatline/gen/seatline/cluster/v1"
	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/matches"
)

// carrier is the worker's end of one link on the hop. It implements [matches.Carrier].
type carrier struct {
	caller  *caller
	id      uint64
	closed  atomic.Bool
	loading atomic.Bool
}

// deliver hands an uplink to its match. Those that come while the match loads are dropped:
// the load opens an epoch, at which the game sends its frames again.
func (c *carrier) deliver(at Address, up *pb.MatchUplink, repeated bool) {
	if c.closed.Load() {
		return // It left the api before the link's end got there, and must not wake the match.
	}
	pass := func(m *matches.Match, err error) {
		if err == nil && m.Hosted() {
			err = fault.New(fault.NotFound, "the match is hosted, so it has no link")
		} else if err == nil {
			err = m.Deliver(c, up)
		}
		if err != nil && !c.closed.Swap(true) {
			c.caller.refuse(c.id, at, err)
		}
	}
	if m := c.caller.worker.holding(at); m != nil {
		pass(m, nil)
	} else if !c.loading.Swap(true) {
		go func() {
			defer c.loading.Store(false)
			if asleep, err := c.caller.worker.stillAsleep(c.caller.ctx, at, up, repeated); err != nil {
				pass(nil, err)
			} else if asleep != nil {
				c.Send(asleep)
			} else {
				pass(c.caller.worker.hold(c.caller.ctx, at))
			}
		}()
	}
}

func (c *carrier) Send(down *pb.MatchDownlink) {
	if down.GetAsleep() {
		c.closed.Store(true)
	}
	c.caller.reply(&hopv1.Reply{Id: c.id, Downlink: down})
}

func (c *carrier) Open() bool { return !c.closed.Load() && c.caller.ctx.Err() == nil }

func (c *carrier) Close() {
	if !c.closed.Swap(true) {
		c.caller.refuse(c.id, Address{}, errMoved)
	}
}
