package main

import (
	"context"
	_ "embed"
	"fmt"

	"github.com/jackc/pgx/v5"

	pb "github.com/seatline/seatline/gen/seatline/v1"
)

//go:embed console_fill.sql
var fillSQL string

// fill makes the tenant large by copying a real match and a real commander, and returns the match with the long trace.
func (c *consoleCmd) fill(ctx context.Context, d *deployment, w *workload, seat *pb.Assignment) (long string, err error) {
	if long, err = finishOne(ctx, d, w, seat); err != nil {
		return "", err
	}
	admin, err := pgx.Connect(ctx, d.databaseURL)
	if err != nil {
		return "", err
	}
	defer admin.Close(ctx)
	_, err = admin.Exec(ctx, fmt.Sprintf("CREATE TEMP TABLE size AS SELECT %d AS matches, %d AS commanders, %d AS lines;", c.Matches, c.Commanders, c.Lines)+fillSQL)
	if err == nil {
		// What autovacuum and the checkpointer would do within a minute or two, and so in the midst of the measuring.
		_, err = admin.Exec(ctx, "VACUUM ANALYZE")
	}
	if err == nil {
		_, err = admin.Exec(ctx, "CHECKPOINT")
	}
	return long, err
}
