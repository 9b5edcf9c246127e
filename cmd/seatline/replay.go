package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"

	"github.com/alecthomas/kong"
	"github.com/go-json-experiment/json"

	"github.com/seatline/seatline/sdk/go/game"
)

type replayCmd struct {
	Export replayExportCmd `cmd:"" help:"Download a match's replay."`
	Verify replayVerifyCmd `cmd:"" help:"Play a replay again, and name the first tick that differs."`
	Seek   replaySeekCmd   `cmd:"" help:"Print the game as it was at a tick of a replay."`
}

type replayExportCmd struct {
	Match string `arg:"" help:"The match's id."`
	Out   string `short:"o" type:"path" placeholder:"FILE" help:"Write here, and not to standard output. A failed export leaves the file as it was."`
	URL   string `required:"" env:"SEATLINE_URL" help:"The service's address."`
	Key   string `required:"" env:"SEATLINE_KEY" help:"A studio key of the match's environment."`
}

func (c *replayExportCmd) Run(ctx context.Context, command *kong.Context) error {
	client, err := game.Dial(game.Config{URL: c.URL, Key: c.Key, Log: slog.New(slog.NewTextHandler(command.Stderr, nil))})
	if err != nil {
		return err
	}
	defer client.Close()
	if c.Out == "" || c.Out == "-" {
		return client.ExportReplay(ctx, c.Match, command.Stdout)
	}
	return writeWhole(c.Out, func(to io.Writer) error { return client.ExportReplay(ctx, c.Match, to) })
}

type replayVerifyCmd struct {
	replaySource
	JSON bool `help:"Print one line of JSON."`
}

func (c *replayVerifyCmd) Run(ctx context.Context, command *kong.Context) error {
	opened, err := c.open(ctx)
	if err != nil {
		return err
	}
	defer opened.close()
	r := opened.replay
	agreed, err := game.Verify(ctx, opened.release, r)
	difference, differs := errors.AsType[*game.Divergence](err)
	if err != nil && !differs {
		return err
	}
	if c.JSON {
		verdict := map[string]any{"ok": !differs, "from": r.Start(), "to": r.Ticks, "checked": agreed}
		if differs {
			verdict["tick"], verdict["what"] = difference.Tick, difference.What
		}
		line, _ := json.Marshal(verdict, json.Deterministic(true)) // Numbers and checked text.
		fmt.Fprintf(command.Stdout, "%s\n", line)
	}
	if differs {
		return fmt.Errorf("the game differs from the replay at tick %d: %s\nIts whole state last agreed at tick %d", difference.Tick, difference.What, agreed.Agreed)
	}
	if c.JSON {
		return nil
	}
	_, err = fmt.Fprintf(command.Stdout, "ok: %s version %q, ticks %d to %d: %d intents, %d refusals, %d digests and %d checkpoints agree\n",
		r.Game, r.GameVersion, r.Start(), r.Ticks, agreed.Intents, agreed.Refusals, agreed.Digests, agreed.Checkpoints)
	if agreed.Digests+agreed.Checkpoints == 0 {
		fmt.Fprintln(command.Stdout, "No digest was compared, so a difference would show only in a refusal, an outcome or the length.")
	}
	return err
}
