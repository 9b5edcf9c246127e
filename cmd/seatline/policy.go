package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/seatline/seatline/internal/policyrunner"
)

type policyCmd struct {
	Try policyTryCmd `cmd:"" help:"Run a policy over recorded observations, in the sandbox that matches use."`
}

type policyTryCmd struct {
	Policy       string `arg:"" type:"existingfile" help:"The policy: a JavaScript file that declares think."`
	Manifest     string `required:"" type:"path" placeholder:"PATH" help:"The game's manifest, or its folder."`
	Observations string `required:"" type:"existingfile" placeholder:"FILE.jsonl" help:"One observation a line, or - for standard input."`
	MatchData    string `type:"existingfile" placeholder:"FILE" help:"The JSON to pass to init."`
	Seed         uint64 `placeholder:"N" help:"The seed of Math.random (default 0)."`
	JSON         bool   `help:"Print one line of JSON for each observation."`
}

func (c *policyTryCmd) Run(ctx context.Context) error { return c.run(ctx, os.Stdout) }

func (c *policyTryCmd) run(ctx context.Context, out io.Writer) error {
	m, err := readManifest(c.Manifest)
	if err != nil {
		return err
	}
	artifact, matchData, err := c.readInputs()
	if err != nil {
		return err
	}
	engine, err := policyrunner.Open(ctx, policyrunner.Config{})
	if err != nil {
		return err
	}
	defer engine.Close()
	runner := engine.Run(m, artifact, c.Seed, matchData)
	defer runner.Close()

	report := &tryReport{out: out, json: c.JSON, manifest: m, script: filepath.Base(c.Policy)}
	if err := runner.Start(); err != nil {
		return errors.Join(report.add(0, policyrunner.Result{}, err, runner.TakeLogs()), errors.New("the policy did not start"))
	}
	if err := c.eachObservation(ctx, func(line int, observation []byte) error {
		result, err := runner.Think(observation, nil)
		return report.add(line, result, err, runner.TakeLogs())
	}); err != nil {
		return err
	}
	return report.finish(runner)
}

func (c *policyTryCmd) readInputs() (artifact policyrunner.Program, matchData []byte, err error) {
	code, err := readPolicyText(c.Policy)
	if err == nil && c.MatchData != "" {
		matchData, err = readPolicyText(c.MatchData)
	}
	artifact = policyrunner.Program{Runtime: "js", Code: code}
	if bytes.HasPrefix(code, []byte("\x00asm")) {
		artifact.Runtime = "wasm"
	}
	return artifact, matchData, err
}

func readPolicyText(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
}

func (c *policyTryCmd) eachObservation(ctx context.Context, think func(line int, observation []byte) error) (err error) {
	file := os.Stdin
	if c.Observations != "-" {
		if file, err = os.Open(c.Observations); err != nil {
			return err
		}
		defer file.Close()
	}
	lines := bufio.NewScanner(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, math.MaxInt)
	for line := 1; lines.Scan(); line++ {
		if observation := bytes.TrimSpace(lines.Bytes()); len(observation) > 0 {
			if err := errors.Join(think(line, observation), ctx.Err()); err != nil {
				return err
			}
		}
	}
	if err := lines.Err(); err != nil {
		return fmt.Errorf("reading the observations: %w", err)
	}
	return nil
}
