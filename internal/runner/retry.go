package runner

import (
	"context"
	"math/rand/v2"
	"time"
)

const (
	// With the delays of backoff, the retries span about two minutes.
	maxRetries = 7
	// A provider that asks for a longer wait is taken to be down.
	maxRetryAfter = 5 * time.Minute
	grace         = 10 * time.Second
)

// backoff doubles from a second, less up to a quarter so that runners do not come back together.
func backoff(failures int) time.Duration {
	wait := time.Second << (failures - 1)
	return wait - rand.N(wait/4)
}

func (r Runner) sleep(ctx context.Context, wait time.Duration) {
	if r.Sleep != nil {
		r.Sleep(ctx, wait)
	} else {
		pause(ctx, wait)
	}
}

func pause(ctx context.Context, wait time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(wait):
	}
}

// lastWord is a context that outlives ctx for a moment, for a report that should not be lost with it.
func lastWord(ctx context.Context) (context.Context, func()) {
	longer, cancel := context.WithCancel(context.WithoutCancel(ctx))
	release := context.AfterFunc(ctx, func() { time.AfterFunc(grace, cancel) })
	return longer, func() {
		release()
		cancel()
	}
}
