// Package consent is the page on which a player lets a client play as one of their commanders, or refuses.
//
// It is never skipped, and only a posted Allow grants anything. Package owners decides what the player may
// do to a commander, and package oauth what becomes of the request. A refused form saves nothing.
package consent

import (
	"net/http"
	"net/url"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/oauth"
	"github.com/seatline/seatline/internal/owners"
	"github.com/seatline/seatline/web"
	"github.com/seatline/seatline/web/form"
)

const pageName = "consent"

type consent struct {
	oauth  *oauth.Server
	owners *owners.Service
}

// Mount adds the page.
func Mount(pages *web.Pages, requests *oauth.Server, rosters *owners.Service) {
	c := consent{requests, rosters}
	pages.Private(http.MethodGet, pageName, c.show)
	pages.Private(http.MethodPost, pageName, c.answer)
}

// view is the page.
type view struct {
	*web.Visit
	id      string
	request oauth.Request
	roster  []candidate
	// starting is offered for a new commander.
	starting *pb.Settings
	// grant is nil until the player has chosen among several commanders.
	grant   *grant
	message string
}

// with is this page's path with a commander chosen.
func (p *view) with(commander string) string {
	return p.Path(pageName + "?" + url.Values{"request": {p.id}, "commander": {commander}}.Encode())
}

func (p *view) render(status int) error {
	return p.Render(web.Page{Title: "Connect your AI", Status: status, Wide: true, Leaves: true}, page(p))
}

// load takes the posted values, or nil for a form that starts from the commander as it is.
func (c consent) load(v *web.Visit, posted url.Values) (p *view, err error) {
	query := v.R.URL.Query()
	p = &view{Visit: v, id: query.Get("request")}
	if p.request, err = c.oauth.Request(v.Context(), v.Site.Tenant, v.Game.ID, p.id); err != nil {
		return nil, err
	}
	if p.roster, err = c.candidates(v); err != nil {
		return nil, err
	}
	if p.starting, err = v.Starting(); err != nil {
		return nil, err
	}
	chosen, ok, err := choose(p.roster, query.Get("commander"))
	if ok {
		p.grant = newGrant(p, chosen, posted)
	}
	return p, err
}

func (c consent) show(v *web.Visit) error {
	p, err := c.load(v, nil)
	if err != nil {
		return err
	}
	return p.render(http.StatusOK)
}

func (c consent) answer(v *web.Visit) error {
	posted := v.R.PostForm
	if posted.Get("answer") == "deny" {
		to, err := c.oauth.Deny(v.Context(), v.Site.Tenant, v.Game.ID, v.R.URL.Query().Get("request"))
		if err != nil {
			return err
		}
		return v.Leave(to)
	}
	p, err := c.load(v, posted)
	switch {
	case err != nil:
		return err
	case p.grant == nil || !v.R.URL.Query().Has("commander"):
		return fault.New(fault.Invalid, "choose a commander first")
	case form.Stale(posted, p.grant.shown()):
		// Saving now would undo that change, and the player would allow what they have not seen.
		p.grant, p.message = newGrant(p, p.grant.commander, nil), "This commander was changed while the page was open. Here is how it is now; check it and allow again."
		return p.render(http.StatusConflict)
	case form.Edit(posted):
		return p.render(http.StatusOK)
	case posted.Get("answer") != "allow" || len(p.grant.problems()) > 0:
		return p.render(http.StatusUnprocessableEntity)
	}
	return c.allow(p)
}

func (c consent) allow(p *view) error {
	commander, err := p.grant.save(p.Context(), c.owners, p.Player.Owner)
	switch {
	case fault.Is(err, fault.Internal):
		return err
	case fault.Is(err, fault.Exists):
		p.grant.name.Problem = "You already have a commander of this name."
		return p.render(web.Status(err))
	case err != nil:
		p.message = web.Sentence(err)
		return p.render(web.Status(err))
	}
	to, err := c.oauth.Approve(p.Context(), p.Site.Tenant, p.Game.ID, p.id, commander, p.grant.granted)
	if err != nil {
		return err
	}
	return p.Leave(to)
}
