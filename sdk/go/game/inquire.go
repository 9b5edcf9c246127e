package game

import (
	"context"
	"slices"
	"time"

	seatlinev1 "github.com/seatline/seatline/gen/seatline/v1"
)

// inquiriesPerSecond is for all of a client's links together, since each inquiry costs the service two reads.
const inquiriesPerSecond = 100

// inquire asks about each match that slept while the link was down, until it is answered or ctx ends.
// A match that ends in its sleep calls for its game only once, and that call may have been missed.
func (l *link) inquire(ctx context.Context) {
	defer func() {
		select {
		case <-l.inquiries: // or the next connection would send it twice
		default:
		}
	}()
	settled := func(c *channel) bool { return c.inquiry() == nil }
	for unsure := slices.DeleteFunc(l.all(), settled); len(unsure) > 0; unsure = slices.DeleteFunc(unsure, settled) {
		for _, c := range unsure {
			if l.pace.Wait(ctx) != nil {
				return
			}
			select {
			case l.inquiries <- c:
				l.pending.ring()
			case <-ctx.Done():
				return
			}
		}
		select {
		case <-time.After(silentAfter):
		case <-ctx.Done():
			return
		}
	}
}

// nextInquiry returns the one whose turn has come, if any.
func (l *link) nextInquiry() *seatlinev1.MatchUplink {
	select {
	case c := <-l.inquiries:
		return c.inquiry()
	default:
		return nil
	}
}

// inquiry is an idle heartbeat, which wakes nothing. It is nil unless the match sleeps on a lost connection's word.
func (c *channel) inquiry() *seatlinev1.MatchUplink {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.ended || !c.asleep.Load() || !c.unsure {
		return nil
	}
	up := c.heartbeat()
	up.Idle = true // even in the middle of a Poll; if that comes to a frame, the frame wakes the match
	return up
}
