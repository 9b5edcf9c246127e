package agentapi

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/seatline/seatline/internal/cluster"
	"github.com/seatline/seatline/internal/commanders"
	"github.com/seatline/seatline/internal/commanders/settings"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/surface"
)

func (c *call) library(role string) commanders.Library {
	return commanders.Library{Store: c.Commanders.Store, Tenant: c.agent.Tenant, Commander: c.agent.Commander, Role: role}
}

type policyReport struct {
	commanders.Report
	// Approval is the role's latest request to its owner.
	Approval *matches.Approval `json:"approval,omitzero"`
}

func (c *call) policyStatus() (_ any, err error) {
	var report policyReport
	if report.Report, err = c.library(c.role).Report(c.ctx, c.surface.PolicyHash); err != nil {
		return nil, err
	}
	if report.Approval, _, err = c.Commanders.Approval(c.ctx, c.agent, c.role); err != nil {
		return nil, err
	}
	return c.seated(func(seat *commanders.Seat) (any, error) {
		saved := report.Policy
		playing, err := cluster.PolicyStatus.Call(c.ctx, c.Router, c.at(seat), seat.Caller)
		if err != nil {
			return nil, err
		}
		report.PolicyReport = playing
		// Until the next match starts, the figures worth reading are those of the last one.
		if live := report.Policy; !seat.Started && live != nil && saved != nil && saved.Version == live.Version {
			saved.Modes, saved.Steering = live.Modes, live.Steering
			report.Policy = saved
		}
		return report, nil
	}, func() (any, error) { return report, nil })
}

// exported has the package whole, or one page of its text.
type exported struct {
	Version int            `json:"version"`
	Package jsontext.Value `json:"package,omitzero"`
	*page
}

func (c *call) export() (any, error) {
	version, number := c.args.version(), c.args.integer("page", 1)
	if c.args.err != nil {
		return nil, c.args.err
	}
	if _, err := c.scoped(settings.Policy); err != nil {
		return nil, err
	}
	c.touch()
	out, err := c.library(c.role).Export(c.ctx, c.surface, version)
	if err != nil {
		return nil, err
	}
	if out.Imported {
		return nil, fault.New(fault.Forbidden, "that version was imported, and an imported policy's text is withheld")
	}
	result := exported{Version: out.Version, Package: out.Package}
	if number > 1 || encodedLength(result) > maxResultChars {
		result.Package = nil
		result.page, err = pageOf(surface.Pages(string(out.Package)), number)
	}
	return result, err
}

func (c *call) publish() (any, error) {
	own, err := c.scoped(settings.Publish)
	if err != nil {
		return nil, err
	}
	c.touch()
	entry, approval, err := c.library(c.role).Publish(c.ctx, c.surface, settings.Supervises(own))
	if approval != nil {
		return matches.Deployed{Approval: approval}, err
	}
	return map[string]string{"policyId": entry}, err
}
