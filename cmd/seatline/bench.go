package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"time"

	"github.com/alecthomas/kong"

	"github.com/seatline/seatline/internal/bench/results"
	"github.com/seatline/seatline/sdk/go/game"
)

// The exit codes of seatline bench, as those of diff and grep: a CI script can tell a verdict from a mishap.
const (
	benchFailed      = 1
	benchBroken      = 2
	benchInterrupted = 130
)

type benchCmd struct {
	Run     benchRunCmd     `cmd:"" default:"withargs" help:"Run a series, and write its results. The word run may be left out."`
	Compare benchCompareCmd `cmd:"" help:"Show results side by side, if their terms are the same."`
}

type benchRunCmd struct {
	Spec      string `arg:"" optional:"" help:"The series' spec, as JSON."`
	Out       string `required:"" placeholder:"DIR" help:"Where to write the results: a new or empty folder."`
	Resume    string `placeholder:"ID" help:"Follow or download this series, in place of starting one. Ctrl-C then leaves it running."`
	NoReplays bool   `help:"Leave out the folder replays."`

	SimulatorWait time.Duration `default:"5m" placeholder:"TIME" help:"Give up once the game has had no simulator for this long (${default})."`

	URL string `group:"On a service" env:"SEATLINE_URL" help:"The service's address. With none, one runs inside this command."`
	Key string `group:"On a service" env:"SEATLINE_KEY" help:"A studio key."`

	Embedded benchEmbedded `embed:"" group:"With no service"`
}

// benchExit is an error with its own exit code.
type benchExit struct {
	error
	code int
}

func (e benchExit) ExitCode() int { return e.code }
func (e benchExit) Unwrap() error { return e.error }

func (c *benchRunCmd) Run(ctx context.Context, command *kong.Context) error {
	saved, err := c.run(ctx, command.Stderr)
	if saved != nil {
		fmt.Fprintf(command.Stdout, "%s. %s.\n", saved.Verdict(), saved.Tally())
		printSections(command.Stdout, saved.Highlights())
		fmt.Fprintf(command.Stdout, "\nThe report is %s\n", saved.report)
	}
	switch {
	case ctx.Err() != nil && (saved == nil || !saved.Passed):
		if err == nil || errors.Is(err, context.Canceled) {
			err = errors.New("interrupted")
		}
		return benchExit{err, benchInterrupted}
	case err != nil:
		return benchExit{err, benchBroken}
	case !saved.Passed:
		text := "the run failed:"
		for _, problem := range saved.Problems {
			text += "\n" + problem
		}
		return benchExit{errors.New(text), benchFailed}
	}
	return nil
}

// run may give both results and an error: what was played before a mishap is kept.
func (c *benchRunCmd) run(ctx context.Context, notes io.Writer) (saved *benchSaved, err error) {
	if err := c.checkFlags(); err != nil {
		return nil, err
	}
	job := benchJob{benchRunCmd: c, notes: notes}
	if c.Resume == "" {
		if job.spec, err = readBenchSpec(c.Spec); err != nil {
			return nil, err
		}
	}
	if job.folder, err = claimFolder(c.Out); err != nil {
		return nil, err
	}
	defer job.folder.release()
	log := slog.New(slog.NewTextHandler(notes, &slog.HandlerOptions{Level: c.Embedded.LogLevel}))
	if c.URL == "" {
		return c.Embedded.run(ctx, job, log)
	}
	client, err := game.Dial(game.Config{URL: c.URL, Key: c.Key, Log: log})
	if err != nil {
		return nil, err
	}
	defer client.Close()
	job.url, job.api = c.URL, client.Series
	return job.run(ctx)
}

func (c *benchRunCmd) checkFlags() error {
	e := c.Embedded
	switch {
	case (c.Spec == "") == (c.Resume == ""):
		return errors.New("give either a spec's file or --resume ID")
	case c.URL != "" && e.Game+e.Manifest+e.Simulator+e.Data != "":
		return errors.New(`--game, --manifest, --simulator and --data are for a run with no service, and --url or SEATLINE_URL names one; add --url "" to run here`)
	case c.URL != "" && c.Key == "":
		return errors.New("a service needs a studio key: give --key or SEATLINE_KEY")
	case c.URL == "" && c.Resume != "" && e.Data == "":
		return errors.New("--resume needs the service that has the series: give --url, or the --data of the first run")
	case (e.Manifest == "") != (e.Simulator == ""), e.Game != "" && e.Manifest != "":
		return errors.New("give --game for a hosted game, or both --manifest and --simulator for a process of your own")
	}
	return nil
}

func printSections(out io.Writer, sections []results.Section) {
	for _, section := range sections {
		fmt.Fprintf(out, "\n%s\n%s", section.Title, section.Table)
	}
}
