package bench

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/seatline/seatline/internal/cluster"
	"github.com/seatline/seatline/internal/simulation"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

const (
	// How many of a series' trials can be played at once.
	hostedLanes, linkedLanes = 16, 64
	// round is about how long one tenant keeps a worker's slots before the next has them.
	round = time.Second
	// A lane that nobody waits behind still goes round again after stint.
	stint      = 30 * time.Second
	trialLimit = 30 * time.Minute
)

// lane is a River job that plays a series' trials, one after another, until none is left.
type lane struct {
	Studio string `json:"studio"`
	Env    string `json:"env"`
	Series string `json:"series"`
	Launch int32  `json:"launch"`
}

func (lane) Kind() string { return "series_lane" }

func lanes(hosted bool) int {
	if hosted {
		return hostedLanes
	}
	return linkedLanes
}

// launch queues a set of lanes, which takes the place of the last set.
func (s *Service) launch(ctx context.Context, c *contest) error {
	launch, err := c.rows().LaunchSeries(ctx, c.id)
	if err != nil {
		return err
	}
	// An agent waits for its practice, so that goes first.
	job := river.InsertManyParams{
		Args:       lane{Studio: c.tenant.Studio, Env: c.tenant.Env, Series: c.id, Launch: launch},
		InsertOpts: &river.InsertOpts{Queue: simulation.Queue(c.hosted()), Priority: 2, MaxAttempts: 1},
	}
	_, err = s.jobs.InsertMany(ctx, slices.Repeat([]river.InsertManyParams{job}, lanes(c.hosted())))
	return err
}

// AddWorker lets a batch worker run lanes until stopping ends.
func AddWorker(stopping context.Context, workers *river.Workers, w *cluster.Worker) {
	river.AddWorker(workers, &laneWorker{worker: w, stopping: stopping})
}

type laneWorker struct {
	river.WorkerDefaults[lane]

	worker   *cluster.Worker
	stopping context.Context
}

func (*laneWorker) Timeout(*river.Job[lane]) time.Duration { return stint + trialLimit + time.Minute }

// Work takes one turn. Tenants share the pool by deficit round robin: while others wait, the time that a
// trial takes is charged, and a series in debt gives up its turns until it has earned that back.
func (l *laneWorker) Work(ctx context.Context, j *river.Job[lane]) error {
	t := store.Tenant{Studio: j.Args.Studio, Env: j.Args.Env}
	hosted := j.Queue == simulation.Queue(true)
	quantum := round.Seconds() * float64(simulation.Slots(l.worker, hosted)) / float64(lanes(hosted))
	turn, err := l.worker.Store.For(t).BeginSeriesTurn(ctx, db.BeginSeriesTurnParams{Series: j.Args.Series, Quantum: quantum})
	if err == nil && (turn.Credit > 0 || !othersWait(ctx, j)) {
		err = l.play(ctx, t, j)
	}
	switch {
	case store.IsNotFound(err), turn.Launch > j.Args.Launch:
		return nil
	case err == nil, l.stopping.Err() != nil:
		return river.JobSnooze(0)
	case !errors.Is(err, errNoGame):
		l.worker.Log.Error("a series' lane failed", "studio", t.Studio, "series", j.Args.Series, "error", err)
	}
	return river.JobSnooze(time.Second)
}

// play returns "no rows" if no trial is left to take.
func (l *laneWorker) play(ctx context.Context, t store.Tenant, j *river.Job[lane]) error {
	c, err := load(ctx, l.worker.Store, t, j.Args.Series)
	if err != nil {
		return err
	}
	for ends := time.Now().Add(stint); time.Now().Before(ends); {
		began := time.Now()
		held, err := c.take(ctx, false, nil)
		if err == nil {
			err = held.simulate(ctx, l.worker)
		}
		if err != nil {
			return err
		}
		if othersWait(ctx, j) {
			credit, err := c.rows().ChargeSeries(ctx, db.ChargeSeriesParams{Series: c.id, Seconds: time.Since(began).Seconds()})
			if err != nil || credit <= 0 {
				return err
			}
		}
	}
	return nil
}

// othersWait reports whether any job but this series' lanes is ready in their queue. If it cannot tell, one may be.
func othersWait(ctx context.Context, j *river.Job[lane]) bool {
	waiting, err := river.ClientFromContext[pgx.Tx](ctx).JobList(ctx, river.NewJobListParams().
		Queues(j.Queue).States(rivertype.JobStateAvailable).First(1).
		Where("scheduled_at <= now() AND args->>'series' IS DISTINCT FROM @series", river.NamedArgs{"series": j.Args.Series}))
	return err != nil || len(waiting.Jobs) > 0
}
