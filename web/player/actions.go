package player

import (
	"net/http"
	"time"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/web"
	"github.com/seatline/seatline/web/form"
)

// action answers a form. If it returns an error, it has written nothing.
type action struct {
	run func(*view) error
	// urgent ones have an allowance of their own, which nothing else that the player does can use up.
	urgent bool
}

// actions are by the field "do".
var actions = map[string]action{
	"stop":       {(*view).stop, true},
	"withdraw":   {(*view).withdraw, true},
	"revoke":     {(*view).revoke, true},
	"revoke-all": {(*view).revokeAll, true},
	"hand-back":  {run: (*view).handBack},
	"answer":     {run: (*view).answer},
	"say":        {run: (*view).say},
	"token":      {run: (*view).makeToken},
	"save":       {run: (*view).save},
	"save-seat":  {run: (*view).saveSeat},
	"retire":     {run: (*view).retire},
	"roll-back":  {run: (*view).rollBack},
	"import":     {run: (*view).importPolicy},
	"practise":   {run: (*view).practise},
}

func (s *site) act(tab string) web.Handler {
	return func(v *web.Visit) error {
		do, known := actions[v.R.PostForm.Get("do")]
		if !known {
			return fault.New(fault.Invalid, "that form names nothing that this page can do")
		}
		allowance := "page"
		if do.urgent {
			allowance = "urgent"
		}
		p, err := s.open(v, tab, allowance)
		if err != nil {
			return err
		}
		p.posted = v.R.PostForm
		if err = do.run(p); err == nil || fault.Is(err, fault.Internal) {
			return err
		}
		p.refusal = web.Sentence(err)
		if err := p.readRoster(p.id()); err != nil {
			return err
		}
		return p.render(web.Status(err))
	}
}

// unfinished returns the status with which to show a form again, or 0 if it can be saved.
func (p *view) unfinished(controls ...*form.Control) int {
	if form.Edit(p.posted) {
		return http.StatusOK
	}
	if p.wrong = form.Problems(controls...); len(p.wrong) > 0 {
		return http.StatusUnprocessableEntity
	}
	return 0
}

// answering reports whether the posted form is this one, which then shows what was typed.
func (p *view) answering(do string) bool { return p.posted.Get("do") == do }

// outcome is what the page after an action says of it.
type outcome struct{ tone, text string }

var outcomes = map[string]outcome{
	"stopped":     {"good", "Stopped. The seat is yours: go back to the game to play it."},
	"stopped-bot": {"warn", "Stopped, but the game's bot got the seat, not you."},
	"stopped-mix": {"warn", "Stopped, but the game's bot got some of the seats, not you."},
	"no-seat":     {"info", "There was nothing to stop: this commander has no seat now."},
	"handed-back": {"good", "Handed back. If your AI has stopped, paste the kickoff prompt into it again."},
	"withdrawn":   {"good", "Withdrawn. It has no seat or reservation now; the game's bot plays any seat that it had."},
	"approved":    {"good", "Approved."},
	"declined":    {"good", "Declined."},
	"revoked":     {"good", "Disconnected. That AI can make no further call."},
	"revoked-all": {"good", "Disconnected. No AI can call as this commander now."},
	"created":     {"good", "Your new commander is ready."},
	"saved":       {"good", "Saved."},
	"saved-seat":  {"good", "Saved, for this match only."},
	"retired":     {"good", "The commander is retired."},
	"rolled-back": {"good", "That version is now in use."},
	"imported":    {"good", "Imported, and now in use."},
	"deferred":    {"good", "Imported. It gets its trial run when it is next seated."},
	"practising":  {"good", "The practice match has started."},
}

// The outcome rides in a cookie, since a link could make a query say "Stopped".
const outcomeCookie = "seatline_did"

// done goes on to a page, which says what has happened, unless the action failed.
func (p *view) done(err error, outcome, page string) error {
	if err != nil {
		return err
	}
	p.SetCookie(outcomeCookie, outcome, p.Path(""), 30*time.Second)
	return p.Redirect(page)
}

func (p *view) takeOutcome() {
	if name := p.Cookie(outcomeCookie); name != "" {
		p.outcome = outcomes[name]
		p.SetCookie(outcomeCookie, "", p.Path(""), 0)
	}
}
