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

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/seatline/seatline/internal/policyrunner"
)

type policyCmd struct {
	New   policyNewCmd   `cmd:"" help:"Start a TypeScript policy, with the game's types."`
	Build policyBuildCmd `cmd:"" help:"Build and load a policy as the service would."`
	Try   policyTryCmd   `cmd:"" help:"Run a policy over recorded observations, in the sandbox that matches use."`

	Practice policyPracticeCmd `cmd:"" help:"Play a policy against a running game's bots."`
	Deploy   policyDeployCmd   `cmd:"" help:"Make a policy a commander's active one, in a running game."`
}

type policyTryCmd struct {
	Policy       string `arg:"" help:"The policy: a script, a module, a folder of modules, a .wasm file or an artifact as .json."`
	Manifest     string `required:"" type:"path" placeholder:"PATH" help:"The game's manifest, or its folder."`
	Observations string `required:"" type:"existingfile" placeholder:"FILE.jsonl" help:"One observation a line, or - for standard input."`
	MatchData    string `type:"existingfile" placeholder:"FILE" help:"The JSON to pass to init."`
	Directive    string `placeholder:"JSON" help:"The mode and params to pass to think, in place of the policy's default."`
	Seed         uint64 `placeholder:"N" help:"The seed of Math.random (default 0)."`
	JSON         bool   `help:"Print one line of JSON for each observation."`
}

func (c *policyTryCmd) Run(ctx context.Context) error { return c.run(ctx, os.Stdout) }

func (c *policyTryCmd) run(ctx context.Context, out io.Writer) error {
	m, err := readManifest(c.Manifest)
	if err != nil {
		return err
	}
	artifact, err := readArtifact(c.Policy)
	if err != nil {
		return err
	}
	var matchData []byte
	if c.MatchData != "" {
		if matchData, err = readPolicyText(c.MatchData); err != nil {
			return err
		}
	}
	engine, err := policyrunner.Open(ctx, policyrunner.Config{})
	if err != nil {
		return err
	}
	defer engine.Close()

	report := &tryReport{out: out, json: c.JSON, manifest: m, path: c.Policy, artifact: artifact}
	program, err := engine.Build(ctx, m, artifact)
	if err != nil {
		return report.refuse(err, nil)
	}
	runner := engine.Run(m, program, c.Seed, matchData)
	defer runner.Close()
	if err := runner.Start(); err != nil {
		return report.refuse(err, runner.TakeLogs())
	}
	directive, err := c.directive(runner.Modes())
	if err != nil {
		return err
	}
	if err := c.eachObservation(ctx, func(line int, observation []byte) error {
		result, err := runner.Think(observation, directive)
		return report.add(line, result, err, runner.TakeLogs())
	}); err != nil {
		return err
	}
	return report.finish(runner)
}

// directive checks --directive as policy_direct would. Without the flag it is nil, which is the policy's default.
func (c *policyTryCmd) directive(declaration []byte) ([]byte, error) {
	if c.Directive == "" {
		return nil, nil
	}
	var asked struct {
		Mode   string         `json:"mode"`
		Params jsontext.Value `json:"params"`
	}
	if err := json.Unmarshal([]byte(c.Directive), &asked, json.RejectUnknownMembers(true)); err != nil {
		return nil, fmt.Errorf(`--directive must be {"mode":…,"params":{…}}: %w`, err)
	}
	if declaration == nil {
		return nil, errors.New("--directive needs a policy that declares modes")
	}
	modes, err := policyrunner.ParseModes(declaration)
	if err != nil {
		return nil, err
	}
	directive, violation := modes.Directive(asked.Mode, asked.Params)
	if violation != nil {
		return nil, fmt.Errorf("--directive does not fit the policy's modes: %w", violation)
	}
	return directive, nil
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
