package commanders

import (
	"cmp"
	"context"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

// Retire takes a commander that has no seat out of its roster and the pool, with all of its credentials.
// Its row stays, since old matches name it.
func (s *Service) Retire(ctx context.Context, t store.Tenant, id string) error {
	return s.change(ctx, t, id, func(q *db.Queries, c locked) error {
		if c.match != nil {
			return fault.New(fault.Conflict, "the commander sits in a match; withdraw it first")
		}
		entries, err := q.ListOwnerPoolEntries(ctx, []string{id})
		for i := 0; i < len(entries) && err == nil; i++ {
			_, err = q.SetPoolEntryState(ctx, db.SetPoolEntryStateParams{Entry: entries[i].ID, EntryState: PoolUnpublished})
		}
		return cmp.Or(err, revokeAll(ctx, q, id), q.Release(ctx, db.ReleaseParams{Commander: id}), q.RetireCommander(ctx, id))
	})
}
