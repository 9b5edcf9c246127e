package spectators

import (
	"cmp"
	"context"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/seatline/seatline/internal/cluster"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/secret"
)

const (
	maxReaders = 20_000
	// queued is how many events a reader may fall behind.
	queued = 64
)

// Hub is one replica's spectators. It is safe for concurrent use.
type Hub struct {
	Store  *store.Store
	Router *cluster.Router
	Log    *slog.Logger

	mu       sync.Mutex
	channels map[source]*channel
	readers  int
	running  sync.WaitGroup
}

// source is what a channel shows. The observer's team is "".
type source struct {
	cluster.Address
	team        string
	delay       int32
	waitsForEnd bool
}

// channel is one source with its readers. The hub's lock guards it.
type channel struct {
	source
	readers map[*Reader]struct{}
	reel    reel
	stop    context.CancelFunc
}

// Reader is one spectator's stream.
type Reader struct {
	// Events are server-sent events, which the reader must not change. It is closed when the stream is over.
	Events <-chan []byte
	// Dropped is closed first, if that is because the reader fell behind or lost its grant.
	Dropped <-chan struct{}

	events  chan []byte
	dropped chan struct{}
	grant   string
	channel *channel
}

// Join opens the stream that a token grants. The caller must Leave.
func (h *Hub) Join(ctx context.Context, token string) (*Reader, error) {
	kind, t, digest, _ := secret.Parse(token)
	if kind != secret.SpectatorToken {
		return nil, fault.New(fault.BadToken, "send a spectator's token in the header Authorization: Bearer TOKEN")
	}
	grant, err := h.Store.For(t).FindSpectator(ctx, digest)
	if store.IsNotFound(err) {
		return nil, fault.New(fault.BadToken, "this token is unknown, revoked or past its time")
	} else if err != nil {
		return nil, err
	}
	from := source{cluster.Address{Tenant: t, Match: grant.Match}, grant.Team, grant.Delay, grant.WaitsForEnd}

	h.mu.Lock()
	defer h.mu.Unlock()
	if h.readers >= maxReaders {
		return nil, fault.New(fault.Busy, "this replica has %d spectators, which is its limit", maxReaders)
	}
	r := &Reader{events: make(chan []byte, queued), dropped: make(chan struct{}), grant: grant.ID, channel: cmp.Or(h.channels[from], &channel{source: from})}
	r.Events, r.Dropped = r.events, r.dropped
	if r.channel.readers == nil {
		h.open(r.channel)
	}
	r.channel.readers[r] = struct{}{}
	h.readers++
	r.events <- event("open", map[string]any{"team": grant.Team, "delaySeconds": grant.Delay, "waitsForEnd": grant.WaitsForEnd})
	if keyframe := r.channel.reel.keyframe; keyframe != nil {
		r.events <- keyframe
	}
	return r, nil
}

func (h *Hub) open(c *channel) {
	if h.channels == nil {
		h.channels = map[source]*channel{}
	}
	ctx, stop := context.WithCancel(context.Background())
	h.channels[c.source], c.readers, c.stop = c, map[*Reader]struct{}{}, stop
	h.running.Go(func() { h.checkGrants(ctx, c) })
	h.running.Go(func() {
		end := h.play(ctx, c)
		h.mu.Lock()
		defer h.mu.Unlock()
		h.send(c, end)
		for r := range c.readers {
			h.remove(r)
		}
	})
}

// Leave ends a reader's stream, if it is still open.
func (h *Hub) Leave(r *Reader) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.remove(r)
}

// Wait returns once every reader has left and every channel has stopped.
func (h *Hub) Wait() { h.running.Wait() }

func (h *Hub) remove(r *Reader) {
	c := r.channel
	if _, reading := c.readers[r]; !reading {
		return
	}
	delete(c.readers, r)
	close(r.events)
	if h.readers--; len(c.readers) == 0 {
		delete(h.channels, c.source)
		c.stop()
	}
}

func (h *Hub) drop(r *Reader) {
	close(r.dropped)
	h.remove(r)
}

func (h *Hub) send(c *channel, event []byte) {
	for r := range c.readers {
		select {
		case r.events <- event:
		default:
			h.drop(r)
		}
	}
}

// show encodes a shot, outside the lock since only the channel's own goroutine changes its reel, and sends it.
func (h *Hub) show(c *channel, shot matches.Shot) {
	next, event := c.reel.advance(shot)
	h.mu.Lock()
	defer h.mu.Unlock()
	c.reel = next
	h.send(c, event)
}

const (
	checkEvery = time.Second
	// trustFor is how long a stream goes on while its grant cannot be checked.
	trustFor = 10 * time.Second
)

// checkGrants drops the readers whose grants have been revoked, with one query for all.
func (h *Hub) checkGrants(ctx context.Context, c *channel) {
	for checked := time.Now(); pause(ctx, checkEvery); {
		h.mu.Lock()
		readers := slices.Collect(maps.Keys(c.readers)) // before the query, which must not judge a newer grant
		h.mu.Unlock()
		timed, cancel := context.WithTimeout(ctx, checkEvery)
		grants, err := h.Store.For(c.Tenant).ListSpectators(timed, c.Match)
		if cancel(); err == nil {
			checked = time.Now()
		} else if time.Since(checked) < trustFor {
			continue
		}
		valid := map[string]bool{}
		for _, g := range grants {
			valid[g.ID] = true
		}
		h.mu.Lock()
		for _, r := range readers {
			if _, reading := c.readers[r]; reading && !valid[r.grant] {
				h.drop(r)
			}
		}
		h.mu.Unlock()
	}
}

// pause reports false if ctx ended first.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
