package cluster

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/seatline/seatline/internal/store"
)

const (
	knownRoutes = 100_000
	// followFor outlasts a takeover from a dead worker.
	followFor = 2*lease + time.Second
)

// Router is an api's way to matches.
type Router struct {
	store  *store.Store
	peers  peers
	routes *lru.Cache[Address, string]
	games  *games
	// pulses holds, by pulsesOf, the answers that are being got or are still fresh.
	pulses sync.Map
}

// NewRouter makes a router that reaches no worker until Run. Workers' wake-ups go to wake, which must not block.
func NewRouter(st *store.Store, secret string, wake func(topic string), log *slog.Logger) *Router {
	routes, _ := lru.New[Address, string](knownRoutes) // fails only for a size below one
	games := &games{listeners: map[store.Tenant]map[*listener]struct{}{}}
	return &Router{
		store: st, routes: routes, games: games,
		peers: peers{store: st, secret: secret, wake: wake, wanted: games.call, log: log, hops: map[string]*hop{}},
	}
}

// Run keeps the router's streams until ctx ends.
func (r *Router) Run(ctx context.Context) { r.peers.run(ctx) }

// known returns the hop that last served a match, without asking the database.
func (r *Router) known(at Address) *hop {
	worker, _ := r.routes.Get(at)
	return r.peers.to(worker)
}

// find returns the hop to a match's holder. If it has none that is up, any worker is asked, and claims it if it may.
func (r *Router) find(ctx context.Context, at Address) (*hop, error) {
	if worker := jobWorker(at.Match); worker != "" {
		if h := r.peers.to(worker); h != nil {
			return h, nil
		}
		return nil, ErrEnded // a job never moves
	}
	h := r.known(at)
	if h != nil {
		return h, nil
	}
	if at.Match != "" {
		holder, err := r.store.For(at.Tenant).GetLease(ctx, at.Match)
		if store.IsNotFound(err) {
			return nil, ErrEnded
		} else if err != nil {
			return nil, err
		}
		h = r.peers.to(store.Value(holder))
	}
	if h == nil {
		if h = r.peers.leastLoaded(at.Match == ""); h == nil {
			return nil, errMoved
		}
		h.load.Add(1)
	}
	if at.Match != "" {
		r.routes.Add(at, h.worker)
	}
	return h, nil
}

// follow makes an attempt at the match's holder, and again for a while each time that the match has moved.
func (r *Router) follow(ctx context.Context, at Address, attempt func(*hop) error) error {
	var waited time.Duration
	for pause := time.Millisecond; ; pause = min(2*pause, 200*time.Millisecond) {
		h, err := r.find(ctx, at)
		if err == nil {
			err = attempt(h)
		}
		if !errors.Is(err, errMoved) {
			return err
		}
		r.routes.Remove(at)
		if waited += pause; waited > followFor {
			return errNoWorker
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
