package traces_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
	"github.com/seatline/seatline/internal/store/storetest"
	"github.com/seatline/seatline/internal/tenants"
	"github.com/seatline/seatline/internal/traces"
)

func TestMain(m *testing.M) { storetest.Main(m) }

// rig is a tenant that has Tally, and no worker.
type rig struct {
	*traces.Service
	t      *testing.T
	tenant store.Tenant
	url    string
}

func newRig(t *testing.T) rig {
	url := storetest.URL(t)
	st := storetest.Open(t, url)
	r := rig{&traces.Service{Store: st}, t, storetest.Studio(t, st, "acme"), url}
	_, err := tenants.New(st).Register(t.Context(), r.tenant, []byte(servicetest.Manifest()))
	require.NoError(t, err)
	return r
}

func (r rig) match() string {
	id := store.NewID("m")
	require.NoError(r.t, r.Store.For(r.tenant).CreateMatch(r.t.Context(), db.CreateMatchParams{
		Match: id, Game: servicetest.GameID, Version: "1", Clock: "realtime", Shape: []byte("{}"),
	}))
	return id
}

func (r rig) save(match string, trace matches.Trace) {
	trace.Game = servicetest.GameID
	require.NoError(r.t, r.Store.Tx(r.t.Context(), r.tenant, func(q *db.Queries) error { return traces.Save(r.t.Context(), q, match, trace) }))
}

func (r rig) chunk(match string, first int64, entries string) {
	require.NoError(r.t, r.Store.For(r.tenant).SaveRecordChunk(r.t.Context(), db.SaveRecordChunkParams{Match: match, First: first, Entries: entries}))
}

func (r rig) read(reader traces.Reader, q traces.Query) traces.Page {
	page, err := reader.Read(r.t.Context(), q)
	require.NoError(r.t, err)
	return page
}
