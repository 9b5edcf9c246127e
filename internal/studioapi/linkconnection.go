package studioapi

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	v1 "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/cluster"
	"github.com/seatline/seatline/internal/cluster/sendqueue"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/lobby"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/store"
)

const (
	maxUplinkMatches     = 1024
	maxConnectionMatches = 16_384
	maxMatchIDLength     = 64
	// A game that falls this far behind is hung up on. It loses nothing: commands are sent again.
	maxBacklogWeight = 32 << 20
)

// connection is one stream, socket or unary call of a game, with a link for each match on it.
type connection struct {
	service *linkService
	tenant  store.Tenant
	ctx     context.Context
	hangUp  context.CancelCauseFunc
	unwatch func() bool
	out     *sendqueue.Queue[outgoing]
	// wanted counts the ids that wait in out.
	wanted atomic.Int32
	// linked is signalled when a resting connection gets a link.
	linked chan struct{}

	mu    sync.Mutex
	links map[string]*cluster.Link // nil once closed
}

func (s *linkService) connect(ctx context.Context, t store.Tenant) *connection {
	c := &connection{
		service: s, tenant: t, links: map[string]*cluster.Link{}, linked: make(chan struct{}, 1),
		out: sendqueue.New[outgoing](matches.MaxDownlinkWeight, maxBacklogWeight),
	}
	c.ctx, c.hangUp = context.WithCancelCause(ctx)
	c.unwatch = context.AfterFunc(s.stopping, func() { c.hangUp(errStopping) })
	return c
}

func (c *connection) close() {
	c.unwatch()
	c.hangUp(nil)
	c.mu.Lock()
	links := c.links
	c.links = nil
	c.mu.Unlock()
	for _, link := range links {
		link.Close()
	}
}

func checkUplink(up *v1.Uplink) error {
	if len(up.GetMatches()) > maxUplinkMatches {
		return fault.New(fault.BadMessage, "an uplink holds %d matches at most", maxUplinkMatches)
	}
	for i, m := range up.GetMatches() {
		if m.GetMatch() == "" || len(m.GetMatch()) > maxMatchIDLength {
			return fault.New(fault.BadMessage, "matches[%d].match must be the id of a match", i)
		}
	}
	return nil
}

// take passes each match's part of an uplink on, and never blocks.
func (c *connection) take(up *v1.Uplink) {
	if err := checkUplink(up); err != nil {
		c.refuse("", err)
		return
	}
	for _, m := range up.GetMatches() {
		if link := c.link(m.GetMatch()); link != nil {
			link.Send(m)
		} else {
			c.refuse(m.GetMatch(), fault.New(fault.Busy, "one connection carries %d matches at most", maxConnectionMatches))
		}
	}
}

func (c *connection) link(match string) *cluster.Link {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.links != nil && c.links[match] == nil && len(c.links) < maxConnectionMatches {
		if len(c.links) == 0 {
			select {
			case c.linked <- struct{}{}:
			default:
			}
		}
		at := cluster.Address{Tenant: c.tenant, Match: match}
		c.links[match] = c.service.router.Link(c.ctx, at, c.send, func(err error) {
			if errors.Is(err, cluster.ErrEnded) {
				go c.sendResult(match)
			} else {
				c.refuse(match, err)
			}
		})
	}
	return c.links[match]
}

// repeat is take for a heartbeat that the game did not send. It opens no link, which could wake a match.
func (c *connection) repeat(up *v1.MatchUplink) {
	c.mu.Lock()
	link := c.links[up.GetMatch()]
	c.mu.Unlock()
	if link != nil {
		link.Send(up)
	}
}

// resting reports whether the connection only listens.
func (c *connection) resting() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.links) == 0
}

func endsLink(down *v1.MatchDownlink) bool {
	code := fault.Code(down.GetError().GetCode())
	return down.GetResult() != nil || down.GetAsleep() || code == fault.NotFound || code == fault.Replaced
}

func (c *connection) send(down *v1.MatchDownlink) {
	if endsLink(down) {
		c.mu.Lock()
		link := c.links[down.GetMatch()]
		delete(c.links, down.GetMatch())
		c.mu.Unlock()
		if link != nil {
			link.Close()
		}
	}
	c.put(outgoing{match: down}, matches.Weight(down)+len(down.GetCommands())*matches.Weight(nil))
}

// sendResult answers for a match that no worker holds, because it has ended or was never this tenant's.
func (c *connection) sendResult(id string) {
	match, err := c.service.lobby.Get(c.ctx, c.tenant, id)
	if err != nil {
		c.refuse(id, err)
		return
	}
	c.send(&v1.MatchDownlink{Match: id, Result: matches.LinkResult(match.GetResult())})
}

func (c *connection) refuse(match string, err error) {
	if c.ctx.Err() != nil {
		return
	}
	public := fault.From(err)
	switch public.Code {
	case fault.Invalid: // an id that no row could have
		public = lobby.ErrNotFound
	case fault.Internal:
		c.service.log.Error("a link failed", "studio", c.tenant.Studio, "match", match, "error", err)
		public = fault.New(fault.Busy, "%s", public.Message)
	}
	c.send(refusal(match, public))
}

func refusal(match string, err *fault.Error) *v1.MatchDownlink {
	return &v1.MatchDownlink{Match: match, Error: &v1.LinkError{Code: string(err.Code), Message: err.Message}}
}
