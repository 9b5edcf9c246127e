package practice

import (
	"context"
	"errors"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/riverqueue/river"

	"github.com/seatline/seatline/internal/cluster"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/simulation"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

const (
	// A running run that has not been renewed for this long is lost.
	lostAfter  = 20 * time.Second
	endTimeout = 5 * time.Second
)

var errCanceled = errors.New("the run was canceled")

// AddWorker lets a batch worker play runs until stopping ends.
func AddWorker(stopping context.Context, workers *river.Workers, w *cluster.Worker) {
	river.AddWorker(workers, &runner{worker: w, stopping: stopping})
}

type runner struct {
	river.WorkerDefaults[job]

	worker   *cluster.Worker
	stopping context.Context
}

func (*runner) Timeout(*river.Job[job]) time.Duration { return playLimit }

func (r *runner) Work(ctx context.Context, j *river.Job[job]) error {
	w, t := r.worker, store.Tenant{Studio: j.Args.Studio, Env: j.Args.Env}
	row, err := w.Store.For(t).GetPracticeSpec(ctx, j.Args.Run)
	if store.IsNotFound(err) {
		return nil // canceled or lost
	} else if err != nil {
		return err
	}
	run := Run{Tenant: t, ID: j.Args.Run, Commander: row.Commander, Role: row.Role}
	renew := func(ctx context.Context, tick int64, span time.Duration) error {
		_, err := w.Store.For(t).RenewPracticeRun(ctx, db.RenewPracticeRunParams{Run: run.ID, Tick: tick, Seconds: span.Seconds()})
		if store.IsNotFound(err) {
			return errCanceled
		}
		return nil // the run can play on while the database is away
	}

	var spec Spec
	var result *Result
	if err = errors.Join(json.Unmarshal(row.Spec, &spec), renew(ctx, 0, lostAfter)); err == nil {
		result, err = play(ctx, w, run, spec, func(tick int64) error { return renew(ctx, tick, lostAfter) })
	}
	timedOut := errors.Is(ctx.Err(), context.DeadlineExceeded)
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), endTimeout)
	defer cancel()
	switch {
	case errors.Is(err, errCanceled):
		return nil
	case errors.Is(err, simulation.ErrNotTaken), err != nil && r.stopping.Err() != nil:
		_ = renew(ctx, 0, queueLimit-time.Since(j.CreatedAt)) // if it was canceled, the next try sees that
		return river.JobSnooze(0)
	case err != nil && timedOut:
		err = fault.New(fault.QuotaExceeded, "a run may take %v at most; ask for fewer ticks", playLimit)
	}
	e := ending{Result: result}
	if err != nil {
		public := fault.From(err)
		if e.Code, e.Message = public.Code, public.Message; public.Code == fault.Internal {
			w.Log.Error("a practice run failed", "studio", t.Studio, "run", run.ID, "error", err)
		}
		if e.Code == fault.Internal || e.Code == fault.GameUnreachable {
			// A benchmark's author does not pay for our failure, unless this fails too.
			_ = w.Store.For(t).RefundPracticeAllowance(ctx, db.RefundPracticeAllowanceParams{Commander: run.Commander, Ticks: spec.Ticks})
		}
	}
	defer w.Wake(run.topic())
	return end(ctx, w.Store, run, e)
}
