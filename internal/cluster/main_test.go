package cluster_test

import (
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/service/servicetest"
)

func TestMain(m *testing.M) { servicetest.Main(m) }

// superuser sets up what would take real time to come about, such as a lapsed heartbeat.
type superuser struct {
	t    *testing.T
	conn *pgx.Conn
}

func asSuperuser(t *testing.T, s *servicetest.Service) superuser {
	conn, err := pgx.Connect(t.Context(), s.DatabaseURL)
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close(t.Context()) })
	return superuser{t, conn}
}

func (s superuser) exec(statement string, args ...any) {
	s.t.Helper()
	_, err := s.conn.Exec(s.t.Context(), statement, args...)
	require.NoError(s.t, err)
}

// lease returns the URL of a match's holder, if it has a heartbeat row, and the epoch.
func (s superuser) lease(match string) (url string, epoch int64) {
	s.t.Helper()
	const query = `SELECT coalesce(w.address, ''), l.epoch FROM match_leases l LEFT JOIN workers w ON w.id = l.holder WHERE l.match = $1`
	require.NoError(s.t, s.conn.QueryRow(s.t.Context(), query, match).Scan(&url, &epoch))
	return url, epoch
}
