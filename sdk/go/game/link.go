package game

import (
	"context"
	"errors"
	"log/slog"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	seatlinev1 "github.com/seatline/seatline/gen/seatline/v1"
)

const (
	maxMatches = 1024 // on one link, and so in one uplink
	minBackoff = 50 * time.Millisecond
	maxBackoff = time.Second
)

// link carries many matches over one connection at a time.
type link struct {
	carrier carrier
	log     *slog.Logger
	pending bell // a match has something to send
	changed bell // a match may be missing from the parked call

	mu       sync.Mutex
	channels map[string]*channel

	answered atomic.Bool               // this connection has brought a downlink
	owedAt   atomic.Pointer[time.Time] // when the first uplink since the last downlink left
	troubled atomic.Bool               // an outage has been logged, and its end has not
}

// carrier is one way to move a link's messages.
type carrier interface {
	// carry connects, and serves the link until that connection fails or ctx ends.
	carry(ctx context.Context, l *link) error
	// reset drops pooled connections, which may be as dead as the one that failed.
	reset()
}

func newLink(c carrier, log *slog.Logger) *link {
	return &link{carrier: c, log: log, pending: newBell(), changed: newBell(), channels: map[string]*channel{}}
}

func (l *link) flush() {
	l.pending.ring()
	l.changed.ring()
}

func (l *link) attach(c *channel) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.channels[c.id] = c
	l.flush()
}

func (l *link) channel(match string) *channel {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.channels[match]
}

// live lists the matches that are not done, in a random order so that none always comes last.
func (l *link) live() []*channel {
	l.mu.Lock()
	defer l.mu.Unlock()
	live := make([]*channel, 0, len(l.channels))
	for id, c := range l.channels {
		if c.isDone() {
			delete(l.channels, id)
		} else {
			live = append(live, c)
		}
	}
	return live
}

// run keeps the link connected for as long as it has matches, until ctx ends.
func (l *link) run(ctx context.Context) {
	backoff := minBackoff
	for l.awaitMatch(ctx) {
		for _, c := range l.live() {
			c.reconnected()
		}
		l.answered.Store(false)
		l.owedAt.Store(nil)
		err := explain(l.carrier.carry(ctx, l))
		if ctx.Err() != nil {
			return
		}
		l.carrier.reset()
		l.report(err)

		if l.answered.Load() {
			backoff = minBackoff
		}
		select {
		case <-time.After(jitter(backoff)):
		case <-ctx.Done():
		}
		backoff = min(2*backoff, maxBackoff)
	}
}

func jitter(d time.Duration) time.Duration { return d/2 + rand.N(d/2) }

func (l *link) awaitMatch(ctx context.Context) bool {
	for len(l.live()) == 0 && ctx.Err() == nil {
		select {
		case <-l.pending:
		case <-ctx.Done():
		}
	}
	return ctx.Err() == nil
}

func (l *link) report(err error) {
	live := l.live()
	switch {
	case errors.Is(err, ErrKey):
		for _, c := range live {
			c.fail(err)
		}
	case len(live) > 0 && !l.troubled.Swap(true):
		l.log.Warn("the link to the service failed; reconnecting until it is back", "error", err)
	}
}

// deliver hands each part of a downlink to its match.
func (l *link) deliver(down *seatlinev1.Downlink) {
	l.answered.Store(true)
	l.owedAt.Store(nil)
	if l.troubled.Swap(false) {
		l.log.Info("the link to the service is back")
	}
	now := time.Now()
	for _, part := range down.GetMatches() {
		if c := l.channel(part.GetMatch()); c != nil {
			c.receive(part, now)
		}
	}
}
