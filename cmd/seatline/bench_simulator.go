package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"
)

// simulatorGrace is how long a simulator has to stop when it is told to.
const simulatorGrace = 3 * time.Second

// runSimulator runs a studio's command until ctx ends. It is an error if the command ends first.
func runSimulator(ctx context.Context, line string, out io.Writer, env ...string) error {
	cmd, cleanUp, err := shellCommand(ctx, line)
	if err != nil {
		return err
	}
	defer cleanUp()
	cmd.Env, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = append(os.Environ(), env...), out, out, simulatorGrace
	if err = cmd.Run(); ctx.Err() != nil {
		return nil
	} else if err == nil {
		return errors.New("--simulator ended before the series did; it must keep running, in the foreground")
	}
	return fmt.Errorf("--simulator ended before the series did: %w", err)
}
