package bench

import (
	"github.com/seatline/seatline/internal/bench/results"
	"github.com/seatline/seatline/internal/bench/series"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/web/console"
)

const shownFailures = 20

// report is what a page shows of a series that has ended.
type report struct {
	results.Summary
	files   []string
	replays bool
	// failures are the first of the attempts that failed.
	failures []series.Attempt
	failed   int
}

type reportKey struct {
	tenant store.Tenant
	id     string
}

// alone waits for its turn to do heavy work. A studio has one place in the queue.
func (s *section) alone(v *console.Visit, work func() error) error {
	done, err := s.turns.Take(v.Context(), v.Tenant.Studio, 1)
	if err != nil {
		return err
	}
	defer done()
	if err := s.computing.Acquire(v.Context(), 1); err != nil {
		return err
	}
	defer s.computing.Release(1)
	return work()
}

// report is for an id that the caller has found to be of the visit's game.
func (s *section) report(v *console.Visit, id string, compute func() (*report, error)) (r *report, err error) {
	key := reportKey{v.Tenant, id}
	if r, kept := s.reports.Get(key); kept {
		return r, nil
	}
	err = s.alone(v, func() (err error) {
		if r, _ = s.reports.Get(key); r != nil {
			return nil
		}
		if r, err = compute(); err == nil {
			s.reports.Add(key, r)
		}
		return err
	})
	return r, err
}

func newReport(computed *results.Results) (*report, error) {
	r := &report{Summary: computed.Summary}
	files, err := computed.Files()
	for _, file := range files {
		r.files = append(r.files, file.Name)
	}
	return r, err
}

func reportOf(facts series.Facts) (*report, error) {
	computed, err := results.Compute(facts)
	if err != nil {
		return nil, err
	}
	r, err := newReport(computed)
	r.files = append(r.files, results.TimingsFile)
	for _, trial := range facts.Trials {
		r.replays = r.replays || trial.Replay != ""
	}
	for _, attempt := range facts.Attempts {
		if attempt.Failure == "" {
			continue
		}
		if r.failed++; r.failed <= shownFailures {
			r.failures = append(r.failures, attempt)
		}
	}
	return r, err
}
