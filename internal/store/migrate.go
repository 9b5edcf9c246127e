package store

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"

	"github.com/seatline/seatline/migrations"
)

// Migrate brings the schema up to date. Processes that call it at once take turns.
func Migrate(ctx context.Context, url string) error {
	// The pool's parser, because the URL may carry pool settings that the server would refuse.
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		return fmt.Errorf("read the database URL: %w", err)
	}
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = defaultConnectTimeout
	}
	conns := stdlib.OpenDB(*config.ConnConfig)
	defer conns.Close()

	// goose makes its own table before it takes its lock, so the turn is taken out here.
	turn, err := conns.Conn(ctx)
	if err != nil {
		return fmt.Errorf("open the database: %w", err)
	}
	defer turn.Close()
	if _, err := turn.ExecContext(ctx, "SELECT pg_advisory_lock($1)", lock.DefaultLockID); err != nil {
		return fmt.Errorf("wait for another migration: %w", err)
	}

	provider, err := goose.NewProvider(goose.DialectPostgres, conns, migrations.Files)
	if err != nil {
		return fmt.Errorf("read the migrations: %w", err)
	}
	if _, err := provider.Up(ctx); err != nil {
		return fmt.Errorf("migrate the database: %w", err)
	}
	return migrateJobs(ctx, config)
}
