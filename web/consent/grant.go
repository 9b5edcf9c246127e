package consent

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/commanders"
	"github.com/seatline/seatline/internal/commanders/settings"
	"github.com/seatline/seatline/internal/owners"
	"github.com/seatline/seatline/web/form"
)

const (
	maxName    = 64
	maxRoleDoc = 140
)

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
	g := &grant{commander: c, roles: &form.Control{Kind: form.Checks, Name: "roles", Label: "Roles that this AI may play"}}
	var roles []string
	for _, role := range p.Game.Roles.Values {
		if c == nil || slices.Contains(c.GetRoles(), role) {
			roles = append(roles, role)
			g.roles.Options = append(g.roles.Options, form.Option{Value: role, Label: form.Words(role), Detail: opening(p.Game.RoleDocs[role])})
		}
	}
	if posted == nil {
		g.settings = form.ShowSettings(p.Game, "", c.GetSettings())
		posted = url.Values{"name": {freeName(p.roster)}, "roles": roles, "isolation": {strconv.FormatBool(c.GetIsolation())}}
	} else {
		g.settings = form.ReadSettings(p.Game, "", c.GetSettings(), posted)
	}

	judge := !form.Edit(posted)
	if g.granted = g.roles.Choose(posted["roles"]...); len(g.granted) == 0 && judge {
		g.roles.Problem = "Choose at least one."
	}
	g.isolation = &form.Control{Kind: form.Checks, Name: "isolation", Label: "Isolation", Options: []form.Option{{
		Value: "true", Label: "Keep this commander apart from my others",
		Detail: "You state that its AI shares no conversation with theirs. Only then can they play on different teams.",
	}}}
	g.isolated = len(g.isolation.Choose(posted.Get("isolation"))) > 0
	if c == nil {
		g.name = &form.Control{Name: "name", Label: "Name", Value: strings.TrimSpace(posted.Get("name")), Hint: "Other players may see it."}
		if judge && (commanders.CheckOwner("name", g.name.Value) != nil || utf8.RuneCountInString(g.name.Value) > maxName) {
			g.name.Problem = fmt.Sprintf("Enter a name of up to %d ordinary characters.", maxName)
		}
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
	s := g.commander.GetSettings()
	state := fmt.Appendf(nil, "%q %q %q %t", s.GetScopes().GetGranted(), settings.Show(s), s.GetBotLevel(), g.commander.GetIsolation())
	return fmt.Sprintf("%.12x", sha256.Sum256(state))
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
