package cluster_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

func TestTheSweepWakesNoMatchBeforeItsTime(t *testing.T) {
	u := newUnheld(t)
	rows := u.store.For(u.studio.Tenant)
	sweep := func() (listed int, err error) {
		orphans, err := u.store.Global().ListOrphans(t.Context(), db.ListOrphansParams{Lease: leaseSeconds, PageSize: 10})
		require.NoError(t, err)
		_, err = rows.ClaimLease(t.Context(), db.ClaimLeaseParams{Match: u.match, Worker: "a", Lease: leaseSeconds, Sweeping: true})
		return len(orphans), err
	}
	require.NoError(t, rows.SleepLease(t.Context(), db.SleepLeaseParams{Match: u.match, Seconds: 3600}))
	listed, err := sweep()
	assert.Zero(t, listed)
	assert.True(t, store.IsNotFound(err), "even if it had listed the match while it was awake")
	assert.EqualValues(t, 1, u.claim(u.studio.Tenant, "a"), "a call does")

	require.NoError(t, rows.SleepLease(t.Context(), db.SleepLeaseParams{Match: u.match}))
	listed, err = sweep()
	assert.Equal(t, 1, listed)
	assert.NoError(t, err)
}

func TestTheSweepReadsNoLeaseThatSleepsOn(t *testing.T) {
	u := newUnheld(t)
	u.worker("a", 0, 0)
	u.exec(`SET session_replication_role = replica`) // so that a lease needs no match
	add := func(prefix string, count int, holder, wakeAt string) {
		u.exec(`INSERT INTO match_leases (match, studio_id, env, holder, wake_at)
			SELECT $1::text || n, 's', 'test', `+holder+`, `+wakeAt+` FROM generate_series(1, $2::int) n`, prefix, count)
	}
	add("asleep", 100_000, "NULL", "now() + interval '1 day' + n * interval '1 s'")
	add("held", 50, "'a'", "NULL")
	queries := db.New(u.conn)
	sweep := func() (orphans []db.ListOrphansRow, read int) {
		const count = "SELECT seq_tup_read + idx_tup_fetch FROM pg_stat_xact_user_tables WHERE relname = 'match_leases'"
		var before int
		u.exec("BEGIN")
		defer u.exec("ROLLBACK")
		require.NoError(t, u.conn.QueryRow(t.Context(), count).Scan(&before))
		orphans, err := queries.ListOrphans(t.Context(), db.ListOrphansParams{Lease: leaseSeconds, PageSize: 100})
		require.NoError(t, err)
		held, err := queries.ListHeldLeases(t.Context(), "a")
		require.NoError(t, err)
		require.Len(t, held, 50)
		require.NoError(t, u.conn.QueryRow(t.Context(), count).Scan(&read))
		return orphans, read - before
	}
	inEachPlan := func(listed, mostRead int) {
		for _, plans := range []string{"force_custom_plan", "force_generic_plan"} {
			u.exec("SET plan_cache_mode = " + plans)
			orphans, read := sweep()
			require.Len(t, orphans, listed, plans)
			assert.Equal(t, u.match, orphans[0].Match, "the one that has no holder comes first")
			assert.Less(t, read, mostRead, plans)
		}
	}
	inEachPlan(1, 200)
	u.exec("ANALYZE match_leases")
	inEachPlan(1, 200)

	add("due", 20_000, "NULL", "now() - n * interval '1 s'")
	u.exec("ANALYZE match_leases")
	inEachPlan(101, 1200)
}
