package web

import (
	"log/slog"
	"net/http"
	"net/url"

	"github.com/go-chi/chi/v5"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/signin"
	"github.com/seatline/seatline/internal/tenants"
)

// route is a game's path, as a pattern.
const route = "/g/{studio}/{game}/"

// Config is what pages are built on.
type Config struct {
	Tenants   *tenants.Service
	SignIn    *signin.Service
	PublicURL *url.URL
	Log       *slog.Logger
}

// Pages is where each page is mounted.
type Pages struct {
	Config
	router chi.Router
	origin *Origin
}

// Handler answers one visit. If it returns an error, it must have written nothing.
type Handler func(*Visit) error

// New serves the shared assets on r, and will mount pages there. One of chi's ClientIP middlewares must be on r.
func New(r chi.Router, cfg Config) (*Pages, error) {
	ServeAssets(r, Common...)
	ServeAssets(r, Modules...)
	origin, err := NewOrigin(cfg.PublicURL)
	return &Pages{Config: cfg, router: r, origin: origin}, err
}

// Public mounts a page under every game's path. Any method but GET needs the visit's form token.
func (p *Pages) Public(method, page string, h Handler) {
	p.mount(method, route+page, func(v *Visit) error {
		if err := v.Enter(chi.URLParam(v.R, "game")); err != nil {
			return err
		}
		if err := v.CheckForm(); err != nil {
			return err
		}
		return h(v)
	})
}

// Private is Public for a signed-in player. Anyone else gets the sign-in page, and then comes back.
func (p *Pages) Private(method, page string, h Handler) {
	p.Public(method, page, func(v *Visit) error {
		if v.Player != nil {
			return h(v)
		}
		// A script's request cannot show the sign-in page.
		if mode := v.R.Header.Get("Sec-Fetch-Mode"); mode != "" && mode != "navigate" {
			return fault.New(fault.BadToken, "you are signed out; reload the page")
		}
		return v.Redirect(SignInPage(v.Here()))
	})
}

// Callback mounts a GET that belongs to a tenant and to no game, at a pattern with {studio}.
func (p *Pages) Callback(pattern string, h Handler) { p.mount(http.MethodGet, pattern, h) }

func (p *Pages) mount(method, pattern string, h Handler) {
	p.router.MethodFunc(method, pattern, func(w http.ResponseWriter, r *http.Request) {
		v := &Visit{Exchange: p.origin.Begin(w, r, playerJar), pages: p}
		err := v.locate()
		if err == nil {
			err = h(v)
		}
		if err != nil {
			v.fail(err)
		}
	})
}
