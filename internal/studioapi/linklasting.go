package studioapi

import (
	"context"
	"time"

	v1 "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/store"
)

// keepAliveEvery is less than the time for which proxies commonly let a stream be silent.
const keepAliveEvery = 25 * time.Second

// lasting is a stream or a socket. While it has links its key is checked on a timer, off the tick path. While it
// rests, which may be for days, the key is checked before each message either way.
type lasting struct {
	*connection
	key string
}

// carry runs a lasting connection until it fails, its key is revoked or the replica stops.
// Each call of read handles one message from the game.
func (s *linkService) carry(ctx context.Context, t store.Tenant, key string, write func(*v1.Downlink) error, read func(lasting) error) error {
	c := lasting{s.connect(ctx, t), key}
	defer c.close()
	defer s.router.Listen(t, c.want)()
	go func() {
		for c.ctx.Err() == nil {
			if err := read(c); err != nil {
				c.hangUp(err)
			}
		}
	}()
	go c.watch()
	for {
		down, err := c.next(c.ctx)
		if err != nil {
			return err
		}
		if c.resting() && !c.keyHolds() {
			return context.Cause(c.ctx)
		}
		if err := write(down); err != nil {
			return err
		}
	}
}

// take answers an empty uplink in kind, so that a game whose matches all sleep can tell that it is still heard.
func (c lasting) take(up *v1.Uplink) {
	switch {
	case len(up.GetMatches()) == 0:
		c.showLife()
	case !c.resting() || c.keyHolds():
		c.connection.take(up)
	}
}

func (c lasting) showLife() { c.put(outgoing{}, matches.Weight(nil)) }

func (c lasting) watch() {
	for c.ctx.Err() == nil {
		wait, act := keyFreshFor, func() { c.keyHolds() }
		if c.resting() {
			wait, act = keepAliveEvery, c.showLife
		}
		select {
		case <-time.After(wait):
			act()
		case <-c.linked:
		case <-c.ctx.Done():
		}
	}
}

// keyHolds hangs up if the key has been revoked.
func (c lasting) keyHolds() bool {
	_, err := c.service.keys.Authenticate(c.ctx, c.key)
	if fault.Is(err, fault.BadToken) {
		c.hangUp(err)
		return false
	}
	return true
}
