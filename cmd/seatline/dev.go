package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"os"

	"github.com/seatline/seatline/internal/dev"
)

type devCmd struct {
	Listen   string     `default:"127.0.0.1:8787" placeholder:"ADDR" help:"The address to serve on (${default})."`
	Data     string     `default:".seatline" type:"path" placeholder:"DIR" help:"Where the database and keys are kept between runs (${default})."`
	JSON     bool       `help:"Print one line of JSON when ready."`
	LogLevel slog.Level `default:"warn" help:"debug, info, warn or error."`
}

func (c *devCmd) Run(ctx context.Context) error {
	log := slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: c.LogLevel}))
	err := dev.Run(ctx, dev.Config{Listen: c.Listen, Data: c.Data, Log: log}, c.print)
	if ctx.Err() != nil && errors.Is(err, context.Canceled) {
		return nil // Ctrl-C during the start
	}
	return err
}

func (c *devCmd) print(info dev.Info) {
	if c.JSON {
		_ = json.NewEncoder(os.Stdout).Encode(info)
		return
	}
	fmt.Printf(`Seatline is running, and a seat in Tag is waiting for your agent.

1. Add the game to your harness. For Claude Code:

   claude mcp add --transport http seatline-tag %[1]s --header "Authorization: Bearer %[2]s"

   Any other MCP client takes the same URL and header.

2. Tell the agent: "Play Tag: call game_briefing and follow it."

3. Watch: %[3]s

Studio API: %[4]s
Studio key: %[5]s

Ctrl-C stops everything. Data is kept in %[6]s.
`, info.MCPURL, info.CommanderToken, info.ConsoleURL, info.URL, info.StudioKey, c.Data)
}
