package bench

import (
	"context"
	"errors"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/seatline/seatline/internal/bench/series"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

const (
	keepEvery = time.Second
	// Another api takes a watch over if one pass lasts this long.
	passLimit    = 30 * time.Second
	passesAtOnce = 16
	// Lanes that have had no turn for this long may have been lost between two trials.
	relaunchAfter = time.Minute
)

// Keep looks after running series until ctx ends. Any number of apis may run it.
func (s *Service) Keep(ctx context.Context) {
	var passes errgroup.Group
	passes.SetLimit(passesAtOnce)
	defer passes.Wait() //nolint:errcheck // A pass logs its own failure.
	ticker := time.NewTicker(keepEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return
		}
		// The health check says so if the database is away.
		due, _ := s.Store.Global().TakeDueSeries(ctx, db.TakeDueSeriesParams{Seconds: passLimit.Seconds(), PageSize: 16 * passesAtOnce})
		for _, watch := range due {
			passes.Go(func() error {
				s.watch(ctx, store.Tenant{Studio: watch.StudioID, Env: watch.Env}, watch.Series)
				return nil
			})
		}
	}
}

func (s *Service) watch(ctx context.Context, t store.Tenant, id string) {
	pass, cancel := context.WithTimeout(ctx, passLimit-endTimeout)
	defer cancel()
	over, err := s.keep(pass, t, id)
	if err != nil && ctx.Err() == nil {
		s.Log.Error("cannot look after a series", "studio", t.Studio, "series", id, "error", err)
	}
	ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), endTimeout)
	defer cancel()
	// If either fails, the watch falls due by itself.
	if over && err == nil {
		_ = s.Store.Global().UnwatchSeries(ctx, id)
	} else {
		_ = s.Store.Global().RewatchSeries(ctx, id)
	}
}

// keep makes one pass, of which every step can be repeated. It reports whether it was the last.
func (s *Service) keep(ctx context.Context, t store.Tenant, id string) (over bool, err error) {
	row, err := s.Store.For(t).GetSeries(ctx, id)
	if err != nil {
		return false, err
	}
	c, err := load(ctx, s.Store, t, id)
	if err != nil {
		return false, err
	}
	running, err := c.rows().ListRunningTrials(ctx, id)
	if err != nil {
		return false, err
	}
	over = row.State != series.Running
	problems, busy, lost := []error{s.keepTasks(ctx, c, over)}, false, false
	for _, r := range running {
		held, err := c.held(db.TakeTrialRow(r))
		switch {
		case err != nil:
		case over:
			err = s.dismiss(ctx, held)
		case len(r.Models) > 0:
			err = s.follow(ctx, held)
		case r.Lapsed:
			lost, err = true, held.fail(ctx, "its worker was lost", false)
		default:
			busy = true
		}
		problems = append(problems, err)
	}
	// No held-out seed is played while a model still writes.
	if over || row.Authored < row.Authorings {
		return over, errors.Join(problems...)
	}
	if lost || row.Launch == 0 || !busy && row.QuietSeconds > relaunchAfter.Seconds() && s.Router.HasBatch() {
		pending, err := c.rows().HasPendingTrial(ctx, db.HasPendingTrialParams{Series: id})
		if pending {
			err = s.launch(ctx, c)
		}
		problems = append(problems, err)
	}
	return false, errors.Join(append(problems, s.beginLive(ctx, c))...)
}
