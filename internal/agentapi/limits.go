package agentapi

import (
	"sync"

	"github.com/seatline/seatline/internal/fault"
)

// What one credential may do.
const (
	callsPerSecond = 10
	callBurst      = 20
	callsInFlight  = 4
	waitsInFlight  = 2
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

// inFlight counts this replica's open calls.
type inFlight struct {
	mu    sync.Mutex
	count map[lane]int
}

type lane struct {
	credential, role string
	wait             bool
}

func (f *inFlight) enter(l lane) (leave func(), err error) {
	limit, what := callsInFlight, "calls"
	if l.wait {
		limit, what = waitsInFlight, "waits"
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.count[l] >= limit {
		return nil, fault.New(fault.Busy, "%d %s are already open for this role; let one return first", limit, what)
	}
	if f.count == nil {
		f.count = map[lane]int{}
	}
	f.count[l]++
	return func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		if f.count[l]--; f.count[l] == 0 {
			delete(f.count, l)
		}
	}, nil
}
