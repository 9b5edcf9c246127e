package bench

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"io"

	"github.com/go-json-experiment/json"

	"github.com/seatline/seatline/internal/bench/results"
	"github.com/seatline/seatline/internal/bench/series"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

// Facts returns all that a series has recorded so far.
func (s *Service) Facts(ctx context.Context, t store.Tenant, id string) (f series.Facts, err error) {
	row, err := s.Store.For(t).GetSeries(ctx, id)
	if err != nil {
		return f, notFound(err)
	}
	c, err := load(ctx, s.Store, t, id)
	if err != nil {
		return f, err
	}
	f = series.Facts{ID: id, State: row.State, Frozen: c.Frozen, Created: row.CreatedAt, Ended: store.Value(row.EndedAt)}
	var trials, attempts, authorings error
	f.Trials, trials = decodeAll[series.Trial](c.rows().ListTrials(ctx, id))
	f.Attempts, attempts = decodeAll[series.Attempt](c.rows().ListSeriesAttempts(ctx, id))
	f.Authorings, authorings = c.authorings(ctx)
	return f, cmp.Or(trials, attempts, authorings)
}

func decodeAll[T any](rows [][]byte, err error) ([]T, error) {
	all := make([]T, len(rows))
	for i := 0; i < len(rows) && err == nil; i++ {
		err = json.Unmarshal(rows[i], &all[i])
	}
	return all, err
}

func (c *contest) authorings(ctx context.Context) (all []series.Authoring, err error) {
	tasks, err := c.rows().ListTrialTasks(ctx, db.ListTrialTasksParams{Series: c.id})
	if err != nil {
		return nil, err
	}
	policies, err := c.rows().ListAuthoredPolicies(ctx, c.id)
	for _, e := range c.Entrants {
		for run := 1; run <= c.AuthoringRuns(e); run++ {
			a := authoring(tasks, e.Name, run)
			a.Policies = map[string]string{}
			for _, p := range policies {
				if p.Entrant == e.Name && int(p.Run) == run {
					a.Policies[p.Role] = p.Digest
				}
			}
			all = append(all, a)
		}
	}
	return all, err
}

// Export hands over each file of a series that has ended. It holds one replay at a time.
func (s *Service) Export(ctx context.Context, t store.Tenant, id string, replays bool, file func(name string, data io.Reader) error) error {
	facts, err := s.Facts(ctx, t, id)
	if err != nil {
		return err
	}
	if facts.State == series.Running {
		return fault.New(fault.Conflict, "the series is still running; wait for it, or abort it")
	}
	files, err := results.Files(facts)
	for i := 0; i < len(files) && err == nil; i++ {
		err = file(files[i].Name, bytes.NewReader(files[i].Data))
	}
	for _, trial := range facts.Trials {
		if err == nil && replays && trial.Replay != "" {
			var data io.Reader
			if data, err = s.Replay(ctx, t, id, trial.Number); err == nil {
				err = file(trial.Replay, data)
			}
		}
	}
	return err
}

// Replay returns one trial's replay file.
func (s *Service) Replay(ctx context.Context, t store.Tenant, id string, number int) (io.Reader, error) {
	packed, err := s.Store.For(t).GetTrialReplay(ctx, db.GetTrialReplayParams{Series: id, Number: int32(number)})
	if store.IsNotFound(err) || err == nil && len(packed) == 0 {
		return nil, fault.New(fault.NotFound, "that series has no replay of that trial")
	} else if err != nil {
		return nil, err
	}
	return gzip.NewReader(bytes.NewReader(packed))
}
