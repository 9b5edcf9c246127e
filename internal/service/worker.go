package service

import (
	"cmp"
	"context"
	"log/slog"
	"net"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/riverqueue/river"
	"golang.org/x/sync/errgroup"

	"github.com/seatline/seatline/internal/bench"
	"github.com/seatline/seatline/internal/cluster"
	"github.com/seatline/seatline/internal/policyrunner"
	"github.com/seatline/seatline/internal/practice"
	"github.com/seatline/seatline/internal/simulation"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/tenants"
)

// Worker is one process that holds matches and runs their policies.
type Worker struct {
	Listener net.Listener
	Store    *store.Store
	Engine   *policyrunner.Engine
	// URL is where apis reach the listener.
	URL           string
	ClusterSecret string
	// Pools is both if it is zero.
	Pools cluster.Pools
	// SleepAfter is how long a match stays on the worker with nothing to do. It is 30 s if it is zero.
	SleepAfter time.Duration
	Log        *slog.Logger
}

// Run serves until ctx ends, then saves its matches and frees them for other workers.
func (w Worker) Run(ctx context.Context) error {
	worker := cluster.NewWorker(cluster.WorkerConfig{
		Store: w.Store, Tenants: tenants.New(w.Store), Engine: w.Engine, URL: w.URL, Secret: w.ClusterSecret, Log: w.Log,
		Pools: cmp.Or(w.Pools, cluster.Pools{Live: true, Batch: true}), SleepAfter: w.SleepAfter,
	})
	mux := chi.NewRouter()
	worker.Mount(mux)
	mountHealth(ctx, mux, w.Log, check{name: "heartbeat", run: func(context.Context) error { return worker.Ready() }})

	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return worker.Run(ctx) })
	if worker.Pools.Batch {
		jobs := river.NewWorkers()
		practice.AddWorker(ctx, jobs, worker)
		bench.AddWorker(ctx, jobs, worker)
		group.Go(func() error { return simulation.Work(ctx, worker, jobs) })
	}
	group.Go(func() error { return serve(ctx, w.Listener, mux, cluster.HTTP2(), w.Log) })
	return group.Wait()
}
