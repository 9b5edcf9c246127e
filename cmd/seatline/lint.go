package main

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/seatline/seatline/internal/gamefolder"
	"github.com/seatline/seatline/internal/lint"
	"github.com/seatline/seatline/internal/manifest"
)

type lintCmd struct {
	File          string  `arg:"" help:"The manifest, as JSON, or a game's folder."`
	Observations  string  `placeholder:"FILE.jsonl" help:"Real observations, one a line, to measure in place of values made from the schema."`
	Polls         float64 `default:"12" placeholder:"N" help:"Polls a minute, for the hour's cost (${default})."`
	BytesPerToken float64 `default:"3" placeholder:"N" help:"Bytes of JSON in a token (${default})."`
	Price         float64 `default:"3" placeholder:"USD" help:"The price of a million input tokens (${default})."`
	JSON          bool    `help:"Print the report as JSON."`
}

func (c *lintCmd) Run() error { return c.lint(os.Stdout) }

func (c *lintCmd) lint(out io.Writer) error {
	m, err := readManifest(c.File)
	if problems, refused := errors.AsType[manifest.Problems](err); refused && c.JSON {
		return errors.Join(printReport(out, lint.Refused(problems)), fmt.Errorf("%s is not a valid manifest", c.File))
	} else if err != nil {
		return err
	}
	var observations io.Reader
	if c.Observations != "" {
		file, err := os.Open(c.Observations)
		if err != nil {
			return err
		}
		defer file.Close()
		observations = file
	}
	report, err := lint.Check(m, observations, lint.Assumptions{PollsPerMinute: c.Polls, BytesPerToken: c.BytesPerToken, PricePerMillion: c.Price})
	switch {
	case err != nil:
		return err
	case c.JSON:
		return printReport(out, report)
	}
	_, err = io.WriteString(out, c.describe(m, report))
	return err
}

func printReport(out io.Writer, report *lint.Report) error {
	text, err := json.Marshal(report, json.Deterministic(true), jsontext.WithIndent("  "))
	if err == nil {
		_, err = fmt.Fprintf(out, "%s\n", text)
	}
	return err
}

func (c *lintCmd) describe(m *manifest.Manifest, report *lint.Report) string {
	var text lines
	warnings := len(report.Findings)
	for _, f := range report.Findings {
		text.say("warning: %s [%s]", f.Problem, f.Code)
	}
	for _, code := range slices.Sorted(maps.Keys(report.Omitted)) {
		text.say("warning: and %d more [%s]", report.Omitted[code], code)
		warnings += report.Omitted[code]
	}
	if warnings > 0 {
		text.say("")
	}
	size, cost := report.Observation, report.Cost
	source := "seeded values made from the schema; --observations measures real ones"
	if size.Source == lint.FromFile {
		source = "observations in " + c.Observations
	} else if size.Cut {
		source = "values made from the schema and cut short, so real sizes may be higher"
	}
	text.say("observation  worst case %s", lint.Bytes(size.WorstBytes))
	text.say("             sampled: mean %s, p95 %s, largest %s", lint.Bytes(size.MeanBytes), lint.Bytes(float64(size.P95Bytes)), lint.Bytes(float64(size.MaxBytes)))
	text.say("             from %d %s", size.Samples, source)
	text.say("tool list    %s, %s", counted(report.Tools.Count, "tool"), lint.Bytes(float64(report.Tools.Bytes)))
	text.say("an hour      $%.2f: $%.2f for observations (%.0f tokens a poll) and $%.2f for the tool list (%.0f)",
		cost.TotalUSD, cost.ObservationsUSD, cost.ObservationTokens, cost.ToolsUSD, cost.ToolTokens)
	text.say("             at %g polls a minute, %g bytes a token and $%g a million tokens; no history, output or caching",
		cost.PollsPerMinute, cost.BytesPerToken, cost.PricePerMillion)
	text.say("ok: %s version %q, %s, %s, %s", m.ID, m.Version, counted(len(m.Roles.Values), "role"), counted(len(m.Intents), "intent"), counted(warnings, "warning"))
	return text.String()
}

// readManifest reads and checks a manifest, or that of a game's folder. A refusal names the file, and then each problem on its own line.
func readManifest(path string) (*manifest.Manifest, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return gamefolder.Manifest(os.DirFS(path))
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	// One byte past the limit is enough for Parse to refuse a file of any size.
	data, err := io.ReadAll(io.LimitReader(file, manifest.MaxBytes+1))
	if err != nil {
		return nil, err
	}
	m, err := manifest.Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s is not a valid manifest:\n%w", path, err)
	}
	return m, nil
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
