package cluster

import (
	"context"
	"errors"
	"sync"

	hopv1 "github.com/seatline/seatline/gen/seatline/cluster/v1"
	pb "github.com/seatline/seatline/gen/seatline/v1"
)

// maxWaitingUplinks bounds what a link keeps while it looks for its match's holder. The game sends the rest again.
const maxWaitingUplinks = 16

// Link is the api's end of one match on one of a game's connections. It follows the match between workers,
// and closes when the match falls asleep.
type Link struct {
	router *Router
	ctx    context.Context
	at     Address
	down   func(*pb.MatchDownlink)
	failed func(error)

	mu      sync.Mutex
	hop     *hop // nil while it is not attached
	id      uint64
	finding bool
	waiting []*pb.MatchUplink
	// last is the newest uplink, which opens the link again after a move without waiting for the next.
	last   *pb.MatchUplink
	closed bool
}

// Link returns a link that attaches at its first uplink. Downlinks go to down, and a failure to reach
// the match goes to failed, after which the next uplink tries afresh. Neither may block.
func (r *Router) Link(ctx context.Context, at Address, down func(*pb.MatchDownlink), failed func(error)) *Link {
	return &Link{router: r, ctx: ctx, at: at, down: down, failed: failed}
}

// Send passes an uplink on, and never blocks.
func (l *Link) Send(up *pb.MatchUplink) {
	l.mu.Lock()
	l.last = up
	var err error
	switch {
	case l.closed:
	case l.hop != nil:
		err = l.hop.send(l.at, &hopv1.Request{Id: l.id, Uplink: up})
	default:
		if len(l.waiting) < maxWaitingUplinks {
			l.waiting = append(l.waiting, up)
		}
		l.find()
	}
	l.mu.Unlock()
	if err != nil {
		l.failed(err)
	}
}

// find starts the search for the holder, unless one is under way. The caller holds the lock.
func (l *Link) find() {
	if l.finding {
		return
	}
	l.finding = true
	go func() {
		err := l.router.follow(l.ctx, l.at, l.attach)
		l.mu.Lock()
		l.finding = false
		if err != nil {
			l.waiting = nil
		} else if l.hop == nil && !l.closed {
			l.find() // it has moved again already
		}
		report := err != nil && !l.closed
		l.mu.Unlock()
		if report {
			l.failed(err)
		}
	}()
}

// attach sends the waiting uplinks to a worker, and returns at its first reply.
func (l *Link) attach(h *hop) error {
	first, replied := make(chan error, 1), false
	l.mu.Lock()
	if l.closed {
		l.mu.Unlock()
		return nil
	}
	id, err := h.register(func(reply *hopv1.Reply, err error) {
		if reply.GetDownlink().GetAsleep() {
			l.Close()
			l.router.routes.Remove(l.at)
		}
		if err == nil {
			l.down(reply.GetDownlink())
		} else {
			l.lost(h, err, replied)
		}
		if !replied {
			replied = true
			first <- err
		}
	})
	if err == nil {
		l.hop, l.id = h, id
		repeated := len(l.waiting) == 0
		if repeated {
			l.waiting = append(l.waiting, l.last)
		}
		for _, up := range l.waiting {
			err = errors.Join(err, h.send(l.at, &hopv1.Request{Id: id, Uplink: up, Repeated: repeated}))
		}
		if l.waiting = nil; err != nil {
			l.detach()
		}
	}
	l.mu.Unlock()
	if err != nil {
		return err
	}
	select {
	case err := <-first:
		return err
	case <-l.ctx.Done():
		return l.ctx.Err()
	}
}

// lost follows an error from the worker. Before its first reply, attach reports the error itself.
func (l *Link) lost(h *hop, err error, attached bool) {
	l.mu.Lock()
	current := l.hop == h
	if current {
		l.detach()
	}
	moved := errors.Is(err, errMoved)
	if current && attached && moved {
		l.router.routes.Remove(l.at)
		l.find()
	}
	l.mu.Unlock()
	if current && attached && !moved {
		l.failed(err)
	}
}

func (l *Link) detach() {
	if l.hop != nil {
		l.hop.forget(l.id, true)
		l.hop = nil
	}
}

// Close detaches the link for good.
func (l *Link) Close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.closed = true
	l.detach()
}
