package web

import (
	"io"
	"net/http"
	"slices"
	"sync"
	"time"
)

const writeWait = 10 * time.Second

// Streams bounds each visitor's open event streams on one replica. The oldest gives way, since it is the likeliest to be dead.
type Streams struct {
	Max int

	mu   sync.Mutex
	open map[string][]*func()
}

// Join calls end, which must not block, if later streams displace this one.
func (s *Streams) Join(visitor string, end func()) (leave func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.open == nil {
		s.open = map[string][]*func(){}
	}
	all := s.open[visitor]
	if len(all) == s.Max {
		(*all[0])()
		all = all[1:]
	}
	s.open[visitor] = append(all, &end)
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.open[visitor] = slices.DeleteFunc(s.open[visitor], func(other *func()) bool { return other == &end }); len(s.open[visitor]) == 0 {
			delete(s.open, visitor)
		}
	}
}

// SendEvents writes text of an event stream at once, and fails if the browser does not take it in time.
func (x *Exchange) SendEvents(text string) error {
	x.W.Header().Set("Content-Type", "text/event-stream")
	x.W.Header().Set("X-Accel-Buffering", "no")
	out := http.NewResponseController(x.W)
	// HTTP/2 ends a stream at its deadline even if nothing is being written.
	defer out.SetWriteDeadline(time.Time{}) //nolint:errcheck // the next write fails too
	if err := out.SetWriteDeadline(time.Now().Add(writeWait)); err != nil {
		return err
	}
	if _, err := io.WriteString(x.W, text); err != nil {
		return err
	}
	return out.Flush()
}
