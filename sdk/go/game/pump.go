package game

import (
	"context"
	"fmt"
	"time"

	seatlinev1 "github.com/seatline/seatline/gen/seatline/v1"
)

const (
	// sweepEvery is how often timers are checked: heartbeats, pauses and silence.
	sweepEvery = 100 * time.Millisecond
	// uplinkBytes keeps a backlog in pieces that even a slow line delivers before it looks silent.
	uplinkBytes = 256 << 10
)

var errSilent = fmt.Errorf("the service has not answered for %v", silentAfter)

// pump sends all that the matches have to say. What gathers during one send shares the next.
func (l *link) pump(ctx context.Context, send func(*seatlinev1.Uplink) error) error {
	sweep := sweeper{roster: &l.roster}
	defer sweep.stop()
	for ctx.Err() == nil {
		now := time.Now()
		if up := l.gather(now); up != nil {
			l.owedAt.CompareAndSwap(nil, &now)
			l.owed.ring()
			if err := send(up); err != nil {
				return err
			}
			continue
		}
		select {
		case <-l.pending:
		case <-sweep.next():
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}

// pumpStream is pump for a stream. With no match awake it opens with an empty uplink, without which
// a gRPC call would not leave, and a WebSocket would not be told in which encoding to name what is wanted.
func (l *link) pumpStream(ctx context.Context, send func(*seatlinev1.Uplink) error) error {
	if !l.anyAwake() {
		if err := send(&seatlinev1.Uplink{}); err != nil {
			return err
		}
	}
	return l.pump(ctx, send)
}

func (l *link) gather(now time.Time) *seatlinev1.Uplink {
	var parts []*seatlinev1.MatchUplink
	if part := l.nextInquiry(); part != nil {
		parts = append(parts, part)
	}
	budget := uplinkBytes
	for _, c := range l.live() {
		if part, bytes := c.uplink(now, budget); part != nil {
			parts, budget = append(parts, part), budget-bytes
		}
	}
	if parts == nil {
		return nil
	}
	return &seatlinev1.Uplink{Matches: parts}
}

// watch fails a connection that swallows uplinks, which TCP alone takes minutes to notice.
func (l *link) watch(ctx context.Context) error {
	for {
		var overdue <-chan time.Time
		owed := l.owed
		if owedAt := l.owedAt.Load(); owedAt != nil {
			left := silentAfter - time.Since(*owedAt)
			if left <= 0 {
				return errSilent
			}
			overdue, owed = time.After(left), nil
		}
		select {
		case <-overdue:
		case <-owed:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
