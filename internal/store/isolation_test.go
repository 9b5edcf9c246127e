package store_test

import (
	"fmt"
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

// outsider is a caller, and the owner's rows that it must neither see nor change.
type outsider struct {
	name   string
	tenant store.Tenant
	hidden string
	via    route
}

var outsiders = []outsider{
	{"another studio", store.Tenant{Studio: "stranger", Env: store.Test}, studioRows, viaFor},
	{"the other environment", store.Tenant{Studio: owner.Studio, Env: store.Live}, testModeRows, viaFor},
	{"another studio's transaction", store.Tenant{Studio: "stranger", Env: store.Test}, studioRows, viaTx},
	{"no tenant", store.Tenant{}, studioRows, viaFor},
}

// breaches says how each query that fails to isolate does so. An outsider must get the very answer that
// it would get if the hidden rows did not exist, errors included.
func (w *world) breaches(by outsider, queries ...string) map[string]string {
	alone, found := w.walk(queries, by.hidden, by.via, by.tenant, by.hidden), map[string]string{}
	for query, beside := range w.walk(queries, noRows, by.via, by.tenant, by.hidden) {
		if beside.changed {
			found[query] = "changed the owner's rows"
		} else if beside.seen != alone[query].seen {
			found[query] = fmt.Sprintf("saw %s, and without the owner's rows %s", beside.seen, alone[query].seen)
		}
	}
	return found
}

// The walk finds its queries by reflection, so a new one is tested as soon as it is generated.
func TestEveryQueryAsTheWrongTenant(t *testing.T) {
	w := newWorld(t)
	var queries []string
	for method := range reflect.TypeFor[*db.Queries]().Methods() {
		if unwalked[method.Name] == "" {
			queries = append(queries, method.Name)
		}
	}
	empty := w.walk(queries, studioRows, viaFor, owner, studioRows)
	for query, full := range w.walk(queries, noRows, viaFor, owner, studioRows) {
		assert.True(t, !full.failed && (full.changed || full.seen != empty[query].seen),
			"%s reaches none of its own tenant's rows (%s), so the walk proves nothing; "+
				"give it arguments in arguments_test.go, or a row in testdata/rows.sql", query, full.seen)
	}
	for _, by := range outsiders {
		assert.Empty(t, w.breaches(by, queries...), "called by %s", by.name)
	}
}

func TestTheWalkFindsBreachesWithTheGuardOff(t *testing.T) {
	w := newWorld(t)
	w.exec("ALTER TABLE studio_keys DISABLE ROW LEVEL SECURITY")
	for _, by := range outsiders {
		found := w.breaches(by, "RevokeStudioKey", "ListStudioKeys")
		assert.Contains(t, found["ListStudioKeys"], "saw", by.name)
		assert.Contains(t, found["RevokeStudioKey"], "changed", by.name)
	}
}

func TestTheWalkHasARowInEveryTableAndNamesOnlyRealQueries(t *testing.T) {
	w := newWorld(t)
	w.reset(noRows)
	for _, table := range w.tables {
		assert.NotEmpty(t, w.texts("SELECT t::text FROM "+table+" t"), "add a row of %s to testdata/rows.sql", table)
	}
	exists := func(query string) {
		_, ok := reflect.TypeFor[*db.Queries]().MethodByName(query)
		assert.True(t, ok, "arguments_test.go names %s, which is not a query", query)
	}
	for query := range byQuery {
		exists(query)
	}
	for query := range unwalked {
		exists(query)
	}
}

// No query names a tenant. This is what would happen to one that did.
func TestNoTenantWritesAnothersRow(t *testing.T) {
	w := newWorld(t)
	w.reset(noRows)
	for _, table := range w.tenantTables() {
		row := w.texts("SELECT t::text FROM " + table + " t WHERE " + studioRows)[0]
		w.exec("BEGIN; SET LOCAL ROLE seatline_app; SET LOCAL seatline.studio = 'stranger'; SET LOCAL seatline.env = 'test'")
		_, err := w.admin.Exec(t.Context(), fmt.Sprintf("INSERT INTO %[1]s SELECT ($1::text::%[1]s).*", table), row)
		require.ErrorContains(t, err, "row-level security", table)
		w.exec("ROLLBACK")
	}
}
