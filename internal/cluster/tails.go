package cluster

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/store"
)

// peekFor is how long the console waits for a worker. It then shows what is stored.
const peekFor = time.Second

// Neither of these claims a match, so neither wakes one.
var (
	readTail = Define("tail", func(ctx context.Context, w *Worker, at Address, _ struct{}) (*matches.Tail, error) {
		m := w.holding(at)
		if m == nil {
			return nil, errMoved
		}
		tail, err := m.Tail(ctx)
		return &tail, err
	})
	readPulses = Define("pulses", func(ctx context.Context, w *Worker, at Address, game string) (all []matches.Pulse, _ error) {
		var held []*held
		w.mu.RLock()
		for address, h := range w.held {
			if address.Tenant == at.Tenant && h.Game() == game {
				held = append(held, h)
			}
		}
		w.mu.RUnlock()
		for _, h := range held {
			if pulse, err := h.Pulse(ctx); err == nil {
				all = append(all, pulse)
			} else if !errors.Is(err, matches.ErrGone) {
				return nil, err
			}
		}
		return all, nil
	})
)

// peek runs the operation on one worker, and follows nothing.
func (o Op[Request, Result]) peek(ctx context.Context, h *hop, at Address, req Request) (result Result, err error) {
	ctx, cancel := context.WithTimeout(ctx, peekFor)
	defer cancel()
	body, err := json.Marshal(req)
	if err == nil {
		body, err = h.call(ctx, at, o.name, body)
	}
	if err == nil {
		err = json.Unmarshal(body, &result)
	}
	return result, err
}

// Tail returns what a match has not stored yet, or nil if no holder answers: it sleeps, has ended, or is moving.
func (r *Router) Tail(ctx context.Context, t store.Tenant, match string) *matches.Tail {
	holder, _ := r.store.For(t).GetLease(ctx, match) // on an error there is none
	h := r.peers.to(store.Value(holder))
	if h == nil {
		return nil
	}
	tail, _ := readTail.peek(ctx, h, Address{t, match}, struct{}{})
	return tail
}

// Pulses asks every live worker about a game's matches, newest first. It is incomplete if one did not answer, or there is none.
func (r *Router) Pulses(ctx context.Context, t store.Tenant, game string) (all []matches.Pulse, complete bool) {
	r.peers.mu.RLock()
	hops := slices.DeleteFunc(slices.Collect(maps.Values(r.peers.hops)), func(h *hop) bool { return !h.pools.Live })
	r.peers.mu.RUnlock()
	answers, errs := make([][]matches.Pulse, len(hops)), make([]error, len(hops))
	var asking sync.WaitGroup
	for i, h := range hops {
		asking.Go(func() { answers[i], errs[i] = readPulses.peek(ctx, h, Address{Tenant: t}, game) })
	}
	asking.Wait()
	all = slices.Concat(answers...)
	slices.SortFunc(all, func(a, b matches.Pulse) int { return strings.Compare(b.Match, a.Match) })
	return all, len(hops) > 0 && errors.Join(errs...) == nil
}
