package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"os"

	"github.com/seatline/seatline/examples/colony"
	"github.com/seatline/seatline/internal/dev"
)

type devCmd struct {
	Game    string `xor:"game" type:"existingdir" placeholder:"DIR" help:"Host the game in this folder, and reload it on each save."`
	Example string `xor:"game" placeholder:"tag|colony" help:"Play this built-in game (tag)."`

	Role    string `group:"Hosted games" placeholder:"ROLE" help:"The demo commander's role (the manifest's first)."`
	Bots    string `group:"Hosted games" placeholder:"LEVEL" help:"The bots in the other seats (the middle one of the manifest's opponents)."`
	Clock   string `group:"Hosted games" placeholder:"realtime|lockstep" help:"The clock of each match (realtime)."`
	Options string `group:"Hosted games" placeholder:"JSON" help:"The options of each match."`

	Listen   string     `default:"127.0.0.1:8787" placeholder:"ADDR" help:"The address to serve on (${default})."`
	Data     string     `default:".seatline" type:"path" placeholder:"DIR" help:"Where the database and keys are kept between runs (${default})."`
	JSON     bool       `help:"Print one line of JSON when ready."`
	LogLevel slog.Level `default:"warn" help:"debug, info, warn or error."`
}

func (c *devCmd) Run(ctx context.Context) error {
	log := slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: c.LogLevel}))
	folder, err := c.folder()
	if err != nil {
		return err
	}
	err = dev.Run(ctx, dev.Config{Listen: c.Listen, Data: c.Data, Folder: folder, Log: log}, c.print)
	if ctx.Err() != nil && errors.Is(err, context.Canceled) {
		return nil // Ctrl-C during the start
	}
	return err
}

// folder returns nil for Tag, which runs its own server.
func (c *devCmd) folder() (*dev.Folder, error) {
	folder := &dev.Folder{Role: c.Role, Bots: c.Bots, Clock: c.Clock, Options: c.Options, Out: os.Stderr}
	switch {
	case c.Game != "":
		folder.Files = os.DirFS(c.Game)
	case c.Example == "colony":
		folder.Files = colony.Folder
	case c.Example != "" && c.Example != "tag":
		return nil, errors.New("--example must be tag or colony")
	case c.Role+c.Bots+c.Clock+c.Options != "":
		return nil, errors.New("--role, --bots, --clock and --options need --game or --example colony")
	default:
		return nil, nil
	}
	return folder, nil
}

func (c *devCmd) print(info dev.Info) {
	if c.JSON {
		_ = json.NewEncoder(os.Stdout).Encode(info)
		return
	}
	fmt.Printf(`Seatline is running, and a seat in %[8]s is waiting for your agent.

1. Add the game to your harness. For Claude Code:

   claude mcp add --transport http seatline-%[7]s %[1]s --header "Authorization: Bearer %[2]s"

   Any other MCP client takes the same URL and header.

2. Tell the agent: "Play %[8]s: call game_briefing and follow it."

3. Watch: %[3]s

Studio API: %[4]s
Studio key: %[5]s

Ctrl-C stops everything. Data is kept in %[6]s.
`, info.MCPURL, info.CommanderToken, info.ConsoleURL, info.URL, info.StudioKey, c.Data, info.Game, info.Title)
}
