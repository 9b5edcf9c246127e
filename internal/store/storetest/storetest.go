package storetest

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
	"github.com/seatline/seatline/internal/store/embedded"
)

const template = "migrated"

var (
	server *embedded.Postgres

	start = sync.OnceValue(func() (err error) {
		if server, err = embedded.StartTemporary(context.Background()); err != nil {
			return err
		}
		return errors.Join(administer("CREATE DATABASE "+template), store.Migrate(context.Background(), urlOf(template)))
	})
)

// Main is a TestMain that waits for the server to stop. Without it, the server stops just after
// the test binary has ended. If the tests have passed, the checks then run.
func Main(m *testing.M, checks ...func() error) {
	code := m.Run()
	var err error
	if server != nil {
		err = server.Stop()
	}
	for _, check := range checks {
		if code == 0 {
			err = errors.Join(err, check())
		}
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		code = 1
	}
	os.Exit(code)
}

// New opens a migrated database with no rows, which lasts until the test ends.
func New(t testing.TB) *store.Store {
	t.Helper()
	return Open(t, URL(t))
}

// Open opens a pool on a database from URL, until the test ends.
func Open(t testing.TB, url string) *store.Store {
	t.Helper()
	st, err := store.Open(t.Context(), url)
	require.NoError(t, err)
	t.Cleanup(st.Close)
	return st
}

// URL makes a migrated database with no rows, and returns a superuser's address for it.
func URL(t testing.TB) string {
	t.Helper()
	return clone(t, template)
}

// UnmigratedURL is URL for a database with no schema.
func UnmigratedURL(t testing.TB) string {
	t.Helper()
	return clone(t, "template0")
}

// Studio adds a studio with no keys, and returns its test environment.
func Studio(t testing.TB, st *store.Store, slug string) store.Tenant {
	t.Helper()
	tenant := store.Tenant{Studio: store.NewID("st"), Env: store.Test}
	_, err := st.For(tenant).CreateStudio(t.Context(), db.CreateStudioParams{Slug: slug, Name: slug})
	require.NoError(t, err)
	return tenant
}

func clone(t testing.TB, from string) string {
	t.Helper()
	require.NoError(t, start(), "these tests need PostgreSQL")
	name := store.NewID("test")
	// Copying files is quicker than logging every page, on a server that does not sync.
	require.NoError(t, administer("CREATE DATABASE "+name+" TEMPLATE "+from+" STRATEGY FILE_COPY"))
	t.Cleanup(func() { require.NoError(t, administer("DROP DATABASE "+name+" WITH (FORCE)")) })
	return urlOf(name)
}

func administer(statement string) error {
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, server.URL())
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, statement)
	return err
}

func urlOf(database string) string {
	address, _ := url.Parse(server.URL())
	address.Path = "/" + database
	return address.String()
}
