package game

import (
	"context"
	"errors"
	"log/slog"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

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
	dozed   bell // a match may have fallen asleep
	owed    bell // owedAt may have been set
	// unknown, if set, hears of wanted matches that are not on this link, and keeps it connected.
	unknown func(matchID string)
	roster

	pace      *rate.Limiter // of inquiries, and shared with the client's other links
	inquiries chan *channel // holds one, so that none pile up behind a slow connection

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

func newLink(c carrier, log *slog.Logger, pace *rate.Limiter, unknown func(string)) *link {
	return &link{
		carrier: c, log: log, unknown: unknown, pending: newBell(), changed: newBell(), dozed: newBell(), owed: newBell(),
		pace: pace, inquiries: make(chan *channel, 1),
		roster: roster{channels: map[string]*channel{}, awake: map[string]*channel{}},
	}
}

func (l *link) flush() {
	l.pending.ring()
	l.changed.ring()
}

// attach takes a channel that no other goroutine has yet.
func (l *link) attach(c *channel) {
	c.flush = l.flush
	c.stirred = func() {
		l.file(c)
		l.flush()
		l.dozed.ring()
	}
	c.stirred()
}

// listens says that the link must hear which matches are wanted.
func (l *link) listens() bool {
	_, asleep := l.counts()
	return asleep > 0 || l.unknown != nil
}

// run keeps the link connected for as long as it has matches, until ctx ends.
func (l *link) run(ctx context.Context) {
	backoff := minBackoff
	for l.awaitMatch(ctx) {
		err := explain(l.connect(ctx))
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

// connect serves the link over one connection, until that fails.
func (l *link) connect(ctx context.Context) error {
	for _, c := range l.all() {
		c.reconnected()
	}
	l.answered.Store(false)
	l.owedAt.Store(nil)
	var inquiring sync.WaitGroup
	defer inquiring.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	inquiring.Go(func() { l.inquire(ctx) })
	return l.carrier.carry(ctx, l)
}

func jitter(d time.Duration) time.Duration { return d/2 + rand.N(d/2) }

func (l *link) awaitMatch(ctx context.Context) bool {
	for l.count() == 0 && l.unknown == nil && ctx.Err() == nil {
		select {
		case <-l.pending:
		case <-ctx.Done():
		}
	}
	return ctx.Err() == nil
}

func (l *link) report(err error) {
	live := l.all()
	switch {
	case errors.Is(err, ErrKey):
		for _, c := range live {
			c.fail(err)
		}
		if l.unknown != nil && !l.troubled.Swap(true) {
			l.log.Error("cannot hear which matches are wanted", "error", err)
		}
	case (len(live) > 0 || l.unknown != nil) && !l.troubled.Swap(true):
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
	for _, id := range down.GetWanted() {
		if c := l.channel(id); c != nil {
			c.want()
		} else if l.unknown != nil {
			l.unknown(id)
		}
	}
}
