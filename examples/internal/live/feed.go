package live

import (
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
)

const (
	// minGap caps a stream's rate, since a lockstep match makes thousands of scenes a second.
	minGap       = 25 * time.Millisecond
	keepAlive    = 15 * time.Second
	writeTimeout = 10 * time.Second
)

// Feed is a state that pages follow. What the state points to must never change. It is safe for concurrent use.
type Feed[T any] struct {
	closed chan struct{}
	once   sync.Once

	mu      sync.Mutex
	state   T
	changed chan struct{} // closed and replaced on each change
}

// NewFeed starts from the zero state.
func NewFeed[T any]() *Feed[T] {
	return &Feed[T]{closed: make(chan struct{}), changed: make(chan struct{})}
}

// Change edits the state, and tells every stream.
func (f *Feed[T]) Change(edit func(*T)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	edit(&f.state)
	close(f.changed)
	f.changed = make(chan struct{})
}

// Now returns the state, and a channel that closes when it next changes.
func (f *Feed[T]) Now() (T, <-chan struct{}) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.state, f.changed
}

// Close ends every stream, so that a server can shut down.
func (f *Feed[T]) Close() { f.once.Do(func() { close(f.closed) }) }

// Stream serves what view makes of each state, as server-sent events of JSON.
func (f *Feed[T]) Stream(view func(T) any) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		control := http.NewResponseController(w)
		for {
			now, changed := f.Now()
			data, err := json.Marshal(view(now))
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
			case <-f.closed:
				return
			case <-r.Context().Done():
				return
			}
		}
	}
}
