package service

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/go-chi/chi/v5"

	"github.com/seatline/seatline/internal/operators"
	"github.com/seatline/seatline/web"
	"github.com/seatline/seatline/web/console"
	"github.com/seatline/seatline/web/console/agents"
	"github.com/seatline/seatline/web/console/members"
	"github.com/seatline/seatline/web/console/policies"
	"github.com/seatline/seatline/web/console/trail"
)

// mountConsole returns what serves both origins, the console's and the public one.
func (r *replica) mountConsole() (http.Handler, error) {
	if r.ConsoleURL == nil && !r.DevLogin {
		return r.mux, nil
	}
	mux := r.mux
	if r.ConsoleURL != nil {
		mux = chi.NewRouter()
		mux.Use(clientAddress(r.TrustedProxies))
		mux.Get("/", http.RedirectHandler(console.Root, http.StatusSeeOther).ServeHTTP)
		web.ServeAssets(mux, web.Common...)
		web.ServeAssets(mux, web.Modules...)
	}
	c, err := console.New(mux, console.Config{
		Tenants: r.tenants, Operators: &operators.Service{Store: r.Store}, URL: cmp.Or(r.ConsoleURL, r.PublicURL), PublicURL: r.PublicURL,
		SignIn: r.signin, Limits: r.ephemeral, Dev: r.DevLogin, Stopping: r.stopping, Log: r.Log,
	})
	if err != nil {
		return nil, err
	}
	members.Mount(c)
	trail.Mount(c)
	agents.Mount(c, r.commanders)
	policies.Mount(c, r.commanders)
	r.mountConsoleOverview(c)
	r.mountConsoleSessions(c)
	r.mountConsoleViewer(c)
	r.mountConsoleBench(c)
	r.mountConsoleLadder(c)
	r.mountConsoleSafety(c)
	r.mountConsoleSettings(c)
	r.mountConsolePlayground(c)
	return http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if sameHost(req.Host, c.URL.Host) {
			mux.ServeHTTP(w, req)
		} else {
			r.mux.ServeHTTP(w, req)
		}
	}), nil
}

// A browser leaves the port of HTTPS out.
func sameHost(a, b string) bool {
	return strings.EqualFold(strings.TrimSuffix(a, ":443"), strings.TrimSuffix(b, ":443"))
}

// CheckConsoleURL says why a URL cannot be the console's origin.
func CheckConsoleURL(at, public *url.URL) error {
	switch err := CheckOrigin(at); {
	case err != nil:
		return err
	case at.Scheme != "https" && !web.Loopback(at.Host):
		return errors.New("it must be https://, unless its host is this machine")
	case strings.EqualFold(at.Hostname(), public.Hostname()):
		// Cookies are shared between ports.
		return errors.New("it needs another host name than --public-url, where players' pages are")
	}
	return nil
}
