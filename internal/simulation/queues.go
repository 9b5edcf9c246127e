package simulation

import (
	"context"
	"runtime"
	"time"

	"github.com/riverqueue/river"

	"github.com/seatline/seatline/internal/cluster"
)

const (
	// A hosted simulation keeps a core busy. A linked one mostly waits for the studio's process.
	hostedQueue, linkedQueue = "hosted", "linked"
	// The more linked ones run at once, the more of their messages share each write.
	linkedPerCore, linkedBesideLive = 32, 4
)

// Queue names the River queue for jobs that simulate.
func Queue(hosted bool) string {
	if hosted {
		return hostedQueue
	}
	return linkedQueue
}

// Slots is how many jobs of a queue a worker runs at once.
func Slots(w *cluster.Worker, hosted bool) int {
	cores, perCore := runtime.GOMAXPROCS(0), linkedPerCore
	if w.Pools.Live {
		cores, perCore = max(1, cores/2), linkedBesideLive // the rest are for live matches
	}
	if hosted {
		return cores
	}
	return perCore * cores
}

// Work runs the queues' jobs on a batch worker until ctx ends. Workers must have every kind of job, each with
// its own timeout: River's leader discards a stuck job of a kind that it does not know.
func Work(ctx context.Context, w *cluster.Worker, workers *river.Workers) error {
	jobs, err := w.Store.Jobs(river.Config{
		Workers: workers, Logger: w.Log,
		Queues:        map[string]river.QueueConfig{hostedQueue: {MaxWorkers: Slots(w, true)}, linkedQueue: {MaxWorkers: Slots(w, false)}},
		FetchCooldown: river.FetchCooldownMin, RescueStuckJobsAfter: 10 * time.Minute,
		// Results are in rows of their own.
		CompletedJobRetentionPeriod: time.Hour,
	})
	if err != nil {
		return err
	}
	if err := jobs.Start(ctx); err != nil && ctx.Err() == nil {
		return err
	}
	<-jobs.Stopped()
	return nil
}
