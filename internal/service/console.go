package service

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/go-chi/chi/v5"

	"github.com/seatline/seatline/internal/operators"
	"github.com/seatline/seatline/web"
	"github.com/seatline/seatline/web/console"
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
		Dev: r.DevLogin, Stopping: r.stopping, Log: r.Log,
	})
	if err != nil {
		return nil, err
	}
	r.mountConsoleOverview(c)
	r.mountConsoleSessions(c)
	r.mountConsoleViewer(c)
	r.mountConsoleBench(c)
	r.mountConsoleLadder(c)
	r.mountConsoleSafety(c)
	r.mountConsoleSettings(c)
	r.mountConsolePlayground(c)
	return http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if strings.EqualFold(req.Host, c.URL.Host) {
			mux.ServeHTTP(w, req)
		} else {
			r.mux.ServeHTTP(w, req)
		}
	}), nil
}
