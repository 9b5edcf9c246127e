package player

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/commanders"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/web"
)

const (
	// How long a stream rests between readings, unless its commander changes: with a seat, with something
	// else under way, and otherwise. It always rests for leastRest.
	seatedRest, busyRest, idleRest = time.Second, 2 * time.Second, 10 * time.Second
	leastRest                      = 250 * time.Millisecond
	// The roster is the dear part of a reading, so with no wake-up it is kept for this long.
	rosterAge = 5 * time.Second
	// maxStreams is for one owner in one game.
	maxStreams = 4
)

// ending is a reason to end a stream for good, in words for the player. After any other, the script opens a new one.
type ending string

func (e ending) Error() string { return string(e) }

const (
	signedOut ending = "You are signed out, so this page is no longer kept up to date."
	displaced ending = "This page is open in too many places, so this one is no longer kept up to date."
	retired   ending = "This commander is gone, so this page is no longer kept up to date."
)

// stream keeps one browser's parts fresh.
type stream struct {
	*view
	// asked is the commander's id, or empty on the welcome page.
	asked string
	// has is the digest of each part that the browser has.
	has        map[string]string
	rosterRead time.Time
}

func (s *site) live(v *web.Visit) error {
	query := v.R.URL.Query()
	st := &stream{view: &view{Visit: v, site: s, tab: query.Get("tab")}, asked: query.Get("commander"), has: map[string]string{}}
	for id := range parts {
		// The welcome page has only these two, which alone can be drawn for no commander.
		if query.Has(id) && (st.asked != "" || id == "steps" || id == "onward") {
			st.has[id] = query.Get(id)
		}
	}
	var err error = signedOut
	if v.Player != nil {
		if err := s.allow(v, "live"); err != nil {
			return err
		}
		v.Token() // It may set a cookie.
	}
	v.W.Header().Set("Content-Type", "text/event-stream")
	if v.Player != nil {
		err = st.run()
	}
	if why, ok := errors.AsType[ending](err); ok {
		_ = st.SendEvents("event: end\ndata: " + string(why) + "\n\n") // the visitor has gone
	} else if fault.Is(err, fault.Internal) {
		s.log.Warn("a player's event stream broke", "error", err)
	}
	return nil
}

// run returns nil when the browser has gone or the replica is stopping.
func (st *stream) run() error {
	ctx, end := context.WithCancelCause(st.Context())
	defer end(nil)
	defer context.AfterFunc(st.stopping, func() { end(nil) })()
	defer st.streams.Join(ownerKey(st.Player.Owner), func() { end(displaced) })()
	st.R = st.R.WithContext(ctx)
	woken, unwatch := st.ephemeral.Watch(commanders.Topic(st.Site.Tenant, st.asked))
	defer unwatch()

	for ctx.Err() == nil {
		events, err := st.changes()
		if err != nil && ctx.Err() == nil {
			return err
		}
		// The comment keeps proxies from closing a quiet stream.
		if err != nil || st.SendEvents(events+":\n\n") != nil {
			break
		}
		rested := time.After(st.rest())
		select {
		case <-ctx.Done():
		case <-time.After(leastRest):
		}
		select {
		case <-ctx.Done():
		case <-rested:
		case <-woken:
			st.rosterRead = time.Time{}
		}
	}
	if errors.Is(context.Cause(ctx), displaced) {
		return displaced
	}
	return nil
}

// changes reads again, and returns an event for each part that the browser lacks.
func (st *stream) changes() (events string, err error) {
	st.Player = nil
	if err := st.Enter(st.Game.ID); err != nil {
		return "", err
	}
	if st.Player == nil {
		return "", signedOut
	}
	before := st.seats
	if time.Since(st.rosterRead) >= rosterAge || len(st.seats) == 0 {
		st.rosterRead, err = time.Now(), st.readRoster(st.asked)
	}
	if err == nil {
		err = st.readTab()
	}
	if err == nil {
		err = st.readResult(before)
	}
	if errors.Is(err, errNoCommander) {
		return "", retired
	} else if err != nil {
		return "", err
	}
	var changed []part
	for _, id := range slices.Sorted(maps.Keys(st.has)) {
		now, err := st.draw(id)
		if err != nil {
			return "", err
		}
		if now.Digest != st.has[id] {
			st.has[id], changed = now.Digest, append(changed, now)
		}
	}
	if len(changed) == 0 {
		return "", nil
	}
	// One event, so that the page never shows half of a change. JSON has no line break to end it early.
	data, err := json.Marshal(changed)
	return fmt.Sprintf("event: parts\ndata: %s\n\n", data), err
}

func (st *stream) rest() time.Duration {
	practising := slices.ContainsFunc(st.shown.GetPracticeRuns(), func(r *pb.PracticeRun) bool { return r.GetState() == "running" })
	switch {
	case len(st.seats) > 0:
		return seatedRest
	case practising, st.shown.GetActive(), st.asked == "" && !connected(st.shown):
		return busyRest
	}
	return idleRest
}
