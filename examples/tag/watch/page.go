package watch

import (
	"embed"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"golang.org/x/time/rate"
)

//go:embed static
var static embed.FS

const (
	keptResults = 6
	// minGap caps the stream's rate, since a lockstep match makes thousands of scenes a second.
	minGap       = 25 * time.Millisecond
	keepAlive    = 15 * time.Second
	writeTimeout = 10 * time.Second

	contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self'; " +
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)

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
	mux    *http.ServeMux
	closed chan struct{}
	once   sync.Once

	controls       Controls
	plays, changes *rate.Limiter

	mu      sync.Mutex
	state   state
	changed chan struct{} // closed and replaced on each change
}

// New returns a page with no match on it.
func New(controls Controls) *Page {
	p := &Page{
		mux: http.NewServeMux(), closed: make(chan struct{}), changed: make(chan struct{}), controls: controls,
		plays: rate.NewLimiter(playsPerSecond, playBurst), changes: rate.NewLimiter(changesPerSecond, changeBurst),
	}
	p.mux.Handle("POST /do", http.NewCrossOriginProtection().Handler(http.HandlerFunc(p.command)))
	p.mux.HandleFunc("GET /events", p.stream)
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
func (p *Page) Close() { p.once.Do(func() { close(p.closed) }) }

func (p *Page) change(edit func(*state)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	edit(&p.state)
	// Before the first tick the fog hides nothing.
	if s := &p.state; s.Scene != nil && s.Scene.Tick > 0 && s.viewer() == "" {
		s.SeenAll = true
	}
	close(p.changed)
	p.changed = make(chan struct{})
}

func (p *Page) now() (state, <-chan struct{}) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.state, p.changed
}

func (p *Page) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Security-Policy", contentPolicy)
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-cache")
	p.mux.ServeHTTP(w, r)
}

func (p *Page) stream(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	control := http.NewResponseController(w)
	for {
		now, changed := p.now()
		data, err := json.Marshal(now.fogged())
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
