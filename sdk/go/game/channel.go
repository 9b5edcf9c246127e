package game

import (
	"errors"
	"fmt"
	"log/slog"
	"sync"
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
	id      string
	log     *slog.Logger
	arrived bell   // there is mail for the game
	flush   func() // there is something for the service
	done    chan struct{}
	job     bool

	mu          sync.Mutex
	commands    []command
	submissions []*submission
	// seen runs ahead of confirmed from a new epoch's first downlink until the game's goroutine has
	// framed all that the old one commanded. Only then is newest what the new holder must wait for.
	seen, confirmed position
	outbox          outbox
	tick            int64
	overflowed      bool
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
		id: id, log: log.With("match", id), arrived: newBell(), flush: flush, done: make(chan struct{}),
		outbox: outbox{limit: bufferBytes}, urgent: true,
	}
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
		silent: c.takenAt.Sub(c.heardAt) >= silentAfter, congested: c.outbox.congested(),
	}
	c.commands, c.submissions = nil, nil
	return m, !c.ended
}

// commit queues the frames that came of a take, and in the same breath confirms its epoch.
func (c *channel) commit(epoch, tick int64, frames []*seatlinev1.Frame, tookCommands bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.ended {
		return
	}
	c.tick, c.takenAt = tick, time.Time{}
	if epoch == c.seen.epoch && epoch != c.confirmed.epoch {
		// The new holder asked for none of these, and might take their refs for its own.
		c.outbox.dropObservations(1, c.outbox.newest)
		c.confirmed, c.urgent = c.seen, true
	}
	for _, f := range frames {
		f.Tick = tick
		if c.outbox.push(f) > 0 && !c.overflowed {
			c.overflowed = true
			c.log.Warn("the frame buffer is full, so the record may be incomplete; raise Config.BufferBytes to outlast longer outages",
				"tick", tick, "bufferBytes", c.outbox.limit)
		}
	}
	if c.urgent = c.urgent || tookCommands; c.urgent || len(frames) > 0 {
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
