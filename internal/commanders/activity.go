package commanders

import (
	"context"
	"sync"
	"time"

	"github.com/seatline/seatline/internal/store"
)

const (
	// activeFor is how long after its last call an agent counts as active.
	activeFor = 30 * time.Second
	// noteEvery is how often a busy agent's mark is renewed, and so how much longer than activeFor it may last.
	noteEvery = 3 * time.Second
)

// activity is this replica's count of calls, for each commander and connection that has made one lately.
type activity struct {
	mu    sync.Mutex
	byKey map[string]*calls
}

type calls struct {
	open int
	// fresh is set by a call that has ended since the mark was last renewed.
	fresh bool
}

func activityKey(t store.Tenant, id string) string {
	return "active/" + t.Studio + "/" + t.Env + "/" + id
}

// Active reports whether a commander, and each of some connections, has a call in flight or made one
// in the last 30 s, on any replica.
func (s *Service) Active(ctx context.Context, t store.Tenant, commander string, connections []string) (commanderActive bool, perConnection []bool) {
	keys := []string{activityKey(t, commander)}
	for _, id := range connections {
		keys = append(keys, activityKey(t, id))
	}
	marked := s.Wakeups.Marked(ctx, keys...)
	return marked[0], marked[1:]
}

// Calling counts an agent as active from now until 30 s after done is called.
func (s *Service) Calling(ctx context.Context, a *Agent) (done func()) {
	commander := s.enter(ctx, activityKey(a.Tenant, a.Commander))
	if a.Connection == "" {
		return commander
	}
	connection := s.enter(ctx, activityKey(a.Tenant, a.Connection))
	return func() { commander(); connection() }
}

func (s *Service) enter(ctx context.Context, key string) (leave func()) {
	a := &s.edge.activity
	a.mu.Lock()
	c, known := a.byKey[key]
	if !known {
		if a.byKey == nil {
			a.byKey = map[string]*calls{}
		}
		c = &calls{}
		a.byKey[key] = c
	}
	c.open++
	a.mu.Unlock()
	if !known {
		s.note(ctx, key, c)
	}
	return func() {
		a.mu.Lock()
		defer a.mu.Unlock()
		c.open--
		c.fresh = true
	}
}

// note renews a mark, and goes on doing so until a whole period has had no call.
func (s *Service) note(ctx context.Context, key string, c *calls) {
	s.Wakeups.Mark(ctx, key, activeFor)
	time.AfterFunc(noteEvery, func() {
		a := &s.edge.activity
		a.mu.Lock()
		busy := c.open > 0 || c.fresh
		if c.fresh = false; !busy {
			delete(a.byKey, key)
		}
		a.mu.Unlock()
		if busy {
			s.note(context.Background(), key, c)
		}
	})
}
