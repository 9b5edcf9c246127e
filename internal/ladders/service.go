package ladders

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
	"github.com/seatline/seatline/internal/tenants"
)

// How long a reader waits for a catch-up: a page, and a caller that asked to.
const (
	Briefly   = 50 * time.Millisecond
	Patiently = 20 * time.Second
)

const (
	// maxCatchUps run at once in one api, and each tenant has one at most.
	maxCatchUps = 4
	// retryAfter is the pause before asking again for a slot, or for the lock that another api has.
	retryAfter = 25 * time.Millisecond
)

// Service is safe for concurrent use.
type Service struct {
	Store   *store.Store
	Tenants *tenants.Service
	// A catch-up outlives the read that began it. It runs in Background until Life ends.
	Life       context.Context
	Background *sync.WaitGroup
	Log        *slog.Logger

	mu      sync.Mutex
	running map[store.Tenant]*attempt
}

// Progress says how many of a log's rows are counted.
type Progress struct{ Counted, LogSize int64 }

// Behind reports whether some are not.
func (p Progress) Behind() bool { return p.Counted < p.LogSize }

// Refresh has the log counted as far as it goes now, and waits for that as long as patience. Call it before reading.
func (s *Service) Refresh(ctx context.Context, t store.Tenant, game string, patience time.Duration) (Progress, error) {
	if _, err := s.Tenants.Game(ctx, t, game); err != nil {
		return Progress{}, err
	}
	at, err := s.Store.For(t).GetLadderProgress(ctx, game)
	progress, enough := Progress(at), time.After(patience)
	for err == nil && progress.Behind() {
		a := s.start(t, game)
		select {
		case <-ctx.Done():
			return progress, ctx.Err()
		case <-enough:
			return progress, nil
		case <-a.done:
		}
		if a.game == game && a.err != nil {
			return progress, a.err
		}
		at, err = s.Store.For(t).GetLadderProgress(ctx, game)
		progress.Counted = at.Counted
	}
	return progress, err
}

type attempt struct {
	game string
	done chan struct{}
	err  error
}

// start returns the tenant's catch-up, which may be of another game, or a pause if there is no room for one.
func (s *Service) start(t store.Tenant, game string) *attempt {
	s.mu.Lock()
	defer s.mu.Unlock()
	if a := s.running[t]; a != nil {
		return a
	}
	a := &attempt{game: game, done: make(chan struct{})}
	if len(s.running) >= maxCatchUps {
		time.AfterFunc(retryAfter, func() { close(a.done) })
		return a
	}
	if s.running == nil {
		s.running = map[store.Tenant]*attempt{}
	}
	s.running[t] = a
	s.Background.Go(func() {
		var mine bool
		a.err = s.Store.Tx(s.Life, t, func(q *db.Queries) (err error) {
			mine, err = catchUp(s.Life, q, game)
			return err
		})
		if a.err != nil && s.Life.Err() == nil {
			s.Log.Error("counting a match log failed", "studio", t.Studio, "env", t.Env, "game", game, "error", a.err)
		} else if !mine {
			time.Sleep(retryAfter)
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.running, t)
		close(a.done)
	})
	return a
}
