// Command seatline-agent runs on a player's machine, between a game and their harness or their model.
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

func (f gameFlags) config(p process) (bridge.Config, error) {
	// Standard output is the harness's.
	browser.Stdout = os.Stderr
	folder, err := os.UserConfigDir()
	return bridge.Config{
		URL: f.URL, Token: p.getenv("SEATLINE_TOKEN"), Folder: filepath.Join(folder, "seatline-agent"), Profile: f.Profile, HTTP: http.DefaultClient,
		Open: func(url string) {
			fmt.Fprintf(p.stderr, "Approve the connection in your browser:\n%s\n", url)
			go func() { _ = browser.OpenURL(url) }() // the line above is enough where there is none
		},
	}, err
}

type bridgeCmd struct {
	Game    gameFlags `embed:""`
	Channel bool      `help:"Wake Claude Code when the game needs its agent."`
}

func (c bridgeCmd) Run(ctx context.Context, p process) error {
	cfg, err := c.Game.config(p)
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

func (c connectCmd) Run(ctx context.Context, p process) error {
	cfg, err := c.Game.config(p)
	if err != nil {
		return err
	}
	hash, err := cfg.Connect(ctx, c.Accept)
	if err == nil {
		fmt.Fprintf(p.stdout, "Connected. The game's surface is pinned at %s.\n", hash)
	}
	return err
}

type cli struct {
	Run     runCmd     `cmd:"" help:"Have a model play a match, author a policy, or take a series' seats."`
	Bridge  bridgeCmd  `cmd:"" help:"Serve a game's tools over stdio. It signs in, unless SEATLINE_TOKEN is set."`
	Connect connectCmd `cmd:"" help:"Sign in ahead of time, or accept a change of the game."`
}

func parser(ctx context.Context, p process) *kong.Kong {
	return kong.Must(&cli{}, kong.Name("seatline-agent"), kong.Description("Connects your harness or your model to a game."),
		kong.BindTo(ctx, (*context.Context)(nil)), kong.Bind(p))
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal kills
	app := parser(ctx, process{stdout: os.Stdout, stderr: os.Stderr, getenv: os.Getenv})
	command, err := app.Parse(os.Args[1:])
	if err == nil {
		err = command.Run()
	}
	app.FatalIfErrorf(err)
}
