package player

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/commanders"
	"github.com/seatline/seatline/internal/commanders/settings"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/web"
	"github.com/seatline/seatline/web/form"
)

const maxName = 64

// editor is the form for the shown commander, or for a new one if none is.
type editor struct {
	name, roles, isolation *form.Control
	settings               *form.Settings

	chosen   []string
	isolated bool
}

func (p *view) editor() *editor {
	c, posted := p.commander(), p.posted
	e := &editor{settings: form.ShowSettings(p.Game, "", c.GetSettings())}
	switch {
	case p.answering("save"):
		e.settings = form.ReadSettings(p.Game, "", c.GetSettings(), posted)
	case c == nil:
		posted = url.Values{"roles": p.Game.Roles.Values}
	default:
		posted = url.Values{"name": {c.GetName()}, "roles": c.GetRoles(), "isolation": {strconv.FormatBool(c.GetIsolation())}}
	}
	e.name = &form.Control{Name: "name", Label: "Name", Value: strings.TrimSpace(posted.Get("name")), Hint: "Other players may see it."}
	e.roles = &form.Control{Kind: form.Checks, Name: "roles", Label: "Roles that it may play", Options: options(p.Game.Roles.Values)}
	e.isolation = &form.Control{Kind: form.Checks, Name: "isolation", Label: "Isolation", Options: []form.Option{{
		Value: "true", Label: "Keep this commander apart from my others",
		Detail: "You state that its AI shares no conversation with theirs. Only then can they play on different teams.",
	}}}
	e.chosen, e.isolated = e.roles.Choose(posted["roles"]...), len(e.isolation.Choose(posted.Get("isolation"))) > 0
	if p.answering("save") && !form.Edit(posted) {
		if len(e.chosen) == 0 {
			e.roles.Problem = "Choose at least one."
		}
		if commanders.CheckOwner("name", e.name.Value) != nil || utf8.RuneCountInString(e.name.Value) > maxName {
			e.name.Problem = fmt.Sprintf("Enter a name of up to %d ordinary characters.", maxName)
		}
	}
	return e
}

func (e *editor) controls() []*form.Control {
	return append([]*form.Control{e.name, e.roles, e.isolation}, e.settings.Controls()...)
}

func settingsState(s *pb.Settings) string {
	return digest(fmt.Sprintf("%q %q %q", s.GetScopes().GetGranted(), settings.Show(s), s.GetBotLevel()))
}

func commanderState(c *pb.Commander) string {
	return digest(fmt.Sprintf("%q %q %t %s", c.GetName(), c.GetRoles(), c.GetIsolation(), settingsState(c.GetSettings())))
}

// unchanged refuses a form that started from another state, which saving would bring back unseen.
func (p *view) unchanged(state string) error {
	if p.posted.Get("shown") == state {
		return nil
	}
	p.posted = nil
	return fault.New(fault.Conflict, "these settings were changed while the page was open, so nothing was saved; here is how they are now")
}

func (p *view) save() error {
	if err := p.unchanged(commanderState(p.commander())); err != nil {
		return err
	}
	e := p.editor()
	if status := p.unfinished(e.controls()...); status != 0 {
		return p.render(status)
	}
	req := &pb.UpdateCommanderRequest{Commander: p.id(), Name: &e.name.Value, Settings: e.settings.Changes()}
	// Only what the player changed is sent.
	if !slices.Equal(e.chosen, p.commander().GetRoles()) {
		req.Roles = e.chosen
	}
	if e.isolated != p.commander().GetIsolation() {
		req.Isolation = &e.isolated
	}
	_, err := p.owners.UpdateCommander(p.Context(), p.Player.Owner, req)
	return p.done(err, "saved", p.here())
}

func (p *view) retire() error {
	if !p.posted.Has("sure") {
		return fault.New(fault.Invalid, "tick the box to retire this commander")
	}
	_, err := p.owners.RetireCommander(p.Context(), p.Player.Owner, &pb.RetireCommanderRequest{Commander: p.id()})
	return p.done(err, "retired", "")
}

// create shows and takes the form for a new commander.
func (s *site) create(v *web.Visit) error {
	if err := s.allow(v, "page"); err != nil {
		return err
	}
	p := &view{Visit: v, site: s, posted: v.R.PostForm}
	e, status := p.editor(), http.StatusOK
	if p.answering("save") {
		status = p.unfinished(e.controls()...)
	}
	if status == 0 {
		made, err := s.owners.CreateCommander(v.Context(), v.Player.Owner, &pb.CreateCommanderRequest{
			Name: e.name.Value, Roles: e.chosen, Isolation: e.isolated, Settings: e.settings.Value(),
		})
		if err == nil || fault.Is(err, fault.Internal) {
			return p.done(err, "created", pageOf(made.GetCommander().GetId(), playTab))
		}
		p.refusal, status = web.Sentence(err), web.Status(err)
	}
	return v.Render(web.Page{Title: "New commander", Status: status, Wide: true, Assets: assets}, newCommander(p, e))
}
