package consent

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strconv"
	"strings"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/owners"
	"github.com/seatline/seatline/web/form"
)

const maxRoleDoc = 140

// grant is the form: what the client would get.
type grant struct {
	// commander is nil for a new one, and name for one that exists.
	commander              *pb.Commander
	name, roles, isolation *form.Control
	settings               *form.Settings

	granted  []string
	isolated bool
}

func newGrant(p *view, c *pb.Commander, posted url.Values) *grant {
	g := &grant{commander: c}
	var options []form.Option
	var roles []string
	for _, role := range p.Game.Roles.Values {
		if c == nil || slices.Contains(c.GetRoles(), role) {
			roles = append(roles, role)
			options = append(options, form.Option{Value: role, Label: form.Words(role), Detail: opening(p.Game.RoleDocs[role])})
		}
	}
	current := cmp.Or(c.GetSettings(), p.starting)
	if posted == nil {
		g.settings = form.ShowSettings(p.Game, "", current)
		posted = url.Values{"name": {freeName(p.roster)}, "roles": roles, "isolation": {strconv.FormatBool(c.GetIsolation())}}
	} else {
		g.settings = form.ReadSettings(p.Game, "", current, posted)
	}

	judge := !form.Edit(posted)
	g.roles, g.granted = form.Roles("Roles that this AI may play", options, posted, judge)
	g.isolation, g.isolated = form.Isolation(posted)
	if c == nil {
		g.name = form.Name(posted, judge)
	}
	return g
}

// opening is the first sentence of a role's doc, the rest of which is for the agent.
func opening(doc string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(doc), "\n")
	if sentence, _, more := strings.Cut(line, ". "); more {
		line = sentence + "."
	}
	if letters := []rune(line); len(letters) > maxRoleDoc {
		return string(letters[:maxRoleDoc]) + "…"
	}
	return line
}

func (g *grant) id() string { return cmp.Or(g.commander.GetId(), fresh) }

// shown identifies the state of the commander that the form started from.
func (g *grant) shown() string {
	if g.commander == nil {
		return fresh
	}
	return form.State(g.commander.GetSettings(), g.commander.GetIsolation())
}

func (g *grant) problems() []*form.Control {
	return form.Problems(append([]*form.Control{g.name, g.roles, g.isolation}, g.settings.Controls()...)...)
}

// save makes the commander, or changes only what the player changed.
func (g *grant) save(ctx context.Context, rosters *owners.Service, o owners.Owner) (commander string, err error) {
	if g.commander == nil {
		made, err := rosters.CreateCommander(ctx, o, &pb.CreateCommanderRequest{
			Name: g.name.Value, Roles: g.granted, Isolation: g.isolated, Settings: g.settings.Value(),
		})
		return made.GetCommander().GetId(), err
	}
	if g.settings.Changes() == nil && g.isolated == g.commander.GetIsolation() {
		return g.id(), rosters.MayConnect(ctx, o, g.id())
	}
	_, err = rosters.UpdateCommander(ctx, o, &pb.UpdateCommanderRequest{Commander: g.id(), Isolation: &g.isolated, Settings: g.settings.Changes()})
	return g.id(), err
}
