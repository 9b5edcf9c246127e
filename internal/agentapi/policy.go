package agentapi

import (
	"math"

	"github.com/go-json-experiment/json"

	"github.com/seatline/seatline/internal/cluster"
	"github.com/seatline/seatline/internal/commanders"
	"github.com/seatline/seatline/internal/commanders/portable"
	"github.com/seatline/seatline/internal/commanders/settings"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/policyrunner"
	"github.com/seatline/seatline/internal/practice"
)

// artifactMembers are those of policy_deploy's arguments, and of practice_run's artifact.
var artifactMembers = []string{"runtime", "code", "include", "modules", "entry", "from", "knobs"}

func (a *arguments) artifact() *policyrunner.Artifact {
	artifact := &policyrunner.Artifact{
		Runtime: a.text("runtime"), Code: a.text("code"), Include: a.texts("include"), Entry: a.text("entry"), From: a.text("from"), Knobs: a.object("knobs"),
	}
	if a.has("modules") && json.Unmarshal(a.object("modules"), &artifact.Modules) != nil {
		a.fail("modules", "an object of file names and their texts")
	}
	return artifact
}

func (a *arguments) version() int { return int(min(a.integer("version", 1), math.MaxInt32)) }

func (c *call) deploy() (any, error) { return c.field(matches.Candidate{Artifact: c.args.artifact()}) }

func (c *call) rollBack() (any, error) {
	c.args.require("version")
	return c.field(matches.Candidate{Version: c.args.version()})
}

func (c *call) importPolicy() (any, error) {
	c.args.require("package")
	if c.args.err != nil {
		return nil, c.args.err
	}
	imported, err := portable.Unpack(unwrapped(c.args.values["package"]), c.surface, c.role)
	if err != nil {
		return nil, err
	}
	return c.field(matches.Candidate{Imported: imported})
}

// field probes a candidate on the role's seat, or without one on a simulator, and keeps it if it passes.
func (c *call) field(candidate matches.Candidate) (any, error) {
	if c.args.err != nil {
		return nil, c.args.err
	}
	return c.seated(func(seat *commanders.Seat) (any, error) {
		result, err := cluster.Deploy.Call(c.ctx, c.Router, c.at(seat), matches.DeployRequest{Caller: seat.Caller, Candidate: candidate})
		if !seat.Started && fault.Is(err, fault.GameUnreachable) {
			return c.fieldUnseated(candidate) // the game has not dialled in yet
		}
		return result, err
	}, func() (any, error) {
		if c.agent.ForOneSeat {
			return nil, errNoSeat
		}
		return c.fieldUnseated(candidate)
	})
}

func (c *call) fieldUnseated(candidate matches.Candidate) (any, error) {
	own, err := c.scoped(settings.Policy)
	if err != nil {
		return nil, err
	}
	m := c.surface.Manifest
	result, err := practice.Deploy.Call(c.ctx, c.Router, cluster.Address{Tenant: c.agent.Tenant}, practice.DeployRequest{
		Game: m.ID, Version: m.Version, Commander: c.agent.Commander, Role: c.role, Settings: settings.Encode(own), Candidate: candidate,
	})
	// If there is a seat by now, this makes its match look at the library.
	if result.OK && c.refresh() == nil {
		c.touch()
	}
	return result, err
}

func (c *call) direct() (any, error) {
	c.args.require("mode")
	req := matches.DirectRequest{Mode: c.args.text("mode"), Params: c.args.object("params"), TTLTicks: c.args.integer("ttlTicks", 0)}
	if c.args.err != nil {
		return nil, c.args.err
	}
	seat := c.agent.Open(c.role)
	if seat == nil {
		return nil, errNoSeat
	}
	req.Caller = seat.Caller
	return cluster.Direct.Call(c.ctx, c.Router, c.at(seat), req)
}
