// Command seatline is the tool for studios and operators.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"
)

type cli struct {
	Dev     devCmd     `cmd:"" help:"Run the service and a game on this machine."`
	Policy  policyCmd  `cmd:"" help:"Work on a policy."`
	Lint    lintCmd    `cmd:"" help:"Check a manifest offline."`
	Audit   auditCmd   `cmd:"" help:"Try a running game's boundary from outside, and write its Safety Card."`
	Bench   benchCmd   `cmd:"" help:"Run a benchmark series, or compare the results of several."`
	Log     logCmd     `cmd:"" help:"Export a game's signed match log, or verify one."`
	Publish publishCmd `cmd:"" help:"Upload a hosted game's folder, and promote it."`
	Replay  replayCmd  `cmd:"" help:"Export a match's replay, verify it, or look into it."`
	Tenant  tenantCmd  `cmd:"" help:"Manage studios, as the operator."`
	Types   typesCmd   `cmd:"" help:"Write TypeScript or Go types for a manifest."`
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	command := kong.Parse(&cli{},
		kong.Name("seatline"),
		kong.Description("Lets players hand a seat in your game to their own AI agent."),
		kong.BindTo(ctx, (*context.Context)(nil)),
	)
	command.FatalIfErrorf(command.Run())
}
