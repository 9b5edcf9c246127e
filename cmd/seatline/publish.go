package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"

	"github.com/alecthomas/kong"

	"github.com/seatline/seatline/internal/gamefolder"
	"github.com/seatline/seatline/sdk/go/game"
)

type publishCmd struct {
	Dir    string   `arg:"" type:"existingdir" help:"The game's folder: manifest.json, and game.ts, game.js or game.wasm."`
	URL    string   `required:"" env:"SEATLINE_URL" help:"The service's address."`
	Key    string   `required:"" env:"SEATLINE_KEY" help:"A studio key. The version is promoted in that key's environment."`
	Attest []string `placeholder:"FIELD" help:"A free-text field that never holds another player's text. Repeat it for each."`
}

func (c *publishCmd) Run(ctx context.Context, command *kong.Context) error {
	folder, err := gamefolder.Read(os.DirFS(c.Dir))
	if err != nil {
		return err
	}
	client, err := game.Dial(game.Config{URL: c.URL, Key: c.Key, Log: slog.New(slog.NewTextHandler(command.Stderr, nil))})
	if err != nil {
		return err
	}
	defer client.Close()
	published, err := client.PublishHosted(ctx, folder.Manifest.JSON, folder.Module, c.Attest...)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(command.Stdout, "published %s version %q; agents connect to %s\n",
		published.GetId(), published.GetPromotedVersion(), published.GetMcpUrl())
	return err
}
