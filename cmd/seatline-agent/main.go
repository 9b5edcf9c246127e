// Command seatline-agent runs on a player's machine, between their harness and a game.
package main

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/alecthomas/kong"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/pkg/browser"

	"github.com/seatline/seatline/internal/bridge"
)

type gameFlags struct {
	URL     string `required:"" help:"The game's MCP URL."`
	Profile string `default:"default" help:"A name for this sign-in, to run several commanders of one game."`
}

func (f gameFlags) config() (bridge.Config, error) {
	// Standard output is the harness's.
	browser.Stdout = os.Stderr
	folder, err := os.UserConfigDir()
	return bridge.Config{
		URL: f.URL, Token: os.Getenv("SEATLINE_TOKEN"), Folder: filepath.Join(folder, "seatline-agent"), Profile: f.Profile, HTTP: http.DefaultClient,
		Open: func(url string) {
			fmt.Fprintf(os.Stderr, "Approve the connection in your browser:\n%s\n", url)
			go func() { _ = browser.OpenURL(url) }() // the line above is enough where there is none
		},
	}, err
}

type bridgeCmd struct {
	Game    gameFlags `embed:""`
	Channel bool      `help:"Wake Claude Code when the game needs its agent."`
}

func (c bridgeCmd) Run(ctx context.Context) error {
	cfg, err := c.Game.config()
	if err != nil {
		return err
	}
	cfg.Channel = c.Channel
	return cfg.Serve(ctx, &mcp.StdioTransport{})
}

type connectCmd struct {
	Game   gameFlags `embed:""`
	Accept string    `placeholder:"HASH" help:"Accept the changed surface that has this hash."`
}

func (c connectCmd) Run(ctx context.Context) error {
	cfg, err := c.Game.config()
	if err != nil {
		return err
	}
	hash, err := cfg.Connect(ctx, c.Accept)
	if err == nil {
		fmt.Printf("Connected. The game's surface is pinned at %s.\n", hash)
	}
	return err
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	var cli struct {
		Bridge  bridgeCmd  `cmd:"" help:"Serve a game's tools over stdio. It signs in, unless SEATLINE_TOKEN is set."`
		Connect connectCmd `cmd:"" help:"Sign in ahead of the bridge, or accept a change of the game."`
	}
	command := kong.Parse(&cli, kong.Name("seatline-agent"), kong.Description("Connects your harness to a game."), kong.BindTo(ctx, (*context.Context)(nil)))
	command.FatalIfErrorf(command.Run())
}
