package web

import (
	"context"
	"net/http"
	"net/netip"
	"net/url"

	"github.com/go-chi/chi/v5/middleware"
)

// Origin is an address at which pages are served.
type Origin struct {
	secure     bool
	protection *http.CrossOriginProtection
}

// NewOrigin is for the address as browsers reach it.
func NewOrigin(at *url.URL) (*Origin, error) {
	o := &Origin{secure: at.Scheme == "https", protection: http.NewCrossOriginProtection()}
	// A proxy may have changed Host.
	return o, o.protection.AddTrustedOrigin(at.Scheme + "://" + at.Host)
}

// Exchange is one request and its answer, with the cookies and form token that protect them.
type Exchange struct {
	W http.ResponseWriter
	R *http.Request

	origin *Origin
	jar    Jar
	token  string
}

// Jar names the cookies of one kind of visitor.
type Jar struct {
	// Path is where the Form cookie, the key of form tokens, is kept.
	Path, Form, Session string
	// Prefix goes before every cookie's name under TLS, so that a page without it cannot plant one.
	Prefix string
}

// Begin sets the headers that every answer has.
func (o *Origin) Begin(w http.ResponseWriter, r *http.Request, jar Jar) Exchange {
	protect(w.Header())
	return Exchange{W: w, R: r, origin: o, jar: jar}
}

// Context is the request's.
func (x *Exchange) Context() context.Context { return x.R.Context() }

// Address is the visitor's, as far as trusted proxies tell.
func (x *Exchange) Address() netip.Addr { return middleware.GetClientIPAddr(x.Context()) }

// Leave goes to any URL. It is a 303, so that no form is sent on.
func (x *Exchange) Leave(to string) error {
	x.W.Header().Set("Location", to)
	x.W.WriteHeader(http.StatusSeeOther)
	return nil
}
