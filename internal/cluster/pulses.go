package cluster

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/store"
)

// sharePulsesFor is how long every tab gets the same answer.
const sharePulsesFor = time.Second

type pulses struct {
	All      []matches.Pulse
	Complete bool
}

// readPulses claims no match. It asks all at once, and leaves out those that are slow, in time to answer for the rest.
var readPulses = Define("pulses", func(ctx context.Context, w *Worker, at Address, game string) (pulses, error) {
	var held []*held
	w.mu.RLock()
	for address, h := range w.held {
		if address.Tenant == at.Tenant && h.Game() == game {
			held = append(held, h)
		}
	}
	w.mu.RUnlock()
	ctx, cancel := context.WithTimeout(ctx, peekFor/2)
	defer cancel()
	return gather(len(held), func(i int) pulses {
		pulse, err := held[i].Pulse(ctx)
		if err != nil {
			return pulses{Complete: errors.Is(err, matches.ErrGone)}
		}
		return pulses{[]matches.Pulse{pulse}, true}
	}), nil
})

// gather asks n sources at once, and joins their answers.
func gather(n int, ask func(i int) pulses) pulses {
	answers, sum := make([]pulses, n), pulses{Complete: true}
	var asking sync.WaitGroup
	for i := range answers {
		asking.Go(func() { answers[i] = ask(i) })
	}
	asking.Wait()
	for _, a := range answers {
		sum.All, sum.Complete = append(sum.All, a.All...), sum.Complete && a.Complete
	}
	return sum
}

type pulsesOf struct {
	tenant store.Tenant
	game   string
}

// Pulses returns a game's live matches, newest first, in a slice that callers share.
// It is incomplete if a worker or a match did not answer, or there is no worker.
func (r *Router) Pulses(ctx context.Context, t store.Tenant, game string) (all []matches.Pulse, complete bool) {
	key := pulsesOf{t, game}
	shared, _ := r.pulses.LoadOrStore(key, sync.OnceValue(func() pulses {
		answer := r.askPulses(context.WithoutCancel(ctx), t, game) // others may outstay the first caller
		time.AfterFunc(sharePulsesFor, func() { r.pulses.Delete(key) })
		return answer
	}))
	answer := shared.(func() pulses)()
	return answer.All, answer.Complete
}

func (r *Router) askPulses(ctx context.Context, t store.Tenant, game string) pulses {
	r.peers.mu.RLock()
	hops := slices.DeleteFunc(slices.Collect(maps.Values(r.peers.hops)), func(h *hop) bool { return !h.pools.Live })
	r.peers.mu.RUnlock()
	sum := gather(len(hops), func(i int) pulses {
		answer, _ := readPulses.peek(ctx, hops[i], Address{Tenant: t}, game) // on an error it is incomplete
		return answer
	})
	slices.SortFunc(sum.All, func(a, b matches.Pulse) int { return strings.Compare(b.Match, a.Match) })
	sum.Complete = sum.Complete && len(hops) > 0
	return sum
}
