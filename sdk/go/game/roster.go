package game

import (
	"maps"
	"slices"
	"sync"
	"time"
)

// roster is the matches on one link. Only those that are awake are ever gone through, so a sleeping one costs nothing.
type roster struct {
	mu       sync.Mutex
	channels map[string]*channel
	awake    map[string]*channel
}

// file puts a match where it now belongs. It takes no lock of the channel's, whose holder calls it.
func (r *roster) file(c *channel) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case !c.isDone() && !c.asleep.Load():
		r.channels[c.id], r.awake[c.id] = c, c
	case r.channels[c.id] != c:
	case c.isDone():
		delete(r.channels, c.id)
		delete(r.awake, c.id)
	default:
		delete(r.awake, c.id)
	}
}

func (r *roster) channel(match string) *channel {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.channels[match]
}

// live lists the matches that are awake, in a random order so that none always comes last.
func (r *roster) live() []*channel {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.AppendSeq(make([]*channel, 0, len(r.awake)), maps.Values(r.awake))
}

func (r *roster) all() []*channel {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Collect(maps.Values(r.channels))
}

func (r *roster) counts() (awake, asleep int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.awake), len(r.channels) - len(r.awake)
}

func (r *roster) count() int {
	awake, asleep := r.counts()
	return awake + asleep
}

func (r *roster) anyAwake() bool {
	awake, _ := r.counts()
	return awake > 0
}

// sweeper ticks every sweepEvery, but only while a match is awake.
type sweeper struct {
	roster *roster
	ticker *time.Ticker
}

// next is the channel to wait on, which is nil while all sleep.
func (s *sweeper) next() <-chan time.Time {
	if !s.roster.anyAwake() {
		s.stop()
		return nil
	}
	if s.ticker == nil {
		s.ticker = time.NewTicker(sweepEvery)
	}
	return s.ticker.C
}

func (s *sweeper) stop() {
	if s.ticker != nil {
		s.ticker.Stop()
		s.ticker = nil
	}
}
