package cluster

import (
	"maps"
	"slices"
	"sync"
	"time"

	hopv1 "github.com/seatline/seatline/gen/seatline/cluster/v1"
	"github.com/seatline/seatline/internal/store"
)

const (
	// A call is remembered for between one and two of these, which covers the gap between a game's parked calls.
	rememberFor = 500 * time.Millisecond
	// maxRemembered is for one tenant in one such span.
	maxRemembered = 1024
)

// callGame asks every api to name a match to its tenant's games, since none knows which of them has it.
func (w *Worker) callGame(at Address) {
	w.mu.RLock()
	defer w.mu.RUnlock()
	for c := range w.callers {
		c.reply(&hopv1.Reply{Wanted: &hopv1.Wanted{Studio: at.Tenant.Studio, Env: at.Tenant.Env, Match: at.Match}})
	}
}

// games hands the workers' calls to an api's connections.
type games struct {
	mu        sync.Mutex
	listeners map[store.Tenant]map[*listener]struct{}
	// recent has the calls since turned, and those of the span before.
	recent [2]map[store.Tenant]map[string]bool
	turned time.Time
}

type listener struct{ wanted func(match string) }

func (g *games) call(at Address) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.forget()
	if g.recent[0][at.Tenant] == nil {
		g.recent[0][at.Tenant] = map[string]bool{}
	}
	if calls := g.recent[0][at.Tenant]; len(calls) < maxRemembered {
		calls[at.Match] = true
	}
	for l := range g.listeners[at.Tenant] {
		l.wanted(at.Match)
	}
}

func (g *games) forget() {
	age := time.Since(g.turned)
	if age < rememberFor {
		return
	}
	if age >= 2*rememberFor {
		g.recent[0] = nil
	}
	g.recent[0], g.recent[1], g.turned = map[store.Tenant]map[string]bool{}, g.recent[0], time.Now()
}

// Listen passes on each call of a tenant's matches for their game, until stop. The function must not block.
func (r *Router) Listen(t store.Tenant, wanted func(match string)) (stop func()) {
	g, l := r.games, &listener{wanted}
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.listeners[t] == nil {
		g.listeners[t] = map[*listener]struct{}{}
	}
	g.listeners[t][l] = struct{}{}
	return func() {
		g.mu.Lock()
		defer g.mu.Unlock()
		if delete(g.listeners[t], l); len(g.listeners[t]) == 0 {
			delete(g.listeners, t)
		}
	}
}

// JustWanted lists a tenant's matches that called for their game in about the last second, in no order.
func (r *Router) JustWanted(t store.Tenant) []string {
	g := r.games
	g.mu.Lock()
	defer g.mu.Unlock()
	g.forget()
	return slices.AppendSeq(slices.Collect(maps.Keys(g.recent[0][t])), maps.Keys(g.recent[1][t]))
}
