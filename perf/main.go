// Command perf measures Seatline beside its baselines. Run it from the repository's root: go run ./perf --help.
package main

import (
	"context"
	"os"
	"os/signal"

	"github.com/alecthomas/kong"
)

type cli struct {
	Dir string `default:"perf" type:"existingdir" help:"The folder with the baselines and workloads."`

	Policies policiesCmd `cmd:"" help:"Compare JavaScript policies with policy-baseline.mjs."`
	Fuel     fuelCmd     `cmd:"" help:"Measure how much fuel a millisecond of the baseline is worth."`
	Log      logCmd      `cmd:"" help:"Measure the time and memory that verifying a match log takes."`
	Live     liveCmd     `cmd:"" help:"Measure live matches from frame to command. Needs Linux and redis-server, as do the rest."`
	Practice practiceCmd `cmd:"" help:"Time deploys and practice runs on both kinds of simulator."`
	Series   seriesCmd   `cmd:"" help:"Compare a series of Tag, game included, with policy-baseline.mjs."`
	Observe  observeCmd  `cmd:"" help:"Compare game_observe with mcp-baseline.mjs."`
	Console  consoleCmd  `cmd:"" help:"Time the console's pages in a large tenant, and a live match with the console open and closed."`
	Waiting  waitingCmd  `cmd:"" help:"Measure what turn-based matches cost while they sleep, and the time to wake one."`
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	var args cli
	command := kong.Parse(&args, kong.Name("perf"), kong.BindTo(ctx, (*context.Context)(nil)))
	command.FatalIfErrorf(command.Run(baselines(args.Dir)))
}
