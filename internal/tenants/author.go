package tenants

import (
	"context"

	"github.com/seatline/seatline/internal/store/db"
)

// Author is the studio key or the operator that promoted, rolled back or attested, with the name that it had then.
type Author struct{ ID, Name string }

func (p Principal) author(ctx context.Context, q *db.Queries) (Author, error) {
	if p.KeyID == "" {
		return p.Operator, nil
	}
	key, err := q.GetStudioKey(ctx, p.KeyID)
	return Author{ID: key.ID, Name: key.Name}, err
}
