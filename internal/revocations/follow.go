package revocations

import (
	"context"
	"log/slog"
	"time"

	"github.com/seatline/seatline/internal/ephemeral"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

const pollEvery = 250 * time.Millisecond

// Run follows the log until ctx ends.
func (f *Follower) Run(ctx context.Context, st *store.Store, wakeups *ephemeral.Backend, log *slog.Logger) {
	id := store.NewID("api")
	published, stop := wakeups.Watch(publishedTopic)
	defer stop()
	defer f.retire(ctx, st, id)
	for failing := false; ctx.Err() == nil; {
		err := f.poll(ctx, st, wakeups, id)
		if err != nil && !failing {
			log.Warn("the revocation log cannot be followed; credentials are read afresh until it can", "error", err)
		}
		failing = err != nil
		select {
		case <-ctx.Done():
		case <-published:
		case <-time.After(pollEvery):
		}
	}
}

func (f *Follower) poll(ctx context.Context, st *store.Store, wakeups *ephemeral.Backend, id string) error {
	// A poll that was abandoned could still land, and bring back a follower that has retired.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), trustFor)
	defer cancel()
	sentAt := time.Now()
	rows, err := st.Global().PollRevocations(ctx, id)
	if err != nil {
		return err
	}
	var ids, subjects []string
	for _, row := range rows {
		ids, subjects = append(ids, row.ID), append(subjects, row.Subjects...)
	}
	if f.apply(sentAt, subjects); len(ids) == 0 {
		return nil
	}
	if err := st.Global().ConfirmRevocations(ctx, db.ConfirmRevocationsParams{Follower: id, Revocations: ids}); err != nil {
		return err
	}
	for _, revocation := range ids {
		wakeups.Wake(ctx, confirmedTopic(revocation))
	}
	return nil
}

// retire spares others the wait for this api to lapse, which is all that a failure here costs.
func (f *Follower) retire(ctx context.Context, st *store.Store, id string) {
	f.distrust()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	_ = st.Global().RetireFollower(ctx, id)
}
