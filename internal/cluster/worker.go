package cluster

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/policyrunner"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
	"github.com/seatline/seatline/internal/tenants"
)

// WorkerConfig is what a worker is built on.
type WorkerConfig struct {
	Store   *store.Store
	Tenants *tenants.Service
	Engine  *policyrunner.Engine
	// URL is where apis reach this worker, and Secret what they must show.
	URL, Secret string
	Pools       Pools
	// SleepAfter is for [matches.Config].
	SleepAfter time.Duration
	Log        *slog.Logger
}

// Worker holds matches.
type Worker struct {
	WorkerConfig
	id      string
	reach   reach
	loads   singleflight.Group
	running sync.WaitGroup
	// stopped is closed once every match has been let go.
	stopped chan struct{}

	mu       sync.RWMutex
	held     map[Address]*held
	jobs     map[Address]*matches.Match
	callers  map[*caller]struct{}
	draining bool
}

// NewWorker makes a worker that holds nothing until Run.
func NewWorker(cfg WorkerConfig) *Worker {
	w := &Worker{WorkerConfig: cfg, id: store.NewID("w"), held: map[Address]*held{}, jobs: map[Address]*matches.Match{}, callers: map[*caller]struct{}{},
		stopped: make(chan struct{})}
	w.Log = cfg.Log.With("worker", w.id)
	return w
}

// Run keeps the worker's heartbeat and looks for matches that nobody holds. When ctx ends, it saves
// its matches, frees their leases and ends its streams.
func (w *Worker) Run(ctx context.Context) error {
	defer close(w.stopped)
	var sweeping sync.WaitGroup
	if w.Pools.Live {
		sweeping.Go(func() { w.sweep(ctx) })
	}
	// The heartbeat goes on through the drain, or the matches could be taken before they are saved.
	beatCtx, stopBeating := context.WithCancel(context.WithoutCancel(ctx))
	var beating sync.WaitGroup
	beating.Go(func() { every(beatCtx, beatEvery, w.beat) })

	<-ctx.Done()
	w.mu.Lock()
	w.draining = true
	for _, h := range w.held {
		h.release()
	}
	w.mu.Unlock()
	sweeping.Wait()
	w.running.Wait()
	stopBeating()
	beating.Wait()

	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lease)
	defer cancel()
	return errors.Join(w.Store.Global().RetireWorker(ctx, w.id), w.Store.Global().ReleaseLeases(ctx, w.id))
}

// Ready says why the worker should get no new match, or nil.
func (w *Worker) Ready() error {
	w.mu.RLock()
	defer w.mu.RUnlock()
	if w.draining {
		return errors.New("the worker is stopping")
	}
	if !w.reach.hasDatabase() {
		return errors.New("the worker's heartbeat does not reach PostgreSQL")
	}
	return nil
}

func (w *Worker) beat(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, lease)
	defer cancel()
	w.mu.RLock()
	count := len(w.held)
	w.mu.RUnlock()
	resumed, err := w.Store.Global().Heartbeat(ctx, db.HeartbeatParams{
		Worker: w.id, Address: w.URL, Live: w.Pools.Live, Batch: w.Pools.Batch,
		Matches: int32(count), Lease: lease.Seconds(),
	})
	if err != nil && w.reach.hasDatabase() && !errors.Is(err, context.Canceled) {
		w.Log.Error("the heartbeat failed", "error", err)
	}
	w.reach.setDatabase(err == nil, resumed)
}

// every calls fn now and then at each interval, until ctx ends.
func every(ctx context.Context, interval time.Duration, fn func(context.Context)) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for ctx.Err() == nil {
		fn(ctx)
		select {
		case <-ticker.C:
		case <-ctx.Done():
		}
	}
}
