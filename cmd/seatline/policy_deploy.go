package main

import (
	"context"
	"errors"

	"github.com/alecthomas/kong"

	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/policyrunner"
)

type policyDeployCmd struct {
	remoteFlags `embed:""`
}

func (c *policyDeployCmd) Run(ctx context.Context, command *kong.Context) error {
	if err := c.readPolicy(); err != nil {
		return err
	}
	game, err := c.connect(ctx, nil)
	if err != nil {
		return err
	}
	defer game.Close()

	var deployed matches.Deployed
	raw, err := game.call(ctx, "policy_deploy", struct {
		policyrunner.Artifact
		Role string `json:"role,omitzero"`
	}{c.artifact, c.Role}, &deployed)
	if err != nil {
		return err
	}
	if err := c.print(command.Stdout, raw, c.describe(deployed)); err != nil || deployed.OK {
		return err
	}
	return errors.New("the policy was refused, and the active one stays")
}

func (c *policyDeployCmd) describe(d matches.Deployed) *lines {
	var l lines
	switch {
	case d.Error != nil:
		l.say("%s", c.failure(d.Error))
	case d.Probe == nil:
	case d.Probe.Deferred:
		l.say("Version %d loads. It is probed, and then plays, when the commander is seated.", d.Version)
	default:
		l.say("Version %d is deployed. Its probe gave %s for %d fuel.", d.Version, counted(d.Probe.Intents, "intent"), d.Probe.Fuel)
		l.sayInvalid(d.Probe.Invalid)
	}
	l.sayLogs(d.Logs)
	return &l
}
