package cluster

import (
	"context"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/store"
)

// peekFor is how long the console waits for a worker. It then shows what is stored.
const peekFor = time.Second

// readTail claims no match, and so wakes none.
var readTail = Define("tail", func(ctx context.Context, w *Worker, at Address, _ struct{}) (*matches.Tail, error) {
	m := w.holding(at)
	if m == nil {
		return nil, errMoved
	}
	tail, err := m.Tail(ctx)
	return &tail, err
})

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
