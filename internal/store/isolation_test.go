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

// breach says how a query fails to isolate, or nothing. An outsider must get the very answer that
// it would get if the hidden rows did not exist, errors included.
func (w *world) breach(query string, by outsider) string {
	w.reset(by.hidden)
	alone := w.call(by.via, by.tenant, query, by.hidden)
	w.reset(noRows)
	switch beside := w.call(by.via, by.tenant, query, by.hidden); {
	case beside.changed:
		return "changed the owner's rows"
	case beside.seen != alone.seen:
		return fmt.Sprintf("saw %s, and without the owner's rows %s", beside.seen, alone.seen)
	}
	return ""
}

// The walk finds its queries by reflection, so a new one is tested as soon as it is generated.
func TestEveryQueryAsTheWrongTenant(t *testing.T) {
	w := newWorld(t)
	for method := range reflect.TypeFor[*db.Queries]().Methods() {
		query := method.Name
		if unwalked[query] != "" {
			continue
		}
		w.reset(studioRows)
		empty := w.call(viaFor, owner, query, studioRows)
		w.reset(noRows)
		full := w.call(viaFor, owner, query, studioRows)
		assert.True(t, !full.failed && (full.changed || full.seen != empty.seen),
			"%s reaches none of its own tenant's rows (%s), so the walk proves nothing; "+
				"give it arguments in arguments_test.go, or a row in testdata/rows.sql", query, full.seen)

		for _, by := range outsiders {
			assert.Empty(t, w.breach(query, by), "%s, called by %s", query, by.name)
		}
	}
}

func TestTheWalkFindsBreachesWithTheGuardOff(t *testing.T) {
	w := newWorld(t)
	w.exec("ALTER TABLE studio_keys DISABLE ROW LEVEL SECURITY")
	for _, by := range outsiders {
		assert.Contains(t, w.breach("ListStudioKeys", by), "saw", by.name)
		assert.Contains(t, w.breach("RevokeStudioKey", by), "changed", by.name)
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
