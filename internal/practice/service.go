package practice

import (
	"context"
	"log/slog"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/riverqueue/river"

	"github.com/seatline/seatline/internal/cluster"
	"github.com/seatline/seatline/internal/ephemeral"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/simulation"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
	"github.com/seatline/seatline/internal/tenants"
)

const (
	keptResults = 100
	lookEvery   = 500 * time.Millisecond
)

// Service is an api's side of practice. It is safe for concurrent use.
type Service struct {
	store   *store.Store
	tenants *tenants.Service
	wakeups *ephemeral.Backend
	router  *cluster.Router
	jobs    *store.Jobs
}

// NewService returns the service.
func NewService(st *store.Store, studios *tenants.Service, wakeups *ephemeral.Backend, router *cluster.Router) (*Service, error) {
	// Every insert tells the workers, rather than one in each cooldown.
	jobs, err := st.Jobs(river.Config{Logger: slog.New(slog.DiscardHandler), FetchCooldown: river.FetchCooldownMin})
	return &Service{store: st, tenants: studios, wakeups: wakeups, router: router, jobs: jobs}, err
}

// Start queues a run, unless its commander already has as many under way as the game allows. It gives the run its ID.
func (s *Service) Start(ctx context.Context, run *Run, spec Spec, concurrent int) error {
	module, err := simulation.Find(ctx, s.store, s.tenants, run.Tenant, spec.Game, spec.Version)
	if err != nil {
		return err
	}
	if !s.router.HasBatch() {
		return fault.New(fault.Busy, "no worker can run practice just now; try again shortly")
	}
	run.ID = store.NewID("run")
	args := job{Studio: run.Tenant.Studio, Env: run.Tenant.Env, Run: run.ID, queue: simulation.Queue(module != nil)}
	return s.store.Enqueue(ctx, run.Tenant, s.jobs, args, func(q *db.Queries) error {
		if _, err := q.LockCommander(ctx, run.Commander); err != nil {
			return err
		}
		open, err := q.CountPracticeRuns(ctx, run.Commander)
		if err != nil {
			return err
		}
		if open >= int64(concurrent) {
			return fault.New(fault.Busy, "this game allows %d practice run(s) at once; wait for one, or cancel it", concurrent)
		}
		if err := spendAllowance(ctx, q, run.Commander, &spec); err != nil {
			return err
		}
		data, err := json.Marshal(spec)
		if err != nil {
			return err
		}
		if err := q.PrunePracticeRuns(ctx, db.PrunePracticeRunsParams{Commander: run.Commander, Keep: keptResults}); err != nil {
			return err
		}
		return q.CreatePracticeRun(ctx, db.CreatePracticeRunParams{Run: run.ID, Commander: run.Commander, Role: run.Role, Spec: data, Seconds: queueLimit.Seconds()})
	})
}

// Await returns a run's result, or nil if it is still running when stop is closed. It reports
// the run's tick about twice a second, and gives up if that returns an error.
func (s *Service) Await(ctx context.Context, run Run, stop <-chan struct{}, progress func(tick int64) error) (*Result, error) {
	woken, unwatch := s.wakeups.Watch(run.topic())
	defer unwatch()
	for {
		row, err := s.store.For(run.Tenant).GetPracticeProgress(ctx, db.GetPracticeProgressParams{Run: run.ID, Commander: run.Commander, Role: run.Role})
		switch {
		case store.IsNotFound(err):
			return nil, fault.New(fault.Invalid, "handle names none of this role's last %d runs", keptResults)
		case err != nil:
			return nil, err
		case row.Result != nil:
			return readEnding(row.Result)
		case row.Lost:
			return nil, fault.New(fault.Busy, "the run was lost: its worker died, or none took it in time; run it again")
		}
		if err := progress(row.Tick); err != nil {
			return nil, err
		}
		select {
		case <-woken:
		case <-time.After(lookEvery):
		case <-stop:
			return nil, nil
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// Cancel ends a run that has no result yet. Its worker sees that within a second.
func (s *Service) Cancel(ctx context.Context, run Run) error {
	defer s.wakeups.Wake(ctx, run.topic())
	return end(ctx, s.store, run, ending{Result: &Result{Code: "canceled"}})
}

func end(ctx context.Context, st *store.Store, run Run, e ending) error {
	data, err := json.Marshal(e)
	if err != nil {
		return err
	}
	return st.For(run.Tenant).EndPracticeRun(ctx, db.EndPracticeRunParams{Run: run.ID, Commander: run.Commander, Role: run.Role, Result: data})
}

func readEnding(data []byte) (*Result, error) {
	var e ending
	if err := json.Unmarshal(data, &e); err != nil || e.Result != nil {
		return e.Result, err
	}
	return nil, fault.New(e.Code, "%s", e.Message)
}
