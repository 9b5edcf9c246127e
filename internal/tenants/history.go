package tenants

import (
	"context"
	"math"
	"strconv"
	"time"

	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

// Promotion is one entry in an environment's history of a game.
type Promotion struct {
	// Number counts a game's promotions from 1.
	Number     int
	Version    string
	By         Author
	PromotedAt time.Time
	// These are zero unless the promotion was rolled back.
	RolledBackBy Author
	RolledBackAt *time.Time
}

// Promotions returns an environment's promotions of one version, or of all if it is empty, newest first. The cursor is the Number.
func (s *Service) Promotions(ctx context.Context, t store.Tenant, game, version string, page Page) ([]Promotion, error) {
	below, err := strconv.ParseInt(page.After, 10, 32)
	if err != nil {
		below = math.MaxInt32
	}
	rows, err := s.store.For(t).ListPromotions(ctx, db.ListPromotionsParams{Game: game, Version: version, Below: int32(below), PageSize: page.Size})
	return convert(rows, func(row db.Promotion) Promotion {
		return Promotion{
			Number: int(row.Number), Version: row.Version, By: Author{row.Author, row.AuthorName}, PromotedAt: row.PromotedAt,
			RolledBackBy: Author{row.RolledBackBy, row.RolledBackByName}, RolledBackAt: row.RolledBackAt,
		}
	}), err
}
