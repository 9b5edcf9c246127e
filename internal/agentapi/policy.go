package agentapi

import (
	"github.com/seatline/seatline/internal/cluster"
	"github.com/seatline/seatline/internal/commanders"
	"github.com/seatline/seatline/internal/commanders/settings"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/policyrunner"
)

func (c *call) library() commanders.Library {
	return commanders.Library{Store: c.Commanders.Store, Tenant: c.agent.Tenant, Commander: c.agent.Commander, Role: c.role}
}

func (c *call) deploy() (any, error) {
	c.args.require("runtime", "code")
	artifact := policyrunner.Program{Runtime: c.args.text("runtime"), Code: []byte(c.args.text("code"))}
	if c.args.err != nil {
		return nil, c.args.err
	}
	return c.seated(func(seat *commanders.Seat) (any, error) {
		result, err := cluster.Deploy.Call(c.ctx, c.Router, c.at(seat), matches.DeployRequest{Caller: seat.Caller, Artifact: artifact})
		if !seat.Started && fault.Is(err, fault.GameUnreachable) {
			return c.deployForLater(artifact) // the game has not dialled in yet
		}
		return result, err
	}, func() (any, error) {
		if c.agent.ForOneSeat {
			return notInMatch()
		}
		return c.deployForLater(artifact)
	})
}

// deployForLater stores a policy that loads. It is probed, and only then plays, when there is a seat to observe.
func (c *call) deployForLater(artifact policyrunner.Program) (any, error) {
	m := c.surface.Manifest
	own, err := c.settings()
	if err != nil {
		return nil, err
	}
	if !settings.Grants(own, settings.Policy) {
		return nil, matches.OutOfScope(settings.Policy)
	}
	anyWorker := cluster.Address{Tenant: c.agent.Tenant}
	result, err := cluster.CheckPolicy.Call(c.ctx, c.Router, anyWorker, cluster.CheckRequest{Game: m.ID, Version: m.Version, Artifact: artifact})
	if err != nil || !result.OK {
		return result, err
	}
	if result.Version, err = c.library().Add(c.ctx, artifact, c.surface.PolicyHash, matches.Pending); err != nil {
		return nil, err
	}
	// If there is a seat by now, this makes its match look at the library.
	if c.refresh() == nil {
		c.touch()
	}
	return result, nil
}

func (c *call) policyStatus() (any, error) {
	return c.seated(func(seat *commanders.Seat) (any, error) {
		report, err := cluster.PolicyStatus.Call(c.ctx, c.Router, c.at(seat), seat.Caller)
		if err != nil || seat.Started || report.Policy == nil {
			return report, err
		}
		// Until the next match starts, the figures worth reading are those of the last one.
		saved, err := c.library().Report(c.ctx, c.surface.PolicyHash)
		if saved.Policy != nil && saved.Policy.Version == report.Policy.Version {
			report.Policy = saved.Policy
		}
		return report, err
	}, func() (any, error) { return c.library().Report(c.ctx, c.surface.PolicyHash) })
}
