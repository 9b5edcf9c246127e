package console

import (
	"context"
	"embed"
	"log/slog"
	"net/http"
	"net/url"

	"github.com/go-chi/chi/v5"

	"github.com/seatline/seatline/internal/ephemeral"
	"github.com/seatline/seatline/internal/operators"
	"github.com/seatline/seatline/internal/signin"
	"github.com/seatline/seatline/internal/tenants"
	"github.com/seatline/seatline/internal/turns"
	"github.com/seatline/seatline/web"
)

const (
	// Root is the console's path.
	Root = "/console/"
	// NoGame stands in a path for the game of a studio that has none yet, and leads to the first of one that has.
	NoGame = "-"
	// DevHandle names the studio of `seatline dev`.
	DevHandle = "dev.test"
	// maxStreams is for one operator.
	maxStreams = 16
)

//go:embed assets
var files embed.FS

var assets = []*web.Asset{
	web.NewAsset("console.css", files, "assets/frame.css", "assets/pieces.css"),
	web.NewAsset("console.js", files, "assets/live.js", "assets/controls.js", "assets/times.js"),
}

// Config is what the console is built on.
type Config struct {
	Tenants   *tenants.Service
	Operators *operators.Service
	SignIn    *signin.Service
	Limits    *ephemeral.Backend
	// URL is the console's origin, and PublicURL that of games and agents.
	URL, PublicURL *url.URL
	// Dev lets in anyone at this machine, and nobody else.
	Dev bool
	// Stopping ends when streams should move to another replica.
	Stopping context.Context
	Log      *slog.Logger
}

// Console is where sections are mounted.
type Console struct {
	Config
	router  chi.Router
	origin  *web.Origin
	streams web.Streams
	uploads turns.Lines
	routes  []Route
}

// Route is a path that a section serves, under a game's.
type Route struct {
	Method string `json:"method"`
	Path   string `json:"path"`
	// Action is a POST's name in the audit trail.
	Action string `json:"action,omitzero"`
}

// Handler answers one visit. If it returns an error, it must have written nothing.
type Handler func(*Visit) error

// New serves the frame on r, which must have one of chi's ClientIP middlewares.
func New(r chi.Router, cfg Config) (*Console, error) {
	origin, err := web.NewOrigin(cfg.URL)
	c := &Console{Config: cfg, router: r, origin: origin, streams: web.Streams{Max: maxStreams}}
	web.ServeAssets(r, assets...)
	for _, path := range []string{"{studio}", "{studio}/", "{studio}/{game}", "{studio}/{game}/"} {
		c.handle(http.MethodGet, path, nil, entered(func(v *Visit) error { return v.Leave(v.Path("overview")) }))
	}
	c.handle(http.MethodGet, "{studio}/{game}/routes", nil, entered(func(v *Visit) error { return v.JSON(c.routes) }))
	c.mountAccess()
	c.handle(http.MethodGet, "{studio}/{game}/*", nil, entered(func(*Visit) error { return errNoPage }))
	return c, err
}

func (c *Console) handle(method, path string, in *Section, h Handler) {
	c.router.MethodFunc(method, Root+path, func(w http.ResponseWriter, r *http.Request) {
		// The prefix keeps the players' origin, which may be a sibling, from planting a cookie.
		jar := web.Jar{Path: "/", Form: "seatline_console_form", Session: sessionCookie(chi.URLParam(r, "studio")), Prefix: "__Host-"}
		v := &Visit{Exchange: c.origin.Begin(w, r, jar), console: c, section: in, Script: r.Header.Get("Authorization") != ""}
		err := v.checkDeveloper()
		if err == nil {
			err = h(v)
		}
		if err != nil {
			v.fail(err)
		}
	})
}
