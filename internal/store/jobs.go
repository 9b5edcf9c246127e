package store

import (
	"context"
	"fmt"
	"log/slog"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"

	"github.com/seatline/seatline/internal/store/db"
)

const jobSchema = "river"

// Jobs is River's client. Its tables are global, so a job holds only the ids of a tenant and of its rows.
type Jobs = river.Client[pgx.Tx]

// Jobs returns a client on the store's pool. With no queues in cfg it can only insert.
func (s *Store) Jobs(cfg river.Config) (*Jobs, error) {
	cfg.Schema = jobSchema
	cfg.ReindexerSchedule = river.NeverSchedule() // only the tables' owner may reindex them
	return river.NewClient(riverpgxv5.New(s.pool), &cfg)
}

// Enqueue is Tx that also inserts a job, so that the job and its rows exist together or not at all.
func (s *Store) Enqueue(ctx context.Context, t Tenant, jobs *Jobs, job river.JobArgs, fn func(*db.Queries) error) error {
	return s.tx(ctx, t, func(tx pgx.Tx) error {
		if err := fn(db.New(tx)); err != nil {
			return err
		}
		_, err := jobs.InsertTx(ctx, tx, job, nil)
		return err
	})
}

func migrateJobs(ctx context.Context, config *pgxpool.Config) error {
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return err
	}
	defer pool.Close()
	migrator, err := rivermigrate.New(riverpgxv5.New(pool), &rivermigrate.Config{Schema: jobSchema, Logger: slog.New(slog.DiscardHandler)})
	if err == nil {
		_, err = migrator.Migrate(ctx, rivermigrate.DirectionUp, nil)
	}
	if err != nil {
		return fmt.Errorf("migrate the job tables: %w", err)
	}
	return nil
}
