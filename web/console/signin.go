package console

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/operators"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/tenants"
)

// mountAccess adds the only POSTs that are no section's. They change nothing but their sender's own sign-in,
// and package operators puts them in the trail.
func (c *Console) mountAccess() {
	c.router.Get(strings.TrimSuffix(Root, "/"), http.RedirectHandler(Root, http.StatusSeeOther).ServeHTTP)
	c.handle(http.MethodGet, "", nil, (*Visit).front)
	c.handle(http.MethodPost, "", nil, func(v *Visit) error { return v.afterForm((*Visit).signInWithKey) })
	door := func(method, page string, h Handler) {
		c.handle(method, "{studio}/"+NoGame+"/"+page, nil, func(v *Visit) error {
			if err := v.locate(); err != nil {
				return err
			}
			return v.afterForm(h)
		})
	}
	door(http.MethodPost, "signin", (*Visit).signInWithKey)
	door(http.MethodPost, "signout", (*Visit).signOut)
	door(http.MethodGet, "invitation", (*Visit).showInvitation)
	door(http.MethodPost, "invitation", (*Visit).acceptWithKey)
	door(http.MethodPost, "openid", (*Visit).beginOpenID)
	door(http.MethodGet, "openid", (*Visit).finishOpenID)
	c.Section("account").Get("", func(v *Visit) error { return v.Render(Page{Title: "Your account", Data: v.Operator}, accountPage(v)) })
}

func (v *Visit) afterForm(h Handler) error {
	if err := v.CheckForm(); err != nil {
		return err
	}
	return h(v)
}

func doorPath(slug, page string) string { return pathOf(slug, NoGame, page) }

// InvitationURL is the link to send to an invited member. The origin is the console's.
func InvitationURL(origin, slug string, invitation operators.Invitation) string {
	return strings.TrimRight(origin, "/") + doorPath(slug, "invitation") + "?secret=" + invitation.Secret
}

// front leads to a studio in which the browser has a session.
func (v *Visit) front() error {
	if v.console.Dev {
		return v.Leave(pathOf(DevHandle, NoGame, "overview"))
	}
	for _, cookie := range v.R.Cookies() {
		if _, slug, ok := strings.Cut(cookie.Name, sessionCookie("")); ok {
			return v.Leave(landing(url.PathEscape(slug), ""))
		}
	}
	return v.offerSignIn(Page{}, "")
}

// askToSignIn answers in place of the page that was asked for, so a link to it still leads there.
func (v *Visit) askToSignIn() error {
	if v.R.Method != http.MethodGet {
		return v.offerSignIn(Page{Problem: fault.New(fault.BadToken, "you were signed out, so nothing was changed")}, "")
	}
	return v.offerSignIn(Page{status: http.StatusUnauthorized}, v.R.URL.RequestURI())
}

func (v *Visit) offerSignIn(page Page, next string) error {
	provider, err := v.providerHost()
	if err != nil {
		return err
	}
	page.Title, page.Leaves, page.bare = "Sign in", provider != "", true
	return v.Render(page, signInPage(v, provider, next))
}

func (v *Visit) signInWithKey() error {
	session, err := v.console.Operators.SignInWithKey(v.Context(), v.Form("key"), v.Address().String())
	if err != nil {
		return v.offerSignIn(Page{Problem: err}, v.Form("next"))
	}
	site, err := v.console.Tenants.Site(v.Context(), store.Tenant{Studio: session.Studio, Env: store.Live})
	if err != nil {
		return err
	}
	v.keepSession(site.Slug, session)
	return v.Leave(landing(site.Slug, v.Form("next")))
}

func (v *Visit) keepSession(slug string, session operators.Session) {
	v.SetCookie(sessionCookie(slug), session.Secret, "/", operators.SessionLife)
}

// landing is next if that is a page of the studio's, and otherwise its test environment.
func landing(slug, next string) string {
	test := tenants.Handle(slug, store.Test)
	if strings.HasPrefix(next, Root+slug+"/") || strings.HasPrefix(next, Root+test+"/") {
		if to, err := url.Parse(next); err == nil && !strings.Contains(to.Path, "..") {
			return to.RequestURI()
		}
	}
	return pathOf(test, NoGame, "overview")
}

func (v *Visit) signOut() error {
	err := v.console.Operators.SignOut(v.Context(), v.session, v.Form("everywhere") != "", v.Address().String())
	if err != nil && !fault.Is(err, fault.BadToken) {
		return err
	}
	v.keepSession(v.Site.Slug, operators.Session{})
	return v.Done("You are signed out.", landing(v.Site.Slug, ""))
}

func (v *Visit) showInvitation() error {
	member, err := v.console.Operators.Invited(v.Context(), v.Tenant.Studio, v.Query("secret"))
	if err != nil {
		return err
	}
	provider, err := v.providerHost()
	if err != nil {
		return err
	}
	return v.Render(Page{Title: "Invitation", Leaves: provider != ""}, invitationPage(v, member, provider))
}

func (v *Visit) acceptWithKey() error {
	session, key, err := v.console.Operators.Accept(v.Context(), v.Tenant.Studio, v.Form("secret"), operators.Account{}, v.Address().String())
	if err != nil {
		return err
	}
	v.keepSession(v.Site.Slug, session)
	return v.Render(Page{Title: "Your sign-in key"}, keyPage(v, key))
}
