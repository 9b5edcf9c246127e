package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/seatline/seatline/internal/audit"
	"github.com/seatline/seatline/internal/audit/card"
)

type auditCmd struct {
	URL        string `required:"" placeholder:"URL" help:"The game's MCP URL."`
	Token      string `required:"" env:"SEATLINE_TOKEN" placeholder:"TOKEN" help:"A commander token or a seat token. The audit plays its seat, badly."`
	Out        string `required:"" placeholder:"FILE" help:"Where to write the Safety Card as Markdown. Its JSON goes beside it."`
	ExpectHash string `placeholder:"HASH" help:"Fail unless this is the game's surfaceHash."`
}

func (c *auditCmd) Run(ctx context.Context, command *kong.Context) error {
	markdown, data, err := cardPaths(c.Out)
	if err != nil {
		return err
	}
	result, err := audit.Run(ctx, audit.Config{
		URL: c.URL, Token: c.Token, ExpectHash: strings.ToLower(c.ExpectHash),
		Progress: func(step string) { fmt.Fprintln(command.Stderr, step) },
	})
	if err != nil {
		return err
	}
	return deliverCard(command.Stdout, result, markdown, data)
}

// cardPaths names the card's two files, and finds out before the audit whether they can be written.
func cardPaths(out string) (markdown, data string, err error) {
	markdown, data = out, strings.TrimSuffix(out, filepath.Ext(out))+".json"
	if strings.EqualFold(filepath.Ext(out), ".json") {
		markdown, data = strings.TrimSuffix(data, ".json")+".md", out
	}
	for _, path := range []string{markdown, data} {
		_, absent := os.Lstat(path)
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o644)
		if err != nil {
			return "", "", fmt.Errorf("--out: %w", err)
		}
		if err = file.Close(); absent != nil {
			err = os.Remove(path)
		}
		if err != nil {
			return "", "", err
		}
	}
	return markdown, data, nil
}

func deliverCard(out io.Writer, result *card.Card, markdown, data string) error {
	var text lines
	for _, check := range result.Checks {
		detail := fmt.Sprintf("%d tried", check.Tried)
		if check.Status == card.NotChecked {
			detail = check.Note
		} else if check.Note != "" {
			detail += "; " + check.Note
		}
		text.say("%-11s  %-14s  %s", check.Status.Words(), check.ID, detail)
		for _, failure := range check.Failures {
			text.say("%13s%s", "", failure)
		}
	}
	text.say("")
	text.say("surfaceHash %s", result.SurfaceHash)
	text.say("%s", result.Summary())
	written := errors.Join(os.WriteFile(markdown, result.Markdown(), 0o644), os.WriteFile(data, result.JSON(), 0o644))
	if written == nil {
		text.say("wrote %s and %s", markdown, data)
	}
	_, err := io.WriteString(out, text.String())
	switch result.Verdict {
	case card.Failed:
		err = errors.New("the audit failed")
	case card.Incomplete:
		err = errors.New("the audit is incomplete: " + cmp.Or(result.Stopped, "the surfaceHash could not be recomputed"))
	}
	return errors.Join(written, err)
}
