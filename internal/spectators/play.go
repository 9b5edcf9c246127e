package spectators

import (
	"context"
	"errors"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/seatline/seatline/internal/cluster"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

const (
	watchFor  = 10 * time.Second
	lookEvery = 500 * time.Millisecond
	// A late stream keeps the pace at which its shots came, within these gaps.
	shortestGap, longestGap = 20 * time.Millisecond, time.Second
)

// play shows a channel's shots until ctx or the match ends, and returns the last event. A failure is tried again.
func (h *Hub) play(ctx context.Context, c *channel) []byte {
	step := h.stepLive
	if c.delay > 0 {
		step = (&late{Hub: h}).step
	}
	for failing := false; ctx.Err() == nil; {
		end, err := step(ctx, c)
		if err == nil && end != nil {
			return end
		}
		if err != nil && !failing && ctx.Err() == nil {
			h.Log.Warn("a spectators' stream is stalled", "studio", c.Tenant.Studio, "match", c.Match, "error", err)
		}
		if failing = err != nil; failing {
			pause(ctx, lookEvery)
		}
	}
	return nil
}

// result returns the end, or nil until the channel's readers may know of it.
func (h *Hub) result(ctx context.Context, c *channel) ([]byte, error) {
	stored, err := h.Store.For(c.Tenant).GetLateResult(ctx, db.GetLateResultParams{Match: c.Match, Seconds: float64(c.delay)})
	if store.IsNotFound(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return ending(stored)
}

// latest returns the newest chunk that the channel's readers may see, or nothing.
func (h *Hub) latest(ctx context.Context, c *channel) (shots []matches.Shot, err error) {
	chunk, err := h.Store.For(c.Tenant).LatestViewChunk(ctx, db.LatestViewChunkParams{Match: c.Match, Team: c.team, Seconds: float64(c.delay)})
	if store.IsNotFound(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return shots, json.Unmarshal(chunk.Shots, &shots)
}

func (h *Hub) stepLive(ctx context.Context, c *channel) (end []byte, err error) {
	shot, err := cluster.Watch.Call(ctx, h.Router, c.Address, matches.WatchRequest{Team: c.team, After: c.reel.shot.Serial, Millis: watchFor.Milliseconds()})
	if errors.Is(err, cluster.ErrEnded) {
		var last []matches.Shot
		if last, err = h.latest(ctx, c); err == nil {
			end, err = h.result(ctx, c)
		}
		if len(last) > 0 {
			shot = last[len(last)-1]
		}
	}
	if shot.View != nil && shot.Serial > c.reel.shot.Serial {
		h.show(c, shot)
	}
	return end, err
}

// late is where a late channel has got to.
type late struct {
	*Hub
	begun bool
	// after is the last chunk that was shown.
	after int64
}

func (l *late) step(ctx context.Context, c *channel) ([]byte, error) {
	// The end is read first: by the time that it is due, so is every chunk.
	end, err := l.result(ctx, c)
	if err != nil {
		return nil, err
	}
	if c.waitsForEnd && end == nil {
		pause(ctx, lookEvery)
		return nil, nil
	}
	if !l.begun && !c.waitsForEnd {
		shots, err := l.latest(ctx, c)
		if err != nil {
			return nil, err
		} else if len(shots) > 0 {
			l.after = shots[0].Serial - 1
		}
	}
	l.begun = true
	chunk, err := l.Store.For(c.Tenant).NextViewChunk(ctx, db.NextViewChunkParams{Match: c.Match, Team: c.team, Serial: l.after, Seconds: float64(c.delay)})
	switch {
	case store.IsNotFound(err) && end != nil:
		return end, nil
	case store.IsNotFound(err), err == nil && !chunk.Due:
		pause(ctx, lookEvery)
		return nil, nil
	case err != nil:
		return nil, err
	}
	var shots []matches.Shot
	l.after, err = chunk.First, json.Unmarshal(chunk.Shots, &shots)
	for i, shot := range shots {
		var gap time.Duration
		if i > 0 {
			gap = time.Duration(shot.Millis-shots[i-1].Millis) * time.Millisecond
		}
		if c.waitsForEnd {
			gap = max(gap, shortestGap) // the rows are all due, so nothing else paces it
		}
		if shot.Serial > c.reel.shot.Serial && pause(ctx, min(gap, longestGap)) {
			l.show(c, shot)
		}
	}
	return nil, err
}
