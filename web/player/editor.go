package player

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/web"
	"github.com/seatline/seatline/web/form"
)

// editor is the form for the shown commander, or for a new one if none is.
type editor struct {
	name, roles, isolation *form.Control
	settings               *form.Settings

	chosen   []string
	isolated bool
}

func (p *view) editor() *editor {
	c, posted := p.commander(), p.posted
	current := cmp.Or(c.GetSettings(), p.offered)
	e := &editor{settings: form.ShowSettings(p.Game, "", current)}
	switch {
	case p.answering("save"):
		e.settings = form.ReadSettings(p.Game, "", current, posted)
	case c == nil:
		posted = url.Values{"roles": p.Game.Roles.Values}
	default:
		posted = url.Values{"name": {c.GetName()}, "roles": c.GetRoles(), "isolation": {strconv.FormatBool(c.GetIsolation())}}
	}
	judge := p.answering("save") && !form.Edit(posted)
	e.name = form.Name(posted, judge)
	e.roles, e.chosen = form.Roles("Roles that it may play", options(p.Game.Roles.Values), posted, judge)
	e.isolation, e.isolated = form.Isolation(posted)
	return e
}

func (e *editor) controls() []*form.Control {
	return append([]*form.Control{e.name, e.roles, e.isolation}, e.settings.Controls()...)
}

func commanderState(c *pb.Commander) string {
	return form.State(c.GetSettings(), c.GetName(), c.GetRoles(), c.GetIsolation())
}

// unchanged refuses a stale form.
func (p *view) unchanged(state string) error {
	if !form.Stale(p.posted, state) {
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
	starting, err := v.Starting()
	if err != nil {
		return err
	}
	p := &view{Visit: v, site: s, posted: v.R.PostForm, offered: starting}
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
