package console

import (
	"net/url"
	"time"

	"github.com/seatline/seatline/internal/operators"
	"github.com/seatline/seatline/internal/signin"
)

const tripLife = 15 * time.Minute

// trip is what the browser keeps while it is at the provider.
type trip struct {
	Flow             signin.Flow
	Next, Invitation string
}

// Each studio has its own, so that one's provider cannot answer for another's.
func (v *Visit) tripCookie() string { return "seatline_console_openid_" + v.Site.Slug }

// Origin is the console's, with no slash at its end.
func (v *Visit) Origin() string { return v.console.URL.Scheme + "://" + v.console.URL.Host }

// RedirectURI is what the studio's OpenID provider must allow, for operators to use it.
func (v *Visit) RedirectURI() string { return v.Origin() + doorPath(v.Site.Slug, "openid") }

// providerHost is empty if the studio has no provider, or is not known yet.
func (v *Visit) providerHost() (string, error) {
	issuer, err := v.console.SignIn.OperatorsIssuer(v.Context(), v.Tenant.Studio)
	if err != nil {
		return "", err
	}
	at, err := url.Parse(issuer)
	if err != nil {
		return "", err
	}
	return at.Host, nil
}

func (v *Visit) beginOpenID() error {
	to, flow, err := v.console.SignIn.BeginOperator(v.Context(), v.Tenant.Studio, v.RedirectURI(), v.Address())
	if err != nil {
		return err
	}
	if err := v.Keep(v.tripCookie(), trip{flow, v.Form("next"), v.Form("secret")}, "/", tripLife); err != nil {
		return err
	}
	return v.Leave(to)
}

func (v *Visit) finishOpenID() (err error) {
	var t trip
	// Without its cookie the flow is empty, and is refused.
	v.Recall(v.tripCookie(), &t)
	var account operators.Account
	account.Issuer, account.Subject, err = v.console.SignIn.FinishOperator(v.Context(), v.Tenant.Studio, v.RedirectURI(), t.Flow, v.R.URL.Query(), v.Address())
	if err != nil {
		return err
	}
	v.SetCookie(v.tripCookie(), "", "/", 0)
	var session operators.Session
	if t.Invitation != "" {
		session, _, err = v.console.Operators.Accept(v.Context(), v.Tenant.Studio, t.Invitation, account, v.Address().String())
	} else {
		session, err = v.console.Operators.SignInWithAccount(v.Context(), v.Tenant.Studio, account, v.Address().String())
	}
	if err != nil {
		return v.offerSignIn(Page{Problem: err}, t.Next)
	}
	v.keepSession(v.Site.Slug, session)
	return v.Leave(landing(v.Site.Slug, t.Next))
}
