package store_test

import (
	"errors"
	"net/url"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
	"github.com/seatline/seatline/internal/store/storetest"
)

func TestMain(m *testing.M) { storetest.Main(m) }

func TestMigrateFromSeveralProcessesAtOnce(t *testing.T) {
	url := storetest.UnmigratedURL(t) + "&pool_max_conns=2"
	var all errgroup.Group
	for range 4 {
		all.Go(func() error { return store.Migrate(t.Context(), url) })
	}
	require.NoError(t, all.Wait())
	storetest.Studio(t, storetest.Open(t, url), "acme")
}

func TestAConnectionKeepsNoTenant(t *testing.T) {
	st := storetest.Open(t, storetest.URL(t)+"&pool_max_conns=1")
	acme, bolt := storetest.Studio(t, st, "acme"), storetest.Studio(t, st, "bolt")
	for slug, tenant := range map[string]store.Tenant{"acme": acme, "bolt": bolt} {
		studio, err := st.For(tenant).GetStudio(t.Context())
		require.NoError(t, err)
		assert.Equal(t, slug, studio.Slug)
		_, err = st.Global().GetStudio(t.Context())
		assert.True(t, store.IsNotFound(err), "got %v", err)
	}
}

func TestTxCommitsOnlyOnSuccess(t *testing.T) {
	st := storetest.New(t)
	tenant := store.Tenant{Studio: store.NewID("st"), Env: store.Test}
	for _, result := range []error{errors.New("changed my mind"), nil} {
		err := st.Tx(t.Context(), tenant, func(q *db.Queries) error {
			_, err := q.CreateStudio(t.Context(), db.CreateStudioParams{Slug: "acme"})
			require.NoError(t, err)
			return result
		})
		require.Equal(t, result, err)
		_, err = st.For(tenant).GetStudio(t.Context())
		assert.Equal(t, result != nil, store.IsNotFound(err))
	}
}

func TestIsUniqueNamesTheConstraint(t *testing.T) {
	st := storetest.New(t)
	storetest.Studio(t, st, "acme")
	other := store.Tenant{Studio: store.NewID("st"), Env: store.Test}
	_, err := st.For(other).CreateStudio(t.Context(), db.CreateStudioParams{Slug: "acme"})
	assert.True(t, store.IsUnique(err, "studios_slug_key"))
	assert.False(t, store.IsUnique(err, "studios_pkey"))
}

func TestTextThatPostgreSQLRefusesIsTheCallersFault(t *testing.T) {
	// With one connection, a failure that leaked it would hang the next call.
	st := storetest.Open(t, storetest.URL(t)+"&pool_max_conns=1")
	tenant, ctx := storetest.Studio(t, st, "acme"), t.Context()
	calls := map[string]func(q *db.Queries, text string) error{
		"exec": func(q *db.Queries, text string) error { return q.EnsureGame(ctx, text) },
		"one": func(q *db.Queries, text string) error {
			_, err := q.GetRelease(ctx, text)
			return err
		},
		"many": func(q *db.Queries, text string) error {
			_, err := q.TopPromotions(ctx, text)
			return err
		},
	}
	for name, call := range calls {
		for _, text := range []string{"a\x00b", "a\xffb"} {
			assert.True(t, fault.Is(call(st.For(tenant), text), fault.Invalid), "%s %q", name, text)
			err := st.Tx(ctx, tenant, func(q *db.Queries) error { return call(q, text) })
			assert.True(t, fault.Is(err, fault.Invalid), "%s %q in a transaction", name, text)
		}
	}

	var long strings.Builder
	for range 400 {
		long.WriteString(store.NewID("g"))
	}
	assert.True(t, fault.Is(st.For(tenant).EnsureGame(ctx, long.String()), fault.Invalid))
}

func TestNewID(t *testing.T) {
	seen := map[string]bool{}
	last := ""
	for range 1000 {
		id := store.NewID("m")
		require.Regexp(t, `^m_[0-9a-v]{26}$`, id)
		require.False(t, seen[id])
		seen[id] = true
		// The first eleven characters are the clock.
		require.GreaterOrEqual(t, id[:13], last)
		last = id[:13]
	}
}

func TestALoginThatIsNoSuperuser(t *testing.T) {
	address, err := url.Parse(storetest.UnmigratedURL(t))
	require.NoError(t, err)
	admin, err := pgx.Connect(t.Context(), address.String())
	require.NoError(t, err)
	defer admin.Close(t.Context())
	login := store.NewID("operator")
	for _, statement := range []string{
		"CREATE ROLE " + login + " LOGIN PASSWORD 'secret'",
		"GRANT seatline_app TO " + login,
		"ALTER DATABASE " + address.Path[1:] + " OWNER TO " + login,
	} {
		_, err = admin.Exec(t.Context(), statement)
		require.NoError(t, err)
	}

	address.User = url.UserPassword(login, "secret")
	require.NoError(t, store.Migrate(t.Context(), address.String()))
	st := storetest.Open(t, address.String())
	storetest.Studio(t, st, "acme")
	_, err = st.Global().GetStudio(t.Context())
	assert.True(t, store.IsNotFound(err))
}
