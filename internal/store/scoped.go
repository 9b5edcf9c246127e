package store

import (
	"cmp"
	"context"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

// scoped sends each statement in a batch behind the one that sets its tenant. PostgreSQL runs
// a batch as one transaction, so this needs no BEGIN and no COMMIT.
type scoped struct {
	pool   *pgxpool.Pool
	tenant Tenant
}

// send returns the batch's results at the caller's statement. A failure so far sticks to them.
func (s scoped) send(ctx context.Context, sql string, args []any) pgx.BatchResults {
	var batch pgx.Batch
	batch.Queue(setTenant, s.tenant.Studio, s.tenant.Env)
	batch.Queue(sql, args...)
	results := s.pool.SendBatch(ctx, &batch)
	_, _ = results.Exec()
	return results
}

// finish waits for the commit, which can fail after the statement has succeeded.
func finish(results pgx.BatchResults, err error) error {
	return blameInput(cmp.Or(err, results.Close()))
}

func (s scoped) Exec(ctx context.Context, sql string, args ...any) (pgconn.CommandTag, error) {
	results := s.send(ctx, sql, args)
	tag, err := results.Exec()
	return tag, finish(results, err)
}

func (s scoped) QueryRow(ctx context.Context, sql string, args ...any) pgx.Row {
	return scopedRow{s.send(ctx, sql, args)}
}

func (s scoped) Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error) {
	results := s.send(ctx, sql, args)
	rows, err := results.Query()
	if err != nil {
		return nil, finish(results, err)
	}
	return &scopedRows{Rows: rows, results: results}, nil
}

type scopedRow struct{ results pgx.BatchResults }

func (r scopedRow) Scan(dest ...any) error {
	return finish(r.results, r.results.QueryRow().Scan(dest...))
}

// scopedRows gives its connection back to the pool after the last row.
type scopedRows struct {
	pgx.Rows
	results pgx.BatchResults
	err     error
}

func (r *scopedRows) Next() bool {
	if r.Rows.Next() {
		return true
	}
	r.Close()
	return false
}

func (r *scopedRows) Close() {
	if r.results != nil {
		r.Rows.Close()
		r.err = finish(r.results, r.Rows.Err())
		r.results = nil
	}
}

func (r *scopedRows) Err() error { return r.err }
