package player

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"

	"github.com/go-chi/chi/v5"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/web"
	"github.com/seatline/seatline/web/form"
)

// view is one tab of one commander, as last read.
type view struct {
	*web.Visit
	*site
	tab string

	roster []*pb.CommanderConsole
	held   []*pb.HeldSeat
	// shown is nil while the player has no commander.
	shown *pb.CommanderConsole
	// offered is what a new commander starts with.
	offered *pb.Settings
	// playing is the version that the commander's match is pinned to, or else the promoted one.
	playing *manifest.Manifest

	seats     []*pb.SeatConsole
	approvals []*pb.Approval
	messages  []message
	policies  []*pb.Policy
	// result is of the match that ended while this view was streamed.
	result *pb.TeamOutcome

	// posted is the form that is being answered, if any. refusal and wrong say why it was not taken.
	posted  url.Values
	refusal string
	wrong   []*form.Control
	outcome outcome
	// token has just been made, and is never shown again.
	token string
}

var errNoCommander = fault.New(fault.NotFound, "you have no such commander")

// open reads the roster, and chooses the commander that the path names.
func (s *site) open(v *web.Visit, tab, allowance string) (*view, error) {
	if err := s.allow(v, allowance); err != nil {
		return nil, err
	}
	p := &view{Visit: v, site: s, tab: tab}
	return p, p.readRoster(chi.URLParam(v.R, "commander"))
}

// readRoster chooses, for no id, the commander that most needs looking at.
func (p *view) readRoster(id string) error {
	console, err := p.owners.GetConsole(p.Context(), p.Player.Owner, &pb.GetConsoleRequest{})
	if err != nil {
		return err
	}
	p.roster, p.held, p.shown, p.playing = console.GetCommanders(), console.GetSeats(), nil, p.Game
	for _, c := range p.roster {
		if c.GetCommander().GetId() == id || id == "" && (p.shown == nil || p.standing(c).rank > p.standing(p.shown).rank) {
			p.shown = c
		}
	}
	if p.shown == nil && id != "" {
		return errNoCommander
	}
	if p.commander().GetMatch() == "" {
		return nil
	}
	pinned, err := p.owners.Commanders.Playing(p.Context(), p.Site.Tenant, p.id())
	if err == nil {
		p.playing = pinned.Manifest
	}
	return err
}

// readTab reads what the roster does not say. If a seat has changed hands meanwhile, it starts again, once.
func (p *view) readTab() error {
	err := p.readDetail()
	if fault.Is(err, fault.NotFound) || fault.Is(err, fault.Forbidden) {
		if err = p.readRoster(p.id()); err == nil {
			err = p.readDetail()
		}
	}
	return err
}

func (p *view) readDetail() error {
	if p.shown == nil || p.shown.GetClosed() {
		p.seats, p.approvals, p.messages, p.policies = nil, nil, nil, nil
		return nil
	}
	if err := p.readSeats(); err != nil {
		return err
	}
	if err := p.readApprovals(); err != nil {
		return err
	}
	switch {
	case p.tab == playTab && p.chats():
		return p.readMessages()
	case p.tab == libraryTab && p.Game.Control.Policy != nil:
		return p.readPolicies()
	}
	return nil
}

func (p *view) commander() *pb.Commander { return p.shown.GetCommander() }

func (p *view) id() string { return p.commander().GetId() }

func (p *view) name() string { return p.commander().GetName() }

// role is the one that the query names, or else the one that the commander sits in, or else its first.
func (p *view) role() string {
	roles := p.commander().GetRoles()
	if asked := p.R.URL.Query().Get("role"); slices.Contains(roles, asked) {
		return asked
	}
	if seats := p.sitting(); len(seats) > 0 {
		return seats[0].GetTarget().GetRole()
	}
	return cmp.Or(roles...)
}

func pageOf(commander, tab string) string {
	if tab == playTab {
		return "commanders/" + commander
	}
	return "commanders/" + commander + "/" + tab
}

// to is the path of one of the shown commander's tabs.
func (p *view) to(tab string) string { return p.Path(pageOf(p.id(), tab)) }

// here is the page to which this tab's forms are posted.
func (p *view) here() string {
	if p.tab == libraryTab {
		return pageOf(p.id(), p.tab) + "?role=" + url.QueryEscape(p.role())
	}
	return pageOf(p.id(), p.tab)
}

func (s *site) show(tab string) web.Handler {
	return func(v *web.Visit) error {
		p, err := s.open(v, tab, "page")
		if err != nil {
			return err
		}
		p.takeOutcome()
		return p.render(http.StatusOK)
	}
}

func (p *view) render(status int) error {
	if err := p.readTab(); err != nil {
		return err
	}
	page := web.Page{Title: p.name(), Status: status, Wide: true, Assets: assets}
	if p.shown == nil {
		page.Title = "Let your AI play"
		return p.Render(page, welcome(p))
	}
	return p.Render(page, commanderPage(p))
}
