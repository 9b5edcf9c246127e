package table

import (
	"embed"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"slices"

	"github.com/seatline/seatline/examples/internal/live"
	pb "github.com/seatline/seatline/gen/seatline/v1"
)

//go:embed static
var shared embed.FS

// shown is one event of the page's stream. What it points to is never changed.
type shown struct {
	Scene *scene `json:"scene"`
	// Last is how the last match ended, which stays on the page until the next one begins.
	Last *scene `json:"last"`
}

type page struct {
	mux  *http.ServeMux
	feed *live.Feed[shown]
}

// newPage lays the files out as they are in the repository, so that a script's imports hold for the type checker too.
func newPage(static fs.FS) *page {
	p := &page{mux: http.NewServeMux(), feed: live.NewFeed[shown]()}
	p.mux.HandleFunc("GET /events", p.feed.Stream(func(now shown) any { return now }))
	p.mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) { http.ServeFileFS(w, r, static, "static/index.html") })
	p.mux.Handle("GET /game/static/{file}", http.StripPrefix("/game", http.FileServerFS(static)))
	p.mux.Handle("GET /table/static/{file}", http.StripPrefix("/table", http.FileServerFS(shared)))
	return p
}

func (p *page) show(s *scene) { p.feed.Change(func(now *shown) { now.Scene = s }) }

func (p *page) finish(result *pb.MatchResult) {
	p.feed.Change(func(now *shown) {
		if now.Last = nil; result.GetDisposition() == "final" {
			now.Last = now.Scene
		}
	})
}

func (p *page) heldByHuman(team string) bool {
	now, _ := p.feed.Now()
	return now.Scene != nil && slices.ContainsFunc(now.Scene.Sides, func(s side) bool { return s.Team == team && s.Controller == "human" })
}

func (p *page) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// The Host counts too: a web site can point a name of its own at 127.0.0.1.
	if !loopback(r.RemoteAddr) || !loopback(r.Host) {
		http.Error(w, "this page is served only to the machine that runs the game, at localhost", http.StatusForbidden)
		return
	}
	live.Protect(w.Header())
	new(http.CrossOriginProtection).Handler(p.mux).ServeHTTP(w, r)
}

func loopback(address string) bool {
	host := (&url.URL{Host: address}).Hostname()
	return host == "localhost" || net.ParseIP(host).IsLoopback()
}
