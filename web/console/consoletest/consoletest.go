// Package consoletest runs a service with its console, and signs tests in to it: over plain HTTP, or, under the
// build tag full, in headless Chromium. As in production, the console has an origin of its own.
//
//	c := consoletest.Start(t)
//	page := c.Admin().Get(c.URL("agents"))
//	b := c.Browser(operators.Admin)
//	b.Go(c.URL("agents"))
//	b.Check() // no console errors, no serious axe findings
package consoletest

import (
	"crypto/rand"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/operators"
	"github.com/seatline/seatline/internal/service"
	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/internal/tenants"
	"github.com/seatline/seatline/web/console"
	"github.com/seatline/seatline/web/webtest"
)

// Console is one studio's, in its test environment.
type Console struct {
	Service *servicetest.Service
	Studio  *servicetest.Studio
	// Origin is the console's. Handle and Game, which is Tally at first, are what [Console.URL] names.
	Origin, Handle, Game string

	t testing.TB
}

// Serve is the edit that gives an api a console, at localhost.
func Serve(api *service.API) {
	api.ConsoleURL = &url.URL{Scheme: "http", Host: "localhost:" + api.PublicURL.Port()}
}

// Start runs a worker, an api after any edits, and the studio "acme".
func Start(t testing.TB, edits ...func(*service.API)) *Console {
	t.Helper()
	s := servicetest.New(t)
	s.Worker = s.AddWorker()
	s.API = s.AddAPI(append([]func(*service.API){Serve}, edits...)...)
	return For(t, s, s.Studio("acme"))
}

// For is the console of any studio of a service whose API has had [Serve]. Use it for a subtest's t, too.
func For(t testing.TB, s *servicetest.Service, studio *servicetest.Studio) *Console {
	t.Helper()
	site, err := tenants.New(s.Store).Site(t.Context(), studio.Tenant)
	require.NoError(t, err)
	return &Console{Service: s, Studio: studio, Origin: strings.Replace(s.API.URL, "127.0.0.1", "localhost", 1), Handle: site.Handle(), Game: servicetest.GameID, t: t}
}

// Other adds another studio to the same service.
func (c *Console) Other(slug string) *Console { return For(c.t, c.Service, c.Service.Studio(slug)) }

// URL is that of a page of the game, such as "agents?q=x".
func (c *Console) URL(page string) string {
	return c.Origin + console.Root + c.Handle + "/" + c.Game + "/" + page
}

// Admin is a new member, signed in.
func (c *Console) Admin() *webtest.Visitor { return c.visitor(operators.Admin) }

// Viewer is a new member, signed in.
func (c *Console) Viewer() *webtest.Visitor { return c.visitor(operators.Viewer) }

func (c *Console) visitor(role operators.Role) *webtest.Visitor {
	c.t.Helper()
	v := webtest.NewVisitor(c.t)
	origin, err := url.Parse(c.Origin)
	require.NoError(c.t, err)
	v.Client.Jar.SetCookies(origin, []*http.Cookie{c.session(role)})
	return v
}

func (c *Console) session(role operators.Role) *http.Cookie {
	c.t.Helper()
	ops, studio := c.Operators(), c.Studio.Tenant.Studio
	invitation, err := ops.Invite(c.t.Context(), studio, string(role)+"-"+strings.ToLower(rand.Text()[:5]), role, "")
	require.NoError(c.t, err)
	session, _, err := ops.Accept(c.t.Context(), studio, invitation.Secret, operators.Account{}, "127.0.0.1")
	require.NoError(c.t, err)
	return &http.Cookie{Name: "seatline_operator_" + strings.TrimSuffix(c.Handle, ".test"), Value: session.Secret, Path: "/"}
}

// Operators is the service behind the console's access and audit trail.
func (c *Console) Operators() *operators.Service { return &operators.Service{Store: c.Service.Store} }

// Script shows a new operator token with every request.
func (c *Console) Script(role operators.Role) *webtest.Visitor {
	c.t.Helper()
	token, err := c.Operators().CreateToken(c.t.Context(), c.Studio.Tenant, "script", role, operators.Developer)
	require.NoError(c.t, err)
	v := webtest.NewVisitor(c.t)
	v.Header.Set("Authorization", "Bearer "+token)
	return v
}

// Trail is the studio's latest entries whose action starts with some text, from the newest.
func (c *Console) Trail(action string) []operators.Entry {
	c.t.Helper()
	entries, _, err := c.Operators().Trail(c.t.Context(), c.Studio.Tenant.Studio, operators.Filter{Action: action, Limit: 1000})
	require.NoError(c.t, err)
	return entries
}

// Post sends values to an action with the visitor's own form token, whether or not a page offers them the form.
func (c *Console) Post(v *webtest.Visitor, action string, values url.Values) *webtest.Page {
	c.t.Helper()
	sent := url.Values{"csrf": {v.Get(c.URL("account")).Values().Get("csrf")}}
	maps.Copy(sent, values)
	return v.Post(c.URL(action), sent)
}

// Marked is text that must stay text. If it does not, a page has an img.
const Marked = `<img src=x onerror=alert(1)>"'`
