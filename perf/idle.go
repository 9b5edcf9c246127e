package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/prometheus/procfs"
)

// database connects as the worker does.
func (d *deployment) database(ctx context.Context) (*pgx.Conn, error) {
	worker, err := procfs.NewProc(d.worker.Pid)
	if err != nil {
		return nil, err
	}
	args, err := worker.CmdLine()
	if err != nil {
		return nil, err
	}
	return pgx.Connect(ctx, args[slices.Index(args, "--database-url")+1])
}

func stat(pid int) (procfs.ProcStat, error) {
	p, err := procfs.NewProc(pid)
	if err != nil {
		return procfs.ProcStat{}, err
	}
	return p.Stat()
}

// endedCPU is the CPU seconds of PostgreSQL's processes that have ended, as autovacuum's soon do.
func endedCPU(rows *pgx.Conn) (float64, error) {
	backend, err := stat(int(rows.PgConn().PID()))
	if err != nil {
		return 0, err
	}
	server, err := stat(backend.PPID)
	return procfs.ProcStat{UTime: uint(server.CUTime), STime: uint(server.CSTime)}.CPUTime(), err
}

// reportIdle prints the share of a core that each program uses while nothing is asked of it.
func reportIdle(ctx context.Context, rows *pgx.Conn, what string, span time.Duration) error {
	var own time.Duration
	endedBefore, err1 := endedCPU(rows)
	cpu, err2 := measureCPU(func() error {
		defer func(before time.Duration) { own = cpuTime() - before }(cpuTime())
		return pause(ctx, span)
	})
	ended, err3 := endedCPU(rows)
	if err := errors.Join(err1, err2, err3); err != nil {
		return err
	}
	cpu["postgres"] += ended - endedBefore
	percent := func(seconds float64) float64 { return 100 * seconds / span.Seconds() }
	var parts []string
	for _, program := range slices.Sorted(maps.Keys(cpu)) {
		if cpu[program] > 0 {
			parts = append(parts, fmt.Sprintf("%s %.2f", program, percent(cpu[program])))
		}
	}
	fmt.Printf("%s: the service %.2f%% of a core (%s), the game %.2f%%\n", what, percent(cpu.total()), strings.Join(parts, ", "), percent(own.Seconds()))
	return nil
}
