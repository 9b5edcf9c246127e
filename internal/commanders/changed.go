package commanders

import (
	"context"

	"github.com/seatline/seatline/internal/revocations"
	"github.com/seatline/seatline/internal/store"
)

// Changed follows every stored change to a commander's credentials, roles, settings or seats. It wakes the
// commander's open waits, and returns once no api would serve a new call from what it knew before.
// Call it outside any transaction.
func (s *Service) Changed(ctx context.Context, t store.Tenant, commanders ...string) error {
	topics := make([]string, len(commanders))
	for i, id := range commanders {
		topics[i] = Topic(t, id)
	}
	// The waits go last, so that the call which an agent makes on hearing of a change sees it too.
	revocations.Publish(ctx, s.Store, s.Wakeups, s.Log, topics...)
	for _, topic := range topics {
		s.Wakeups.Wake(ctx, topic)
	}
	return nil
}
