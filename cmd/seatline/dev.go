package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/netip"
	"os"
	"slices"
	"strings"

	"github.com/seatline/seatline/examples/cards"
	"github.com/seatline/seatline/examples/chess"
	"github.com/seatline/seatline/examples/colony"
	"github.com/seatline/seatline/internal/dev"
)

type devCmd struct {
	Game    string `xor:"game" type:"existingdir" placeholder:"DIR" help:"Host the game in this folder, and reload it on each save."`
	Example string `xor:"game" placeholder:"tag|colony|chess|cards" help:"Play this built-in game (tag)."`

	Bots    string `group:"Any game but Tag" placeholder:"LEVEL" help:"The bots in the other seats (one from the middle of the manifest's opponents)."`
	Options string `group:"Any game but Tag" placeholder:"JSON" help:"The options of each match."`

	Role  string `group:"Hosted games" placeholder:"ROLE" help:"The demo commander's role (the manifest's first)."`
	Clock string `group:"Hosted games" placeholder:"realtime|lockstep" help:"The clock of each match (realtime)."`

	Persistent bool `group:"Hosted games" help:"Play one endless world, and go on with it in the next run."`

	Sides  int  `group:"The example cards" placeholder:"3|4|5" help:"How many sides play (4)."`
	Allies bool `group:"The example cards" help:"Ally red with green, and blue with gold."`

	Listen   string     `default:"127.0.0.1:8787" placeholder:"ADDR" help:"The address to serve on (${default})."`
	Data     string     `default:".seatline" type:"path" placeholder:"DIR" help:"Where the database and keys are kept between runs (${default})."`
	JSON     bool       `help:"Print one line of JSON when ready."`
	LogLevel slog.Level `default:"warn" help:"debug, info, warn or error."`

	EgressAllow []netip.Prefix `placeholder:"CIDR" help:"Private networks that studios' and clients' URLs may reach, also without TLS."`
}

func (c *devCmd) Run(ctx context.Context) error {
	log := slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: c.LogLevel}))
	cfg := dev.Config{Listen: c.Listen, Data: c.Data, Egress: c.EgressAllow, Log: log}
	if err := c.choose(&cfg); err != nil {
		return err
	}
	err := dev.Run(ctx, cfg, c.print)
	if ctx.Err() != nil && errors.Is(err, context.Canceled) {
		return nil // Ctrl-C during the start
	}
	return err
}

// choose sets the game to play. Tag needs nothing set.
func (c *devCmd) choose(cfg *dev.Config) error {
	folder := &dev.Folder{Role: c.Role, Bots: c.Bots, Clock: c.Clock, Options: c.Options, Persistent: c.Persistent, Out: os.Stderr}
	switch {
	case !slices.Contains([]string{"", "tag", "colony", "chess", "cards"}, c.Example):
		return errors.New("--example must be tag, colony, chess or cards")
	case (c.Sides != 0 || c.Allies) && c.Example != "cards":
		return errors.New("--sides and --allies need --example cards")
	case c.Game != "":
		cfg.Folder, folder.Files = folder, os.DirFS(c.Game)
	case c.Example == "colony":
		cfg.Folder, folder.Files = folder, colony.Folder
	case c.Role+c.Clock != "" || c.Persistent:
		return errors.New("--role, --clock and --persistent need --game or --example colony")
	case c.Example == "chess":
		cfg.Table = new(chess.Table(c.Bots, c.Options))
	case c.Example == "cards":
		table, err := cards.Table(cards.Lineup{Sides: c.Sides, Allies: c.Allies, Bots: c.Bots, Options: c.Options})
		cfg.Table = &table
		return err
	case c.Bots+c.Options != "":
		return errors.New("--bots and --options need --game, or an example other than tag")
	}
	return nil
}

func (c *devCmd) print(info dev.Info) {
	if c.JSON {
		_ = json.NewEncoder(os.Stdout).Encode(info)
		return
	}
	fmt.Printf(`Seatline is running, and a seat in %[8]s is waiting for your agent.

1. Add the game to your harness. For Claude Code:

   claude mcp add --transport http seatline-%[7]s %[1]s --header "Authorization: Bearer %[2]s"

   Any other MCP client takes the same URL and header. Leave the header out to sign in as a player
   would: sign in as "demo", and choose the commander Demo.

2. Tell the agent: "Play %[8]s: call game_briefing and follow it."

3. Watch: %[3]s
   Your page as its owner: %[9]s
   The operator console: %[10]s

Studio API: %[4]s
Studio key: %[5]s

Ctrl-C stops everything. Data is kept in %[6]s.
`, info.MCPURL, info.CommanderToken, info.WatchURL, info.URL, info.StudioKey, c.Data, info.Game, info.Title, strings.TrimSuffix(info.MCPURL, "mcp"), info.ConsoleURL)
}
