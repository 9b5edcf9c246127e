package store

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/seatline/seatline/internal/store/db"
)

// These hold unless the URL sets pool_max_conns or connect_timeout.
const (
	defaultConnections    = 16
	defaultConnectTimeout = 5 * time.Second
)

// The settings end with the transaction, so a pooled connection never keeps a tenant.
const setTenant = `SELECT set_config('seatline.studio', $1, true), set_config('seatline.env', $2, true)`

// Store is a pool of connections to a migrated database.
type Store struct{ pool *pgxpool.Pool }

// Open connects to a database that Migrate has prepared.
func Open(ctx context.Context, url string) (*Store, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		return nil, fmt.Errorf("read the database URL: %w", err)
	}
	if !strings.Contains(url, "pool_max_conns") {
		config.MaxConns = defaultConnections
	}
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = defaultConnectTimeout
	}
	config.AfterConnect = dropPrivileges
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, fmt.Errorf("open the database: %w", err)
	}
	if err := pool.Ping(ctx); err != nil {
		pool.Close()
		return nil, fmt.Errorf("open the database: %w", err)
	}
	return &Store{pool: pool}, nil
}

// dropPrivileges leaves the login's role, which may be a superuser that ignores row-level security.
func dropPrivileges(ctx context.Context, conn *pgx.Conn) error {
	if _, err := conn.Exec(ctx, "SET ROLE seatline_app"); err != nil {
		return fmt.Errorf("take the role seatline_app, which the migrations create: %w", err)
	}
	return nil
}

// Close waits for the connections in use, then closes them all.
func (s *Store) Close() { s.pool.Close() }

// Ping reports whether the database answers.
func (s *Store) Ping(ctx context.Context) error { return s.pool.Ping(ctx) }

// Tx runs fn in one transaction of a tenant, and commits it unless fn fails.
func (s *Store) Tx(ctx context.Context, t Tenant, fn func(*db.Queries) error) error {
	return s.tx(ctx, t, func(tx pgx.Tx) error { return fn(db.New(tx)) })
}

func (s *Store) tx(ctx context.Context, t Tenant, fn func(pgx.Tx) error) error {
	return blameInput(pgx.BeginFunc(ctx, s.pool, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, setTenant, t.Studio, t.Env); err != nil {
			return err
		}
		return fn(tx)
	}))
}

// For returns a tenant's queries. Each is a transaction of its own, in one round trip.
func (s *Store) For(t Tenant) *db.Queries { return db.New(scoped{s.pool, t}) }

// Global returns queries with no tenant, to which every tenant table looks empty.
func (s *Store) Global() *db.Queries { return s.For(Tenant{}) }
