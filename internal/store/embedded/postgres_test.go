package embedded

import (
	"context"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func run(t *testing.T, dir string) *Postgres {
	t.Helper()
	p, err := Start(t.Context(), dir)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, p.Stop()) })
	return p
}

// ask runs statements, and returns the first value of the last.
func ask(t *testing.T, address, sql string) string {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), address)
	require.NoError(t, err)
	defer conn.Close(t.Context())
	results, err := conn.PgConn().Exec(t.Context(), sql).ReadAll()
	require.NoError(t, err)
	return string(results[len(results)-1].Rows[0][0])
}

func listening(t *testing.T, address string) bool {
	parsed, err := url.Parse(address)
	require.NoError(t, err)
	conn, err := net.Dial("tcp", parsed.Host)
	if err == nil {
		_ = conn.Close()
	}
	return err == nil
}

func TestDataLastsUnderAPrivateFolder(t *testing.T) {
	parent := t.TempDir()
	require.NoError(t, os.Chmod(parent, 0o700))
	before, err := os.Stat(parent)
	require.NoError(t, err)
	dir := filepath.Join(parent, "my data")

	first := run(t, dir)
	assert.Equal(t, "127.0.0.1", ask(t, first.URL(), "CREATE TABLE kept AS SELECT 7; SHOW listen_addresses"))
	_, err = Start(t.Context(), dir)
	require.ErrorContains(t, err, "another process is using the database in "+dir)

	guess, err := url.Parse(first.URL())
	require.NoError(t, err)
	guess.User = url.UserPassword(superuser, "postgres")
	_, err = pgx.Connect(t.Context(), guess.String())
	require.ErrorContains(t, err, "password authentication failed")

	require.NoError(t, first.Stop())
	assert.False(t, listening(t, first.URL()))
	assert.Equal(t, "7", ask(t, run(t, dir).URL(), "TABLE kept"))
	after, err := os.Stat(parent)
	require.NoError(t, err)
	assert.Equal(t, before.Mode(), after.Mode())
}

func TestTheServerOutlivesItsStartContext(t *testing.T) {
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	ctx, cancel := context.WithCancel(t.Context())
	p, err := StartTemporary(ctx)
	cancel()
	require.NoError(t, err)
	assert.Equal(t, "1", ask(t, p.URL(), "SELECT 1"))

	require.NoError(t, p.Stop())
	left, err := os.ReadDir(temp)
	require.NoError(t, err)
	assert.Empty(t, left)
}

func TestAFailedStartSaysWhyAndFreesTheFolder(t *testing.T) {
	home := folder(t.TempDir())
	// What an interrupted first start leaves.
	require.NoError(t, os.MkdirAll(filepath.Join(home.data()+".new", "base"), 0o700))
	require.NoError(t, run(t, string(home)).Stop())

	for _, damage := range []struct{ file, text, want string }{
		{filepath.Join(home.data(), "postgresql.auto.conf"), "no_such_setting = 1", "no_such_setting"},
		{home.passwordFile(), "wrong", "does not hold this database's password"},
		{filepath.Join(home.data(), "PG_VERSION"), "9", "PostgreSQL 9 is not installed"},
	} {
		intact, err := os.ReadFile(damage.file)
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(damage.file, []byte(damage.text), 0o600))
		_, err = Start(t.Context(), string(home))
		require.ErrorContains(t, err, damage.want)
		require.NoError(t, os.WriteFile(damage.file, intact, 0o600))
	}
	assert.Equal(t, "1", ask(t, run(t, string(home)).URL(), "SELECT 1"))
}
