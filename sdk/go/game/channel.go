package game

import (
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	seatlinev1 "github.com/seatline/seatline/gen/seatline/v1"
)

const (
	// silentAfter is how long the service may say nothing before the link counts as down.
	silentAfter = 3 * time.Second
	// maxWaiting bounds the commands, and the humans' intents, that wait for a Tick or Poll.
	maxWaiting = 1 << 16
)

var errNotPolled = errors.New("too much is waiting for the game; call Tick, Poll or Run")

// bell wakes one waiter, and never blocks the ringer.
type bell chan struct{}

func newBell() bell { return make(bell, 1) }

func (b bell) ring() {
	select {
	case b <- struct{}{}:
	default:
	}
}

// position is a place in the stream of commands.
type position struct{ epoch, n int64 }

type command struct {
	*seatlinev1.Command
	epoch int64
}

// channel is one match's share of a link, and the only place where the game's goroutine and the
// network's meet. This file has the game's side of it; exchange.go has the network's.
type channel struct {
	id         string
	log        *slog.Logger
	arrived    bell   // there is mail for the game
	flush      func() // there is something for the service
	stirred    func() // the match has woken, fallen asleep or ended
	done       chan struct{}
	job        bool
	attachment int64
	asleep     atomic.Bool // written under mu

	mu          sync.Mutex
	commands    []command
	submissions []*submission
	// seen runs ahead of confirmed from a new epoch's first downlink until the game's goroutine has
	// framed all that the old one commanded. Only then is newest what the new holder must wait for.
	seen, confirmed position
	outbox          outbox
	tick            int64
	overflowed      bool
	idle            bool // as of the last commit
	unsure          bool // no word that the match sleeps has come on this connection
	urgent          bool // send an uplink even with no frame
	heardAt, sentAt time.Time
	pausedUntil     time.Time
	takenAt         time.Time // of a take whose commit has yet to come
	ended           bool
	result          *seatlinev1.MatchResult
	err             error
}

func newChannel(id string, bufferBytes int, log *slog.Logger, flush func()) *channel {
	return &channel{
		id: id, log: log.With("match", id), arrived: newBell(), flush: flush, stirred: flush, done: make(chan struct{}),
		outbox: outbox{limit: bufferBytes}, urgent: true,
	}
}

// resume carries on from frames that another process made. Call it before the channel is on a link.
func (c *channel) resume(attachment, seq, tick int64) {
	c.attachment, c.tick, c.outbox.newest, c.outbox.received = attachment, tick, seq, seq
}

// mail is what one Tick or Poll finds.
type mail struct {
	epoch             int64
	commands          []command
	submissions       []*submission
	silent, congested bool
}

// take empties the inbox. It reports false once the match is done.
func (c *channel) take() (mail, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.takenAt = time.Now()
	m := mail{
		epoch: c.seen.epoch, commands: c.commands, submissions: c.submissions,
		silent: !c.asleep.Load() && c.takenAt.Sub(c.heardAt) >= silentAfter, congested: c.outbox.congested(),
	}
	c.commands, c.submissions = nil, nil
	return m, !c.ended
}

// report is what came of one take.
type report struct {
	epoch, tick        int64
	frames             []*seatlinev1.Frame
	tookCommands, idle bool
}

// commit queues the frames that came of a take, and in the same breath confirms its epoch.
func (c *channel) commit(r report) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.ended {
		return
	}
	c.tick, c.idle, c.takenAt = r.tick, r.idle, time.Time{}
	if len(r.frames) > 0 || !r.idle {
		c.wake()
	}
	if r.epoch == c.seen.epoch && r.epoch != c.confirmed.epoch {
		// The new holder asked for none of these, and might take their refs for its own.
		c.outbox.dropObservations(1, c.outbox.newest)
		c.confirmed, c.urgent = c.seen, true
	}
	for _, f := range r.frames {
		f.Tick = r.tick
		if c.outbox.push(f) > 0 && !c.overflowed {
			c.overflowed = true
			c.log.Warn("the frame buffer is full, so the record may be incomplete; raise Config.BufferBytes to outlast longer outages",
				"tick", r.tick, "bufferBytes", c.outbox.limit)
		}
	}
	if c.urgent = c.urgent || r.tookCommands; c.urgent || len(r.frames) > 0 {
		c.flush()
	}
}

func (c *channel) submit(sub *submission) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.ended:
		return ErrGameOver
	case len(c.submissions) >= maxWaiting:
		return errNotPolled
	}
	c.submissions = append(c.submissions, sub)
	c.arrived.ring()
	return nil
}
