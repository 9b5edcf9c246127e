package lobby

import (
	"fmt"
	"slices"
	"strings"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/commanders"
	"github.com/seatline/seatline/internal/commanders/settings"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/matches"
)

const maxSeats = 256

// plan has an assignment for every seat, in the manifest's order.
type plan []planned

type planned struct {
	*pb.Assignment
	// field is where the request has it, for error messages.
	field string
}

func planSeats(m *manifest.Manifest, teams []string, assignments []*pb.Assignment) (plan, error) {
	roles := m.Roles.Values
	if len(teams)*len(roles) > maxSeats {
		return nil, fault.New(fault.Invalid, "a match has %d seats at most, and its teams and roles make %d", maxSeats, len(teams)*len(roles))
	}
	var p plan
	for _, team := range teams {
		for _, role := range roles {
			p = append(p, planned{Assignment: &pb.Assignment{Team: team, Role: role, Kind: matches.Bot}})
		}
	}
	if len(assignments) > len(p) {
		return nil, fault.New(fault.Invalid, "there are %d assignments for %d seats", len(assignments), len(p))
	}
	var problems []error
	for i, a := range assignments {
		assigned := planned{a, fmt.Sprintf("assignments[%d]", i)}
		_, settingsErr := settings.Check(m, a.GetSettings())
		problems = append(problems, p.place(teams, roles, assigned), assigned.check(m), fault.Under(assigned.field, settingsErr))
	}
	return p, fault.Join(problems...)
}

func (p plan) place(teams, roles []string, a planned) error {
	team, role := slices.Index(teams, a.GetTeam()), slices.Index(roles, a.GetRole())
	if team < 0 {
		return fault.New(fault.Invalid, "%s.team must be one of: %s", a.field, strings.Join(teams, ", "))
	}
	if role < 0 {
		return fault.New(fault.Invalid, "%s.role must be one of: %s", a.field, strings.Join(roles, ", "))
	}
	seat := &p[team*len(roles)+role]
	if seat.field != "" {
		return fault.New(fault.Invalid, "%s names the same seat as %s", a.field, seat.field)
	}
	*seat = a
	return nil
}

func (a planned) check(m *manifest.Manifest) error {
	kind := a.GetKind()
	automated := kind == matches.Agent || kind == matches.Policy
	switch {
	case !automated && !slices.Contains([]string{matches.Human, matches.Bot, matches.None}, kind):
		return fault.New(fault.Invalid, `%s.kind must be "agent", "policy", "human", "bot" or "none"`, a.field)
	case kind == matches.Policy && m.Control.Policy == nil:
		return fault.New(fault.ModeUnavailable, `%s.kind "policy" needs control.policy in the manifest`, a.field)
	case kind == matches.Policy && (a.GetCommander() == "") == (a.GetPolicy() == ""):
		return fault.New(fault.Invalid, `%s needs either a commander or a policy from the pool`, a.field)
	case kind != matches.Policy && a.GetPolicy() != "":
		return fault.New(fault.Invalid, `%s.policy needs kind "policy"`, a.field)
	case !automated && a.GetCommander() != "":
		return fault.New(fault.Invalid, `%s.commander needs kind "agent" or "policy"`, a.field)
	case !automated && a.GetOwnerControl():
		return fault.New(fault.Invalid, `%s.ownerControl needs kind "agent" or "policy"`, a.field)
	case kind != matches.Agent && a.GetSettings().GetScopes() != nil, !automated && a.GetSettings().GetMandate() != nil:
		return fault.New(fault.Invalid, `%s.settings can have scopes only with kind "agent", and a mandate only with "agent" or "policy"`, a.field)
	case automated || kind == matches.Human:
		return commanders.CheckOwner(a.field+".owner", a.GetOwner())
	case a.GetOwner() != "":
		return fault.New(fault.Invalid, `%s.owner needs kind "agent", "policy" or "human"`, a.field)
	default:
		return nil
	}
}

// byHand reports whether a human may act in the seat.
func (a planned) byHand() bool { return a.GetKind() == matches.Human || a.GetOwnerControl() }

// played reports whether the seat is its owner's to play. One that was withdrawn from has an owner, and a bot.
func (a planned) played() bool {
	return slices.Contains([]string{matches.Agent, matches.Policy, matches.Human}, a.GetKind())
}

// rivals reports whether the seat's owner has an agent in it and another on a different team, even an allied one.
func (p plan) rivals(seat planned) bool {
	return seat.GetKind() == matches.Agent && slices.ContainsFunc(p, func(other planned) bool {
		return other.GetKind() == matches.Agent && other.GetOwner() == seat.GetOwner() && other.GetTeam() != seat.GetTeam()
	})
}

func (p plan) sameOwnerOpposed(sides matches.Sides) bool {
	side := map[string]string{}
	for _, seat := range p {
		if !seat.played() {
			continue
		}
		if team, known := side[seat.GetOwner()]; known && sides.Opposed(team, seat.GetTeam()) {
			return true
		}
		side[seat.GetOwner()] = seat.GetTeam()
	}
	return false
}
