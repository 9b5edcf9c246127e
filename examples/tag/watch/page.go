package watch

import (
	"embed"
	"net/http"

	"golang.org/x/time/rate"

	"github.com/seatline/seatline/examples/internal/live"
)

//go:embed static
var static embed.FS

const keptResults = 6

// state is one event of the stream. What it points to is never changed.
type state struct {
	Scene   *Scene   `json:"scene"`
	Results []Result `json:"results"` // newest first
	// Lifted asks for no fog while no human plays. SeenAll says that this match has been shown so.
	Lifted  bool `json:"lifted"`
	SeenAll bool `json:"seenAll"`
}

// Page serves the page, its stream and its commands. It is safe for concurrent use.
type Page struct {
	mux  *http.ServeMux
	feed *live.Feed[state]

	controls       Controls
	plays, changes *rate.Limiter
}

// New returns a page with no match on it.
func New(controls Controls) *Page {
	p := &Page{
		mux: http.NewServeMux(), feed: live.NewFeed[state](), controls: controls,
		plays: rate.NewLimiter(playsPerSecond, playBurst), changes: rate.NewLimiter(changesPerSecond, changeBurst),
	}
	p.mux.Handle("POST /do", http.NewCrossOriginProtection().Handler(http.HandlerFunc(p.command)))
	p.mux.HandleFunc("GET /events", p.feed.Stream(func(now state) any { return now.fogged() }))
	p.mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) {
		http.ServeFileFS(w, r, static, "static/index.html")
	})
	p.mux.Handle("GET /static/{file}", http.FileServerFS(static))
	return p
}

// Show replaces the scene.
func (p *Page) Show(scene Scene) {
	p.change(func(s *state) {
		s.SeenAll = s.SeenAll && s.Scene != nil && s.Scene.Match == scene.Match
		s.Scene = &scene
	})
}

// Clear says that there is no match to watch.
func (p *Page) Clear() { p.change(func(s *state) { s.Scene = nil }) }

// Record adds a match to the last results.
func (p *Page) Record(result Result) {
	p.change(func(s *state) {
		s.Results = append([]Result{result}, s.Results[:min(len(s.Results), keptResults-1)]...)
	})
}

// Close ends every stream, so that a server can shut down.
func (p *Page) Close() { p.feed.Close() }

func (p *Page) change(edit func(*state)) {
	p.feed.Change(func(s *state) {
		edit(s)
		// Before the first tick the fog hides nothing.
		if s.Scene != nil && s.Scene.Tick > 0 && s.viewer() == "" {
			s.SeenAll = true
		}
	})
}

func (p *Page) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	live.Protect(w.Header())
	p.mux.ServeHTTP(w, r)
}
