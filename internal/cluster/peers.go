package cluster

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"sync"

	hopv1 "github.com/seatline/seatline/gen/seatline/cluster/v1"
	"github.com/seatline/seatline/internal/cluster/sendqueue"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

// peers keeps a hop to every live worker.
type peers struct {
	store  *store.Store
	secret string
	wake   func(topic string)
	wanted func(Address)
	log    *slog.Logger

	mu   sync.RWMutex
	hops map[string]*hop
}

// run follows the workers' heartbeats until ctx ends.
func (p *peers) run(ctx context.Context) {
	var protocols http.Protocols
	protocols.SetUnencryptedHTTP2(true)
	protocols.SetHTTP2(true)
	client := &http.Client{Transport: &http.Transport{Protocols: &protocols, HTTP2: HTTP2()}}
	defer client.CloseIdleConnections()
	var streams sync.WaitGroup
	defer streams.Wait()

	// After an outage of the database every heartbeat looks lapsed for a moment, so one miss is not enough.
	missed := map[*hop]int{}
	every(ctx, beatEvery, func(ctx context.Context) {
		listing, cancel := context.WithTimeout(ctx, lease)
		defer cancel()
		workers, err := p.store.Global().ListWorkers(listing, lease.Seconds())
		if err != nil {
			return // readiness reports it
		}
		p.mu.Lock()
		defer p.mu.Unlock()
		missedBefore := missed
		missed = map[*hop]int{}
		for _, h := range p.hops {
			missed[h] = missedBefore[h] + 1
		}
		for _, w := range workers {
			if p.hops[w.ID] == nil {
				p.hops[w.ID] = p.dial(ctx, client, w, &streams)
			}
			p.hops[w.ID].load.Store(w.Matches)
			delete(missed, p.hops[w.ID])
		}
		for h, times := range missed {
			if times > 2 {
				h.hangUp()
			}
		}
	})
}

func (p *peers) dial(ctx context.Context, client *http.Client, w db.ListWorkersRow, streams *sync.WaitGroup) *hop {
	life, hangUp := context.WithCancel(ctx)
	h := &hop{
		worker: w.ID, pools: Pools{w.Live, w.Batch}, wake: p.wake, wanted: p.wanted, hangUp: hangUp, open: map[uint64]receiver{},
		requests: sendqueue.New[*hopv1.Request](hopBatchBytes, hopQueueBytes),
	}
	log := p.log.With("worker", w.ID, "url", w.Address)
	streams.Go(func() {
		err := h.run(life, client, w.Address, p.secret, func() { log.Info("worker connected") })
		if ctx.Err() == nil {
			log.Warn("no stream to a worker", "error", err)
		}
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.hops, w.ID)
	})
	return h
}

// to returns the hop to a worker, or nil if it is not up.
func (p *peers) to(worker string) *hop {
	p.mu.RLock()
	defer p.mu.RUnlock()
	if h := p.hops[worker]; h != nil && h.up.Load() {
		return h
	}
	return nil
}

// leastLoaded returns the hop that should get a pool's next work, or nil if none is up.
func (p *peers) leastLoaded(batch bool) (best *hop) {
	p.mu.RLock()
	defer p.mu.RUnlock()
	for _, h := range p.hops {
		if h.up.Load() && (batch && h.pools.Batch || !batch && h.pools.Live) && (best == nil || h.load.Load() < best.load.Load()) {
			best = h
		}
	}
	return best
}

// Ready says why matches cannot be reached, or nil.
func (r *Router) Ready() error {
	if r.peers.leastLoaded(false) == nil {
		return errors.New("no live worker is connected")
	}
	return nil
}

// HasBatch reports whether a batch worker is connected.
func (r *Router) HasBatch() bool { return r.peers.leastLoaded(true) != nil }
