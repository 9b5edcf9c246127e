// Package login has the pages on which a player signs in and out: by a short code, a link, the studio's
// OpenID provider or, under `seatline dev`, their own word.
//
// Package signin decides. Nothing is spent by a GET of ours, and no link signs a browser in until its
// user has seen as whom.
package login

import (
	"net/http"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/signin"
	"github.com/seatline/seatline/web"
)

type login struct {
	signin *signin.Service
	dev    bool
}

// Mount adds the pages. The developer's login has a route only if dev is set.
func Mount(pages *web.Pages, dev bool) {
	l := login{pages.SignIn, dev}
	pages.Public(http.MethodGet, signin.CodePage, l.show)
	pages.Public(http.MethodPost, signin.CodePage, l.spendCode)
	pages.Public(http.MethodGet, signin.LinkPage, l.showLink)
	pages.Public(http.MethodPost, signin.LinkPage, l.spendLink)
	pages.Public(http.MethodGet, openIDPage, l.beginOpenID)
	pages.Callback(signin.CallbackPath("{studio}"), l.finishOpenID)
	pages.Public(http.MethodPost, "signout", signOut)
	if dev {
		pages.Public(http.MethodPost, devPage, l.admitDeveloper)
	}
}

// choices is the sign-in page.
type choices struct {
	next        string
	openID, dev bool
	// What was typed, and what was wrong with it.
	code, codeProblem, owner, ownerProblem string
}

func next(v *web.Visit) string { return web.SafePage(v.R.FormValue("next")) }

func (l login) show(v *web.Visit) error {
	if v.Player != nil {
		return v.Redirect(next(v))
	}
	return l.offer(v, choices{owner: devOwner}, http.StatusOK)
}

func (l login) offer(v *web.Visit, c choices, status int) error {
	provider, _, err := l.signin.Provider(v.Context(), v.Site.Tenant)
	if err != nil {
		return err
	}
	c.next, c.openID, c.dev = next(v), provider != nil, l.dev && web.Direct(v.R)
	return v.Render(web.Page{Title: "Sign in", Status: status}, signInPage(v, c))
}

func (l login) spendCode(v *web.Visit) error {
	code := v.R.PostForm.Get("code")
	session, err := l.signin.SpendCode(v.Context(), v.Site.Tenant, v.Game.ID, code, v.Address())
	if fault.Is(err, fault.Internal) {
		return err
	} else if err != nil {
		return l.offer(v, choices{code: code, codeProblem: web.Sentence(err), owner: devOwner}, web.Status(err))
	}
	return enter(v, session, next(v))
}

func (l login) showLink(v *web.Visit) error {
	token := v.R.URL.Query().Get("token")
	player, err := l.signin.PeekLink(v.Context(), v.Site.Tenant, v.Game.ID, token)
	if err != nil {
		return err
	}
	return v.Render(web.Page{Title: "Is this you?"}, linkPage(v, player, token))
}

func (l login) spendLink(v *web.Visit) error {
	session, err := l.signin.SpendLink(v.Context(), v.Site.Tenant, v.Game.ID, v.R.PostForm.Get("token"))
	if err != nil {
		return err
	}
	return enter(v, session, "")
}

func signOut(v *web.Visit) error { return enter(v, signin.Session{}, web.SignInPage(next(v))) }

func enter(v *web.Visit, session signin.Session, page string) error {
	if err := v.SwitchSession(session); err != nil {
		return err
	}
	return v.Redirect(page)
}
