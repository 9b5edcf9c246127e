package matchlog

import (
	"context"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

// Erase deletes the sealed parts of an owner's entries in all of a tenant's logs.
// Pending counts their matches that are not logged yet. Under the lock, each match is in one count or the other.
func (s *Service) Erase(ctx context.Context, t store.Tenant, owner string) (erased, pending int64, err error) {
	if owner == "" {
		return 0, 0, fault.New(fault.Invalid, "owner must be the studio's id for a player")
	}
	err = s.locked(ctx, t, func(q *db.Queries) (err error) {
		if erased, err = q.EraseSealedParts(ctx, owner); err != nil {
			return err
		}
		pending, err = q.CountUnloggedOfOwner(ctx, owner)
		return err
	})
	return erased, pending, err
}
