package practice

import (
	"context"
	"math/rand/v2"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

// spendAllowance holds a benchmark's author to its budget and its practice seeds, within the transaction
// that starts a run. Every other seed gets the same refusal, so none says which are held out.
func spendAllowance(ctx context.Context, q *db.Queries, commander string, spec *Spec) error {
	a, err := q.SpendPracticeAllowance(ctx, db.SpendPracticeAllowanceParams{Commander: commander, Ticks: spec.Ticks})
	switch {
	case store.IsNotFound(err):
		return nil
	case err != nil:
		return err
	case a.MaxRuns > 0 && a.Runs > a.MaxRuns:
		return fault.New(fault.QuotaExceeded, "this benchmark allows %d practice run(s), and you have used them", a.MaxRuns)
	case a.MaxTicks > 0 && a.Ticks > a.MaxTicks:
		return fault.New(fault.QuotaExceeded, "this benchmark allows %d ticks of practice, and %d are left", a.MaxTicks, a.MaxTicks-a.Ticks+spec.Ticks)
	case spec.AnySeed:
		spec.Seed = a.SeedFrom + rand.Int64N(a.SeedCount)
	case spec.Seed < a.SeedFrom || spec.Seed-a.SeedFrom >= a.SeedCount:
		return fault.New(fault.Invalid, "in this benchmark, seed must be %d to %d", a.SeedFrom, a.SeedFrom+a.SeedCount-1)
	}
	return nil
}
