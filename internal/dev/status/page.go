// Package status is the page on which `seatline dev` shows a hosted game to its author.
package status

import (
	"embed"
	"html/template"
	"net"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/manifest"
)

//go:embed page.html page.css page.js
var files embed.FS

var layout = template.Must(template.New("page.html").Funcs(template.FuncMap{
	"summary": Summary, "withheld": Withheld, "driver": driver, "figures": figures,
}).ParseFS(files, "page.html"))

const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// State is all that the page shows. Nothing in it may change once it is shown.
type State struct {
	Manifest *manifest.Manifest
	MCPURL   string
	LoadedAt time.Time
	// Refused is why the last save is not playing, and Stuck why no match can be seated.
	Refused, Stuck string
	// Match is nil between matches.
	Match *pb.Match
	// Episode is a persistent match's latest, if it has had one.
	Episode *pb.Episode
	// Results are matches that have ended, the newest first.
	Results []*pb.Match
}

// Page serves the latest State at "/", to this machine alone. It is safe for concurrent use.
type Page struct {
	mux   *http.ServeMux
	state atomic.Pointer[State]
}

// New returns a page that has nothing to show yet.
func New() *Page {
	p := &Page{mux: http.NewServeMux()}
	p.mux.HandleFunc("GET /{$}", p.render)
	p.mux.Handle("GET /page.css", http.FileServerFS(files))
	p.mux.Handle("GET /page.js", http.FileServerFS(files))
	return p
}

// Show replaces the state.
func (p *Page) Show(s State) { p.state.Store(&s) }

func (p *Page) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// The Host counts too: a web site can point a name of its own at 127.0.0.1.
	if !loopback(r.RemoteAddr) || !loopback(r.Host) {
		http.Error(w, "this page is served only to the machine that runs seatline dev, at localhost", http.StatusForbidden)
		return
	}
	w.Header().Set("Content-Security-Policy", contentPolicy)
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store")
	p.mux.ServeHTTP(w, r)
}

func (p *Page) render(w http.ResponseWriter, _ *http.Request) {
	state := p.state.Load()
	if state == nil {
		http.Error(w, "the game is still loading", http.StatusServiceUnavailable)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_ = layout.Execute(w, state) // the browser has gone
}

func loopback(address string) bool {
	host := (&url.URL{Host: address}).Hostname()
	return host == "localhost" || net.ParseIP(host).IsLoopback()
}
