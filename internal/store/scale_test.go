package store_test

import (
	"reflect"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

// crowd copies each of the owner's rows a thousand times, for other commanders and matches that sort first.
const crowd = `DO $$ DECLARE name text; BEGIN
	FOREACH name IN ARRAY '{commanders,commander_tokens,ready_marks,policies,pool_entries,practice_runs,matches,seats,record_chunks,
		connections,access_tokens,reservations,approvals,usage_reports,sights,checkpoints,episodes,policy_memories,spectator_grants,view_chunks}'::text[] LOOP
		EXECUTE format($q$INSERT INTO %1$I SELECT copy.* FROM %1$I t, generate_series(1, 1000) n, json_populate_record(t, json_build_object(
			'id', n || (to_json(t)->>'id'), 'match', n || (to_json(t)->>'match'), 'commander', n || 'x', 'owner', n,
			'connection', n || 'x', 'digest', n::text, 'human_digest', n || (to_json(t)->>'match'), 'token_digest', n || (to_json(t)->>'match'))) copy$q$, name);
	END LOOP;
END $$`

// These have two indexes that look alike until autovacuum first analyzes a new database.
var needStatistics = []string{"ListOwnerCommanders", "LockOwnerCommanders", "ListOwnerPoolEntries"}

// Row-level security puts the tenant in every query, which can lead the planner to read all of its rows.
func TestNoQueryReadsAllOfALargeTenant(t *testing.T) {
	w := newWorld(t)
	w.reset(noRows)
	w.exec(crowd)
	var read int
	counting := func(w *world, as store.Tenant, fn func(*db.Queries) error) error {
		const count = "SELECT sum(seq_tup_read + coalesce(idx_tup_fetch, 0)) FROM pg_stat_xact_user_tables"
		var before int
		w.exec("BEGIN; SET LOCAL ROLE seatline_app; SET LOCAL seatline.studio = '" + as.Studio + "'; SET LOCAL seatline.env = '" + as.Env + "'")
		defer w.exec("ROLLBACK")
		require.NoError(t, w.admin.QueryRow(t.Context(), count).Scan(&before))
		require.NoError(t, fn(db.New(w.admin)))
		require.NoError(t, w.admin.QueryRow(t.Context(), count).Scan(&read))
		read -= before
		return nil
	}
	for _, analyzed := range []bool{false, true} {
		for _, plans := range []string{"force_custom_plan", "force_generic_plan"} {
			w.exec("SET plan_cache_mode = " + plans)
			for method := range reflect.TypeFor[*db.Queries]().Methods() {
				if query := method.Name; unwalked[query] == "" && (analyzed || !slices.Contains(needStatistics, query)) {
					w.call(counting, owner, query)
					assert.Less(t, read, 100, "%s, with %s; analyzed: %v", query, plans, analyzed)
				}
			}
		}
		w.exec("ANALYZE")
	}
}
