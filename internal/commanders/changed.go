package commanders

import (
	"context"

	"github.com/seatline/seatline/internal/store"
)

// Changed follows every stored change to a commander's credentials, roles, settings or seats.
func (s *Service) Changed(ctx context.Context, t store.Tenant, commanders ...string) error {
	for _, id := range commanders {
		s.Wakeups.Wake(ctx, Topic(t, id))
	}
	return nil
}
