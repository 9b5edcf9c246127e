package agentapi

import (
	"context"
	"sync"

	"github.com/seatline/seatline/internal/commanders"
	"github.com/seatline/seatline/internal/fault"
)

// What one credential may do.
const (
	callsPerSecond = 10
	callBurst      = 20
)

// checkRate counts tool calls apart from the protocol's own, so that connecting costs an agent none.
func (e *edge) checkRate(r *request, isTool bool) error {
	bucket := "protocol/"
	if isTool {
		bucket = "tools/"
	}
	ok, retryAfter := e.Ephemeral.Allow(r.http, bucket+r.agent.Tenant.Studio+"/"+r.agent.Credential, callsPerSecond, callBurst)
	if !ok {
		return fault.New(fault.RateLimited, "the limit is %d calls a second with a burst of %d; the next is allowed in %d ms",
			callsPerSecond, callBurst, retryAfter.Milliseconds()+1)
	}
	return nil
}

// laneKind is a kind of call that is counted apart from the others.
type laneKind struct {
	name  string
	limit int
	// queued calls run one at a time, and are counted for the commander rather than the credential.
	queued bool
}

var (
	calls   = &laneKind{name: "calls", limit: 4}
	waits   = &laneKind{name: "waits", limit: 2}
	deploys = &laneKind{name: "deploys", limit: 8, queued: true}

	subscriptions = &laneKind{name: "subscriptions", limit: 2}
)

type lane struct {
	kind      *laneKind
	who, role string
}

// inFlight counts this replica's open calls.
type inFlight struct {
	mu    sync.Mutex
	lanes map[lane]*traffic
}

type traffic struct {
	count int
	turn  chan struct{}
}

func (f *inFlight) enter(ctx context.Context, kind *laneKind, agent *commanders.Agent, role string) (func(), error) {
	l := lane{kind, agent.Credential, role}
	if kind.queued {
		l.who = agent.Commander
	}
	t, leave, err := f.join(l)
	if err != nil || !kind.queued {
		return leave, err
	}
	select {
	case t.turn <- struct{}{}:
		return func() { <-t.turn; leave() }, nil
	case <-ctx.Done():
		leave()
		return nil, fault.New(fault.Busy, "the %s before this one took too long; try again", kind.name)
	}
}

func (f *inFlight) join(l lane) (*traffic, func(), error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.lanes == nil {
		f.lanes = map[lane]*traffic{}
	}
	t := f.lanes[l]
	if t == nil {
		t = &traffic{turn: make(chan struct{}, 1)}
		f.lanes[l] = t
	}
	if t.count >= l.kind.limit {
		return nil, nil, fault.New(fault.Busy, "%d %s are already open for this role; let one return first", l.kind.limit, l.kind.name)
	}
	t.count++
	return t, func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		if t.count--; t.count == 0 {
			delete(f.lanes, l)
		}
	}, nil
}
