package turns

import (
	"context"
	"sync"
)

// Lines has a line for each studio that has or awaits a turn. The zero value is ready.
// Every call on one must give the same atOnce.
type Lines struct {
	mu       sync.Mutex
	byStudio map[string]*line
}

type line struct {
	working chan struct{}
	members int // working or waiting
}

// Take waits for a turn. Call done when it is over.
func (t *Lines) Take(ctx context.Context, studio string, atOnce int) (done func(), err error) {
	l := t.join(studio, atOnce)
	select {
	case l.working <- struct{}{}:
		return func() { <-l.working; t.leave(studio, l) }, nil
	case <-ctx.Done():
		t.leave(studio, l)
		return nil, ctx.Err()
	}
}

// Try is Take for a caller that will not wait.
func (t *Lines) Try(studio string, atOnce int) (done func(), ok bool) {
	l := t.join(studio, atOnce)
	select {
	case l.working <- struct{}{}:
		return func() { <-l.working; t.leave(studio, l) }, true
	default:
		t.leave(studio, l)
		return nil, false
	}
}

func (t *Lines) join(studio string, atOnce int) *line {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.byStudio == nil {
		t.byStudio = map[string]*line{}
	}
	l := t.byStudio[studio]
	if l == nil {
		l = &line{working: make(chan struct{}, atOnce)}
		t.byStudio[studio] = l
	}
	l.members++
	return l
}

func (t *Lines) leave(studio string, l *line) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if l.members--; l.members == 0 {
		delete(t.byStudio, studio)
	}
}
