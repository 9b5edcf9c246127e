package revocations

import (
	"context"
	"log/slog"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/seatline/seatline/internal/ephemeral"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/storetest"
)

func TestMain(m *testing.M) { storetest.Main(m, func() error { return goleak.Find() }) }

var quiet = slog.New(slog.DiscardHandler)

type rig struct {
	t       *testing.T
	store   *store.Store
	admin   *pgx.Conn
	wakeups *ephemeral.Backend
}

func newRig(t *testing.T) *rig {
	t.Parallel()
	url := storetest.URL(t)
	admin, err := pgx.Connect(t.Context(), url)
	require.NoError(t, err)
	t.Cleanup(func() { _ = admin.Close(context.Background()) })
	return &rig{t, storetest.Open(t, url), admin, backend(t)}
}

func backend(t *testing.T) *ephemeral.Backend {
	b, err := ephemeral.Open(t.Context(), "", quiet)
	require.NoError(t, err)
	return b
}

func (r *rig) exec(sql string) {
	_, err := r.admin.Exec(r.t.Context(), sql)
	require.NoError(r.t, err)
}

func (r *rig) follow(wakeups *ephemeral.Backend) (f *Follower, stop func()) {
	f = &Follower{}
	ctx, cancel := context.WithCancel(r.t.Context())
	var running sync.WaitGroup
	running.Go(func() { f.Run(ctx, r.store, wakeups, quiet) })
	r.t.Cleanup(running.Wait)
	return f, func() { cancel(); running.Wait() }
}

// read returns the time of a read that every follower trusts.
func (r *rig) read(subject string, followers ...*Follower) (readAt time.Time) {
	for trusted := 0; trusted < len(followers); {
		require.Less(r.t, time.Since(began), 3*time.Minute, "a follower never came to trust a read")
		time.Sleep(time.Millisecond)
		readAt, trusted = time.Now(), 0
		for _, f := range followers {
			if f.Holds(subject, readAt) {
				trusted++
			}
		}
	}
	return readAt
}

var began = time.Now()

func (r *rig) publish(subject string) { Publish(r.t.Context(), r.store, r.wakeups, quiet, subject) }

func TestNoFollowerTrustsAReadAfterItsChangeIsPublished(t *testing.T) {
	r := newRig(t)
	near, _ := r.follow(r.wakeups)
	cutOff, _ := r.follow(backend(t))
	var all sync.WaitGroup
	for i := range 8 {
		all.Go(func() {
			subject := strconv.Itoa(i)
			for range 4 {
				readAt := r.read(subject, near, cutOff)
				r.publish(subject)
				assert.False(t, near.Holds(subject, readAt))
				assert.False(t, cutOff.Holds(subject, readAt))
			}
		})
	}
	all.Wait()
}

func TestAnEntryThatCommitsLateIsNotSkipped(t *testing.T) {
	r := newRig(t)
	f, _ := r.follow(r.wakeups)
	r.read("late", f)
	r.exec("BEGIN; INSERT INTO revocations (follower, id, subjects) SELECT id, 'first', '{late}' FROM revocation_followers")
	r.publish("early")
	readAt := r.read("late", f)
	r.exec("COMMIT")
	r.publish("next")
	assert.False(t, f.Holds("late", readAt))
}

func TestAFollowerThatCannotPollIsOutlasted(t *testing.T) {
	r := newRig(t)
	f, _ := r.follow(r.wakeups)
	r.read("ada", f)
	r.exec("BEGIN; SELECT FROM revocation_followers FOR UPDATE")
	readAt := time.Now()
	r.publish("ada")
	assert.False(t, f.Holds("ada", readAt))
	r.exec("ROLLBACK")
	r.read("ada", f)
	assert.False(t, f.Holds("ada", readAt), "and not once it is back")
}

func TestAChangeThatCannotBeLoggedOutlastsEveryCache(t *testing.T) {
	r := newRig(t)
	f, _ := r.follow(r.wakeups)
	r.exec("REVOKE INSERT ON revocations FROM seatline_app")
	readAt := r.read("ada", f)
	r.publish("ada")
	assert.False(t, f.Holds("ada", readAt))
}

func TestAFollowerThatStopsLeavesNothingToWaitFor(t *testing.T) {
	r := newRig(t)
	f, stop := r.follow(r.wakeups)
	readAt := r.read("ada", f)
	stop()
	assert.False(t, f.Holds("ada", readAt))
	var left int
	require.NoError(t, r.admin.QueryRow(t.Context(), "SELECT count(*) FROM revocation_followers").Scan(&left))
	assert.Zero(t, left)
}
