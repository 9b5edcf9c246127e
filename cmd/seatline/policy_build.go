package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/alecthomas/kong"
	"github.com/go-json-experiment/json"

	"github.com/seatline/seatline/internal/policyrunner"
)

type policyBuildCmd struct {
	Policy   string `arg:"" help:"The policy: a script, a module, a folder of modules, a .wasm file or an artifact as .json."`
	Manifest string `required:"" type:"path" placeholder:"PATH" help:"The game's manifest, or its folder."`
	Out      string `placeholder:"FILE" help:"Write the script or binary that would run. To a .json file, write the artifact that policy_deploy takes."`
}

func (c *policyBuildCmd) Run(ctx context.Context, command *kong.Context) error {
	m, err := readManifest(c.Manifest)
	if err != nil {
		return err
	}
	artifact, err := readArtifact(c.Policy)
	if err != nil {
		return err
	}
	engine, err := policyrunner.Open(ctx, policyrunner.Config{})
	if err != nil {
		return err
	}
	defer engine.Close()
	program, err := engine.Build(ctx, m, artifact)
	if err != nil {
		return c.refusal(artifact, err)
	}
	instance, err := engine.Load(m, program, 0)
	if err != nil {
		return c.refusal(artifact, err)
	}
	defer instance.Close()
	if err := c.write(artifact, program); err != nil {
		return err
	}

	summary := fmt.Sprintf("ok: %s, %d of %d bytes", program.Runtime, len(program.Code), m.Control.Policy.MaxArtifactBytes)
	if len(artifact.Modules) > 0 {
		summary += ", from " + counted(len(artifact.Modules), "module")
	}
	if detail := instance.Detail(); len(detail) > 0 {
		summary += "\ndetail: " + strings.Join(detail, ", ")
	}
	if modes := instance.Modes(); modes != nil {
		summary += "\nmodes: " + withoutControls(string(modes))
	}
	_, err = fmt.Fprintln(command.Stdout, summary)
	return err
}

// refusal words a policy's fault with the author's name for its file, and what it had logged.
func (c *policyBuildCmd) refusal(artifact policyrunner.Artifact, err error) error {
	failure, ok := errors.AsType[*policyrunner.Error](err)
	if !ok {
		return err
	}
	failure.File = authorsFile(c.Policy, artifact, failure.File)
	text := withoutControls(failure.Error())
	for _, logged := range failure.Logs {
		text += "\nlog: " + withoutControls(logged)
	}
	return errors.New(text)
}

func (c *policyBuildCmd) write(artifact policyrunner.Artifact, program policyrunner.Program) (err error) {
	if c.Out == "" {
		return nil
	}
	data := program.Code
	if filepath.Ext(c.Out) == ".json" {
		if data, err = json.Marshal(artifact, json.Deterministic(true)); err != nil {
			return err
		}
	}
	return os.WriteFile(c.Out, data, 0o644)
}
