package revocations

import (
	"context"
	"log/slog"
	"time"

	"github.com/seatline/seatline/internal/ephemeral"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

const (
	publishedTopic = "revocations"
	// checkEvery covers for a confirmation whose wake-up is lost.
	checkEvery = 50 * time.Millisecond
)

func confirmedTopic(id string) string { return publishedTopic + "/" + id }

// Publish follows a committed change, and returns once no api trusts what it read of these subjects before.
// It goes on if ctx ends, since the change has happened, and takes 5 s at most.
func Publish(ctx context.Context, st *store.Store, wakeups *ephemeral.Backend, log *slog.Logger, subjects ...string) {
	if len(subjects) == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), maxAge)
	defer cancel()
	id := store.NewID("rev")
	confirmed, stop := wakeups.Watch(confirmedTopic(id))
	defer stop()
	followers, err := st.Global().PublishRevocation(ctx, db.PublishRevocationParams{Revocation: id, Subjects: subjects, Lease: lease.Seconds()})
	if err != nil {
		log.Warn("a change could not be published; waiting until every cache has expired", "error", err)
		<-ctx.Done()
		return
	}
	wakeups.Wake(ctx, publishedTopic)

	// After a lease, every api has either polled since the row was written or stopped trusting.
	ctx, cancel = context.WithTimeout(ctx, lease)
	defer cancel()
	for pending := followers > 0; pending; {
		select {
		case <-ctx.Done():
			return
		case <-confirmed:
		case <-time.After(checkEvery):
		}
		pending, err = st.Global().IsRevocationPending(ctx, db.IsRevocationPendingParams{Revocation: id, Lease: lease.Seconds()})
		pending = pending || err != nil
	}
}
