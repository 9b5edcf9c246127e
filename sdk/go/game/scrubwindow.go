package game

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"
	"google.golang.org/protobuf/proto"

	seatlinev1 "github.com/seatline/seatline/gen/seatline/v1"
)

// With these, a window of two ticks at their largest still fits one request.
const (
	windowBytes    = 768 << 10
	tickEntryBytes = 64 << 10
	matchDataBytes = 128 << 10
)

var errWindowFull = errors.New("the window is full")

// reel gathers the ticks that a scrub asks for.
type reel struct {
	*seatlinev1.ScrubWindow
	scrub  *seatlinev1.Scrub
	replay *Replay
	bytes  int
}

// fill returns why it could go no further, and keeps the ticks before that.
func (w *reel) fill(ctx context.Context, release Release) (err error) {
	r := w.replay
	from, to := max(w.scrub.GetFrom(), r.Start()), min(w.scrub.GetTo(), r.Ticks)
	if err := r.playable(release); err != nil {
		return err
	}
	if from > to {
		return fmt.Errorf("the replay now has ticks %d to %d", r.Start(), r.Ticks)
	}
	p, err := r.play(ctx, release.Definition, r.nearest(from), to, w.add)
	if err == nil {
		err = w.add(p.Match)
	}
	if err == nil && to == r.Ticks {
		err = p.checkEnd(r.ReplayHeader)
	}
	if errors.Is(err, errWindowFull) {
		return nil
	}
	return err
}

func (w *reel) add(m *Match) (err error) {
	if m.tick < w.scrub.GetFrom() {
		return nil
	}
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w at tick %d: %v", errGameFailed, m.tick, cause)
		}
	}()
	shown := &seatlinev1.ScrubTick{Tick: m.tick}
	if shown.Data, err = w.render(m); err != nil {
		return fmt.Errorf("tick %d cannot be shown: %w", m.tick, err)
	}
	shown.Entries, shown.Omitted = w.replay.entriesAt(m.tick)
	if w.bytes += proto.Size(shown); len(w.Ticks) >= 2 && w.bytes > windowBytes {
		return errWindowFull
	}
	w.Ticks = append(w.Ticks, shown)
	return nil
}

func (w *reel) render(m *Match) (text string, err error) {
	seat := Seat{Team: w.scrub.GetTeam(), Role: w.scrub.GetRole()}
	viewer, hasViews := m.adapter.(Viewer)
	observer, hasObserver := m.adapter.(Observer)
	var value any
	switch {
	case seat.Role != "":
		if provider, ok := m.adapter.(MatchDataProvider); ok && len(w.Ticks) == 0 {
			if w.MatchData, err = encodeWithin(provider.MatchData(seat), matchDataBytes); err != nil {
				return "", fmt.Errorf("its match data: %w", err)
			}
		}
		w.Source, value = "observation", m.adapter.Observe(seat, m.tick-1, w.scrub.GetDetail())
	case seat.Team != "" && hasViews:
		w.Source, value = "view", viewer.View(seat.Team)
	case seat.Team != "":
		return "", errors.New("the game's adapter has no view")
	default:
		if text = debugView(m.adapter); text != "" || w.Source == "debug" {
			w.Source = "debug"
			return cmp.Or(text, "null"), nil
		}
		if !hasObserver {
			return "", errors.New("the game's adapter has neither debugView nor observerView")
		}
		w.Source, value = "observer", observer.ObserverView()
	}
	return encodeWithin(value, MaxDebugViewBytes)
}

func (r *Replay) entriesAt(tick int64) (entries []*seatlinev1.ScrubEntry, omitted int32) {
	size := 0
	for _, e := range r.since(tick) {
		switch {
		case e.tick != tick:
			return entries, omitted
		case e.kind == "digest" || e.kind == "refused" && omitted > 0:
		case e.kind == "refused":
			_ = json.Unmarshal(e.value, &entries[len(entries)-1].Refused) // ReadReplay has put it, a string, after its intent.
		default:
			entry := &seatlinev1.ScrubEntry{Team: e.seat.Team, Role: e.seat.Role, Kind: e.kind, Value: string(e.value), Source: string(e.source)}
			if size += proto.Size(entry); size > tickEntryBytes {
				omitted++
			} else {
				entries = append(entries, entry)
			}
		}
	}
	return entries, omitted
}
