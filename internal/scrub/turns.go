package scrub

import (
	"context"
	"sync"
)

// turns lets each studio have windowsAtOnce under way. The zero value is ready.
type turns struct {
	mu       sync.Mutex
	byStudio map[string]*line
}

type line struct {
	playing chan struct{}
	members int // playing or waiting
}

// take waits for a turn. Call done when it is over.
func (t *turns) take(ctx context.Context, studio string) (done func(), err error) {
	l := t.join(studio, 1)
	select {
	case l.playing <- struct{}{}:
		return func() {
			<-l.playing
			t.join(studio, -1)
		}, nil
	case <-ctx.Done():
		t.join(studio, -1)
		return nil, ctx.Err()
	}
}

func (t *turns) join(studio string, members int) *line {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.byStudio == nil {
		t.byStudio = map[string]*line{}
	}
	l := t.byStudio[studio]
	if l == nil {
		l = &line{playing: make(chan struct{}, windowsAtOnce)}
		t.byStudio[studio] = l
	}
	if l.members += members; l.members == 0 {
		delete(t.byStudio, studio)
	}
	return l
}
