package cluster

import (
	"context"
	"errors"
	"maps"
	"time"

	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

const (
	sweepEvery = 2 * time.Second
	// orphansAtOnce bounds the matches that one sweep takes over, and again those that it wakes.
	orphansAtOnce = 100
)

// sweep makes sure that every open match runs somewhere unless it sleeps, even one that no api asks for:
// only a holder can see that it has been abandoned, or that a deadline has come.
func (w *Worker) sweep(ctx context.Context) {
	every(ctx, sweepEvery, func(ctx context.Context) {
		if w.Ready() != nil {
			return
		}
		if err := errors.Join(w.checkHeld(ctx), w.adoptOrphans(ctx)); err != nil && ctx.Err() == nil {
			w.Log.Warn("the sweep for matches failed", "error", err)
		}
	})
}

// checkHeld lets go of matches whose leases have gone to another worker, and takes up
// those that are this worker's but do not run.
func (w *Worker) checkHeld(ctx context.Context) error {
	w.mu.RLock()
	lost := maps.Clone(w.held)
	w.mu.RUnlock()
	leases, err := w.Store.Global().ListHeldLeases(ctx, w.id)
	if err != nil {
		return err
	}
	for _, l := range leases {
		at := Address{store.Tenant{Studio: l.StudioID, Env: l.Env}, l.Match}
		if h := lost[at]; h == nil {
			err = errors.Join(err, w.takeUp(ctx, at))
		} else if h.Epoch() == l.Epoch {
			delete(lost, at)
		}
	}
	for _, h := range lost {
		h.release()
	}
	return err
}

func (w *Worker) adoptOrphans(ctx context.Context) error {
	orphans, err := w.Store.Global().ListOrphans(ctx, db.ListOrphansParams{Lease: lease.Seconds(), PageSize: orphansAtOnce})
	for _, l := range orphans {
		err = errors.Join(err, w.takeUp(ctx, Address{store.Tenant{Studio: l.StudioID, Env: l.Env}, l.Match}))
	}
	return err
}

func (w *Worker) takeUp(ctx context.Context, at Address) error {
	if _, err := w.holdFor(ctx, at, true); !errors.Is(err, errMoved) {
		return err
	}
	return nil // another worker was first, or it sleeps
}
