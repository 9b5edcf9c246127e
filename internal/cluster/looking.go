package cluster

import (
	"context"

	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/store"
)

// WatchDebug is for the console alone.
var WatchDebug = onMatch("watchDebug", (*matches.Match).WatchDebug)

// Delivered never claims the match, so it wakes none. Its result is nil while no worker holds it.
var Delivered = Define("delivered", func(ctx context.Context, w *Worker, at Address, req matches.DeliveredRequest) (*matches.Delivered, error) {
	if m := w.holding(at); m != nil {
		last, err := m.Delivered(ctx, req)
		return &last, err
	}
	holder, err := w.Store.For(at.Tenant).GetLease(ctx, at.Match)
	if store.IsNotFound(err) {
		return nil, ErrEnded
	} else if err == nil && holder != nil {
		return nil, errMoved
	}
	return nil, err
})
