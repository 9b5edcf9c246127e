package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/seatline/seatline/internal/runner"
	"github.com/seatline/seatline/internal/runner/model"
)

// Alone, a run has these limits unless it is given others. A series gives each of its tasks its own.
const (
	defaultTokens = 2_000_000
	defaultTime   = time.Hour
)

type runCmd struct {
	URL     string `xor:"where" help:"The game's MCP URL."`
	Series  string `xor:"where,task,brief" placeholder:"URL" help:"Take a series' model seats at this service, as the entrant whose token is in SEATLINE_TOKEN."`
	Profile string `default:"default" help:"A name for this sign-in, to run several commanders of one game."`
	Author  bool   `xor:"task" help:"Write and deploy a policy, and play no match."`
	Brief   string `xor:"brief" placeholder:"TEXT" help:"Your own words, after the kickoff prompt."`
	JSON    bool   `help:"Print each summary as a line of JSON."`

	Model modelFlags `embed:"" group:"Model"`

	MaxTokens *int64         `group:"Limits (0 is none)" placeholder:"N" help:"Input and output in all. Default: 2000000, or none for a whole series."`
	MaxCost   float64        `group:"Limits (0 is none)" placeholder:"USD" help:"It needs the prices."`
	MaxTime   *time.Duration `group:"Limits (0 is none)" placeholder:"DURATION" help:"Default: 1h, or none for a whole series."`
}

// process is what a run has of its surroundings.
type process struct {
	stdout, stderr io.Writer
	getenv         func(string) string
	// sleep is nil for the real clock.
	sleep func(context.Context, time.Duration)
}

// unfinished is a run that did not get to its end, with the exit code that says why.
type unfinished runner.Ending

func (u unfinished) Error() string { return "stopped early: " + string(u) }

func (u unfinished) ExitCode() int {
	return cmp.Or(map[runner.Ending]int{runner.Unavailable: 3, runner.Interrupted: 130}[runner.Ending(u)], 2)
}

func (c runCmd) Run(ctx context.Context, p process) error {
	if c.URL == "" && c.Series == "" {
		return errors.New("give --url for a game, or --series for a series")
	}
	r, err := c.Model.runner(p)
	if err != nil {
		return err
	}
	game, err := gameFlags{URL: cmp.Or(c.URL, c.Series), Profile: c.Profile}.config(p)
	if err != nil {
		return err
	}
	if c.Series != "" {
		err := r.Serve(ctx, runner.Series{Service: game, Limits: c.limits(0, 0), Ended: func(s runner.Summary) { c.show(p, s) }})
		if err != nil && ctx.Err() != nil {
			return unfinished(runner.Interrupted)
		}
		return err
	}
	job := runner.Job{Authoring: c.Author, Brief: c.Brief, Limits: c.limits(defaultTokens, defaultTime)}
	if err := r.Check(job.Limits); err != nil {
		return err
	}
	summary, err := r.Run(ctx, game, job)
	c.show(p, summary)
	if err == nil && summary.Ending != runner.Done {
		return unfinished(summary.Ending)
	}
	return err
}

func (c runCmd) limits(tokens int64, length time.Duration) runner.Limits {
	return runner.Limits{Tokens: *cmp.Or(c.MaxTokens, &tokens), CostUSD: c.MaxCost, Time: *cmp.Or(c.MaxTime, &length)}
}

func (c runCmd) show(p process, s runner.Summary) {
	if c.JSON {
		line, _ := json.Marshal(s, jsontext.AllowInvalidUTF8(true)) // it has only numbers and text
		fmt.Fprintf(p.stdout, "%s\n", line)
		return
	}
	words := slices.DeleteFunc([]string{s.Task, string(s.Ending), s.Reason, s.Outcome}, func(word string) bool { return word == "" })
	fmt.Fprintf(p.stdout, "%s\n%.1f s, %d calls of the model, %s\n", model.Line(strings.Join(words, ": "), 600), s.Seconds, s.Usage.ModelCalls, s.Usage)
}
