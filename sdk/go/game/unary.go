package game

import (
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	seatlinev1 "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/gen/seatline/v1/seatlinev1connect"
)

const (
	// maxCalls bounds the overlapping calls that carry frames. Past it, frames share a call.
	maxCalls = 16
	// maxParked bounds parked calls. There is one, but a new match cannot join a call that has left:
	// it gets a fresh one with all the others, and the old one is left to run out.
	maxParked = 8
	parkFor   = time.Second
	// minPark keeps a service that answers parked calls at once, with no news, from being hammered.
	minPark   = 20 * time.Millisecond
	listenFor = 25 * time.Second
	// minListen does the same for the call that listens, which other processes' matches also bring back.
	minListen = 100 * time.Millisecond
)

type unaryCarrier struct {
	pool
	service seatlinev1connect.LinkServiceClient
}

func (u unaryCarrier) carry(ctx context.Context, l *link) error {
	tasks, ctx := errgroup.WithContext(ctx)
	tasks.Go(func() error { return u.park(ctx, l, tasks) })
	tasks.Go(func() error { return u.listen(ctx, l) })
	tasks.Go(func() error {
		calls := semaphore.NewWeighted(maxCalls)
		return l.pump(ctx, func(up *seatlinev1.Uplink) error {
			if err := calls.Acquire(ctx, 1); err != nil {
				return err
			}
			tasks.Go(func() error {
				defer calls.Release(1)
				return u.exchange(ctx, l, up)
			})
			return nil
		})
	})
	return tasks.Wait()
}

func (u unaryCarrier) exchange(ctx context.Context, l *link, up *seatlinev1.Uplink) error {
	ctx, cancel := context.WithTimeout(ctx, silentAfter+time.Duration(up.GetWaitMs())*time.Millisecond)
	defer cancel()
	down, err := u.service.Exchange(ctx, up)
	if err == nil {
		l.deliver(down)
	}
	return err
}

// listen keeps one call waiting for as long as the link must hear which matches are wanted.
func (u unaryCarrier) listen(ctx context.Context, l *link) error {
	for {
		var soonest <-chan time.Time
		dozed := l.dozed
		if l.listens() {
			soonest, dozed = time.After(minListen), nil
			if err := u.exchange(ctx, l, &seatlinev1.Uplink{Listen: true, WaitMs: int32(listenFor.Milliseconds())}); err != nil {
				return err
			}
		}
		select {
		case <-soonest:
		case <-dozed:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// park keeps a call waiting at the service, so that a command never waits for the next frame.
func (u unaryCarrier) park(ctx context.Context, l *link, tasks *errgroup.Group) error {
	sweep := sweeper{roster: &l.roster}
	defer sweep.stop()
	returned := make(chan *seatlinev1.Uplink, maxParked)
	var latest *seatlinev1.Uplink
	var covered map[string]bool // the matches in latest
	for parked := 0; ; {
		if up := l.parking(covered); up != nil && parked < maxParked {
			parked++
			latest, covered = up, make(map[string]bool, len(up.GetMatches()))
			for _, part := range up.GetMatches() {
				covered[part.GetMatch()] = true
			}
			tasks.Go(func() error {
				soonest := time.After(minPark)
				if err := u.exchange(ctx, l, up); err != nil {
					return err
				}
				if !l.movedOn(up) {
					<-soonest
				}
				returned <- up
				return nil
			})
		}
		select {
		case up := <-returned:
			if parked--; up == latest {
				covered = nil
			}
		case <-l.changed:
		case <-sweep.next():
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// parking returns a call to park for every match, or nil if all that need one are covered.
func (l *link) parking(covered map[string]bool) *seatlinev1.Uplink {
	now, live := time.Now(), l.live()
	if !slices.ContainsFunc(live, func(c *channel) bool { return !covered[c.id] && c.parking(now) != nil }) {
		return nil
	}
	up := &seatlinev1.Uplink{WaitMs: int32(parkFor.Milliseconds())}
	for _, c := range live {
		if part := c.parking(now); part != nil {
			up.Matches = append(up.Matches, part)
		}
	}
	return up
}

// movedOn says whether any match has had a new command since it went into this uplink.
func (l *link) movedOn(up *seatlinev1.Uplink) bool {
	return slices.ContainsFunc(up.GetMatches(), func(part *seatlinev1.MatchUplink) bool {
		c := l.channel(part.GetMatch())
		return c != nil && c.position() != position{part.GetEpoch(), part.GetN()}
	})
}
