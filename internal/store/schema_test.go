package store_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	// These have no row-level security: workers serve every tenant, and a URL names a studio by its slug.
	globalTables = []string{"workers", "match_leases", "studio_slugs"}
	// Both environments of a studio see these.
	studioTables = []string{"studios", "games", "manifest_versions", "modules"}
)

func (w *world) tenantTables() []string {
	return slices.DeleteFunc(slices.Clone(w.tables), func(table string) bool { return slices.Contains(globalTables, table) })
}

func TestEveryTenantTableIsUnderForcedRowSecurity(t *testing.T) {
	w := newWorld(t)
	require.Subset(t, w.tables, slices.Concat(globalTables, studioTables))
	forced := w.texts("SELECT relname FROM pg_class WHERE relrowsecurity AND relforcerowsecurity")
	for _, table := range w.tenantTables() {
		assert.Contains(t, forced, table, "the migration that makes it must CALL isolate")
		want := "((studio_id = current_studio()) AND (env = current_env()))"
		if table == "studios" {
			want = "(id = current_studio())"
		} else if slices.Contains(studioTables, table) {
			want = "(studio_id = current_studio())"
		}
		// A second policy would widen the first.
		assert.Equal(t, []string{want}, w.texts("SELECT qual || coalesce(with_check, '') FROM pg_policies WHERE tablename = $1", table), table)
	}
	assert.Empty(t, w.texts("SELECT relname FROM pg_class WHERE relnamespace = 'public'::regnamespace AND relkind IN ('v', 'm')"),
		"a view reads as its owner, past row-level security")
	assert.Empty(t, w.texts("SELECT proname FROM pg_proc WHERE pronamespace = 'public'::regnamespace AND prosecdef"),
		"a SECURITY DEFINER function does too")
}

// Foreign keys and unique indexes are checked past row-level security. Without the tenant in them,
// one tenant could point at another's row, or learn of it from a conflict.
func TestEveryKeyIncludesTheTenant(t *testing.T) {
	w := newWorld(t)
	for _, table := range w.tables {
		for _, key := range w.texts("SELECT pg_get_constraintdef(oid) FROM pg_constraint WHERE contype = 'f' AND conrelid = $1::text::regclass", table) {
			assert.Regexp(t, `^FOREIGN KEY (\(studio_id\) REFERENCES studios\(id\)`+
				`|\(studio_id, .* REFERENCES (games|manifest_versions|operators)\(studio_id, `+
				`|\(studio_id, env\b.* REFERENCES \w+\(studio_id, env\b)`, key, table)
		}
	}
	for _, table := range w.tenantTables() {
		columns := "studio_id, env"
		if table == "studios" {
			continue // its slug is in URLs, so it is unique among all studios
		} else if slices.Contains(studioTables, table) {
			columns = "studio_id"
		}
		for _, index := range w.texts("SELECT pg_get_indexdef(indexrelid) FROM pg_index WHERE indisunique AND indrelid = $1::text::regclass", table) {
			assert.Contains(t, index, columns)
		}
	}
}

func TestTheServiceCannotRewriteVersionsOrAttestations(t *testing.T) {
	w := newWorld(t)
	for _, table := range []string{"manifest_versions", "modules", "attestations"} {
		assert.Equal(t, []string{"false"},
			w.texts("SELECT has_table_privilege('seatline_app', $1::text, 'UPDATE, DELETE, TRUNCATE')::text", table), table)
	}
}
