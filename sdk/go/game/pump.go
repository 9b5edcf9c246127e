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
	sweep := time.NewTicker(sweepEvery)
	defer sweep.Stop()
	for ctx.Err() == nil {
		now := time.Now()
		if up := l.gather(now); up != nil {
			l.owedAt.CompareAndSwap(nil, &now)
			if err := send(up); err != nil {
				return err
			}
			continue
		}
		select {
		case <-l.pending:
		case <-sweep.C:
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}

func (l *link) gather(now time.Time) *seatlinev1.Uplink {
	var parts []*seatlinev1.MatchUplink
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
	sweep := time.NewTicker(sweepEvery)
	defer sweep.Stop()
	for {
		select {
		case <-sweep.C:
			if owedAt := l.owedAt.Load(); owedAt != nil && time.Since(*owedAt) >= silentAfter {
				return errSilent
			}
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
