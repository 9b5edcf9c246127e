package game

import (
	"errors"
	"fmt"
	"time"

	seatlinev1 "github.com/seatline/seatline/gen/seatline/v1"
)

const (
	// heartbeatAfter is one sweep short of a second, so that no gap is longer than one.
	heartbeatAfter = time.Second - sweepEvery
	busyPause      = 250 * time.Millisecond
)

// uplink returns what the match has to send now, if anything, and the size of its frames.
func (c *channel) uplink(now time.Time, budget int) (*seatlinev1.MatchUplink, int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.ended || c.asleep.Load() || c.hung(now) {
		return nil, 0
	}
	var frames []*seatlinev1.Frame
	var bytes int
	if c.seen.epoch == c.confirmed.epoch && !now.Before(c.pausedUntil) {
		frames, bytes = c.outbox.next(now, budget)
		if !c.pausedUntil.IsZero() {
			c.pausedUntil, c.urgent = time.Time{}, true
		}
	}
	if len(frames) == 0 && !c.urgent && now.Sub(c.sentAt) < heartbeatAfter {
		return nil, 0
	}
	c.urgent, c.sentAt = false, now
	up := c.heartbeat()
	up.Frames = frames
	return up, bytes
}

// parking returns the match's entry for a parked call, or nil if the service would answer it at once.
func (c *channel) parking(now time.Time) *seatlinev1.MatchUplink {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.ended || c.asleep.Load() || c.hung(now) || c.seen.epoch != c.confirmed.epoch || now.Before(c.pausedUntil) {
		return nil
	}
	return c.heartbeat()
}

// hung says that a job's adapter has not come back. Its heartbeats stop, so that the service fails it.
func (c *channel) hung(now time.Time) bool {
	return c.job && c.seen.epoch != 0 && !c.takenAt.IsZero() && now.Sub(c.takenAt) >= silentAfter
}

func (c *channel) heartbeat() *seatlinev1.MatchUplink {
	up := &seatlinev1.MatchUplink{
		Match: c.id, Epoch: c.confirmed.epoch, N: c.confirmed.n, Newest: c.outbox.newest, Tick: c.tick,
		Idle: c.restful(), Attachment: c.attachment,
	}
	if oldest := c.outbox.oldest(); oldest > c.outbox.received+1 {
		up.Oldest = oldest
	}
	return up
}

func (c *channel) position() position {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.seen
}

// reconnected assumes that nothing sent on the last connection arrived, in either direction.
func (c *channel) reconnected() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.outbox.rewind()
	c.urgent, c.unsure = true, true
}

// receive takes one downlink.
func (c *channel) receive(down *seatlinev1.MatchDownlink, now time.Time) {
	withheld, err := c.accept(down, now)
	for _, w := range withheld {
		c.log.Warn("the service withheld an output that fails the manifest's schema; mend the adapter or the manifest",
			"output", w.GetOutput(), "seat", seatOf(w.GetSeat()), "tick", w.GetTick(),
			"path", w.GetPath(), "schemaCode", w.GetSchemaCode(), "expected", w.GetExpected())
	}
	switch {
	case down.GetResult() != nil:
		// A stored result is true whichever holder sends it.
		c.finish(down.GetResult(), nil)
	case c.job && errors.Is(err, ErrNotFound):
		c.finish(nil, err) // A job that was canceled is forgotten at once.
	case err != nil:
		c.fail(err)
	}
}

func (c *channel) accept(down *seatlinev1.MatchDownlink, now time.Time) (withheld []*seatlinev1.Withheld, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	epoch := down.GetEpoch()
	if c.ended || epoch != 0 && epoch < c.seen.epoch {
		return nil, nil
	}
	if epoch != 0 {
		if epoch > c.seen.epoch {
			c.seen = position{epoch: epoch}
			c.outbox.received = 0
			c.outbox.rewind()
			c.wake()
		}
		c.heardAt = now
		c.outbox.confirm(down.GetReceived(), down.GetDurable(), now)
		withheld = c.queue(down.GetCommands())
		c.arrived.ring()
		if c.outbox.sent < c.outbox.newest {
			c.flush()
		}
	}
	if down.GetAsleep() {
		c.doze()
	}
	if len(c.commands) > maxWaiting {
		return withheld, errNotPolled
	}
	return withheld, c.refused(down.GetError(), now)
}

// queue lets each command in once and in order. From here on it is sure to be taken, so it is confirmed.
func (c *channel) queue(commands []*seatlinev1.Command) (withheld []*seatlinev1.Withheld) {
	for _, cmd := range commands {
		if cmd.GetN() != c.seen.n+1 {
			continue
		}
		c.seen.n++
		if w := cmd.GetWithheld(); w != nil {
			withheld = append(withheld, w)
		} else {
			c.commands = append(c.commands, command{cmd, c.seen.epoch})
		}
	}
	if c.confirmed.epoch == c.seen.epoch {
		c.confirmed = c.seen
	}
	return withheld
}

// refused returns an error if the match must be given up. A code that is new to us is taken as "busy".
func (c *channel) refused(refusal *seatlinev1.LinkError, now time.Time) error {
	switch {
	case refusal == nil:
		return nil
	case refusal.GetCode() == "not_found":
		return ErrNotFound
	case refusal.GetCode() == "replaced":
		return ErrReplaced
	case refusal.GetCode() == "bad_frame":
		return fmt.Errorf("%w: %s", ErrBadFrame, refusal.GetMessage())
	}
	c.outbox.rewind()
	if !now.Before(c.pausedUntil) {
		c.pausedUntil = now.Add(busyPause)
	}
	return nil
}
