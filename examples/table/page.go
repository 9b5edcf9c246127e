package table

import (
	"embed"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	pb "github.com/seatline/seatline/gen/seatline/v1"
)

//go:embed static
var shared embed.FS

const (
	// minGap caps the stream's rate, since bots make thousands of scenes a second.
	minGap       = 25 * time.Millisecond
	keepAlive    = 15 * time.Second
	writeTimeout = 10 * time.Second

	contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self'; " +
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)

// shown is one event of the page's stream. What it points to is never changed.
type shown struct {
	Scene *scene `json:"scene"`
	// Last is how the last match ended, which stays on the page until the next one begins.
	Last *scene `json:"last"`
}

type page struct {
	mux    *http.ServeMux
	closed chan struct{}

	mu      sync.Mutex
	shown   shown
	changed chan struct{} // closed and replaced on each change
}

// newPage lays the files out as they are in the repository, so that a script's imports hold for the type checker too.
func newPage(static fs.FS) *page {
	p := &page{mux: http.NewServeMux(), closed: make(chan struct{}), changed: make(chan struct{})}
	p.mux.HandleFunc("GET /events", p.stream)
	p.mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) { http.ServeFileFS(w, r, static, "static/index.html") })
	p.mux.Handle("GET /game/static/{file}", http.StripPrefix("/game", http.FileServerFS(static)))
	p.mux.Handle("GET /table/static/{file}", http.StripPrefix("/table", http.FileServerFS(shared)))
	return p
}

func (p *page) show(s *scene) { p.change(func() { p.shown.Scene = s }) }

func (p *page) finish(result *pb.MatchResult) {
	p.change(func() {
		if p.shown.Last = nil; result.GetDisposition() == "final" {
			p.shown.Last = p.shown.Scene
		}
	})
}

func (p *page) change(edit func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	edit()
	close(p.changed)
	p.changed = make(chan struct{})
}

func (p *page) now() (shown, <-chan struct{}) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.shown, p.changed
}

func (p *page) heldByHuman(team string) bool {
	now, _ := p.now()
	return now.Scene != nil && slices.ContainsFunc(now.Scene.Sides, func(s side) bool { return s.Team == team && s.Controller == "human" })
}

func (p *page) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// The Host counts too: a web site can point a name of its own at 127.0.0.1.
	if !loopback(r.RemoteAddr) || !loopback(r.Host) {
		http.Error(w, "this page is served only to the machine that runs the game, at localhost", http.StatusForbidden)
		return
	}
	w.Header().Set("Content-Security-Policy", contentPolicy)
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-cache")
	new(http.CrossOriginProtection).Handler(p.mux).ServeHTTP(w, r)
}

func loopback(address string) bool {
	host := (&url.URL{Host: address}).Hostname()
	return host == "localhost" || net.ParseIP(host).IsLoopback()
}

func (p *page) stream(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	control := http.NewResponseController(w)
	for {
		now, changed := p.now()
		data, err := json.Marshal(now)
		if err != nil {
			return
		}
		_ = control.SetWriteDeadline(time.Now().Add(writeTimeout)) // not every writer has deadlines
		if _, err := fmt.Fprintf(w, "retry: 1000\ndata: %s\n\n", data); err != nil || control.Flush() != nil {
			return
		}
		_ = control.SetWriteDeadline(time.Time{})
		time.Sleep(minGap)
		select {
		case <-changed:
		case <-time.After(keepAlive):
		case <-p.closed:
			return
		case <-r.Context().Done():
			return
		}
	}
}
