package matches

import (
	"context"
	"time"
)

// Pulse is how a match that has a holder is doing.
type Pulse struct {
	Match   string
	Tick    int64
	Started bool
	Hosted  bool
	// Present counts the agents' seats whose agent is, of Agents.
	Present, Agents int
	// Attached means that this holder has heard the game, and Silent that a realtime game has since been away for too long.
	Attached, Silent bool
	// TripMicros is the link's recent round trip, or 0 if no command has been timed.
	TripMicros int64
}

// Tail is the part of a trace that is not stored yet.
type Tail struct {
	Pulse
	// Entries are the record's from index First, one a line.
	First   int64
	Entries []byte
	// Notes follow so many that are stored.
	StoredNotes int64
	Notes       []Note
}

// peek reads on the owner. It is no presence and keeps no match awake, and gives up when ctx ends.
func peek[Result any](ctx context.Context, m *Match, read func() Result) (result Result, err error) {
	answer, queue := make(chan Result, 1), m.queue
	for {
		select {
		case queue <- func() { answer <- read() }:
			queue = nil
		case result = <-answer:
			return result, nil
		case <-m.done:
			return result, ErrGone
		case <-ctx.Done():
			return result, ctx.Err()
		}
	}
}

// Game is the id of the match's game.
func (m *Match) Game() string { return m.cfg.Manifest.ID }

// Pulse says how the match is doing.
func (m *Match) Pulse(ctx context.Context) (Pulse, error) { return peek(ctx, m, m.pulse) }

// Tail copies nothing, since the owner only appends to what it returns.
func (m *Match) Tail(ctx context.Context) (Tail, error) {
	return peek(ctx, m, func() Tail {
		return Tail{m.pulse(), m.record.stored, m.record.tail, m.notes.last - int64(len(m.notes.unsaved)), m.notes.unsaved}
	})
}

func (m *Match) pulse() Pulse {
	p := Pulse{
		Match: m.cfg.ID, Tick: m.tick, Started: m.phase >= running, Hosted: m.cfg.Hosted,
		Attached: m.link.attached, Silent: m.link.attached && m.silent(), TripMicros: m.link.stopwatch.recent.Microseconds(),
	}
	for _, s := range m.seats {
		if s.Controller == Agent {
			if p.Agents++; s.present() {
				p.Present++
			}
		}
	}
	return p
}

// silent reports whether a realtime game has missed its heartbeats.
func (m *Match) silent() bool { return !m.cfg.Lockstep && time.Since(m.link.heard) > silenceLimit }
