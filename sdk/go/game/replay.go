package game

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	seatlinev1 "github.com/seatline/seatline/gen/seatline/v1"
)

// Past is what the service has stored of a match.
type Past struct {
	// Seq and Tick are those of the last stored frame.
	Seq, Tick int64
	// Entries yields the record up to that frame, one entry at a time, as GetRecord gives them.
	Entries iter.Seq2[[]byte, error]
}

// ErrDiverged means that a game did not go the way that its record says.
var ErrDiverged = errors.New("the game ended sooner than its record; it must depend only on its seed, options, seats and intents")

// replay brings a new game to where its record ends. No bot thinks: their intents are in the record.
func (m *Match) replay(ctx context.Context, past Past) (err error) {
	if past.Seq == 0 {
		return nil
	}
	defer m.failOnPanic(&err)
	if past.Entries != nil {
		for line, err := range past.Entries {
			if err == nil {
				err = m.replayEntry(ctx, line, past.Tick)
			}
			if err != nil {
				return fmt.Errorf("replay the record at tick %d: %w", m.tick, err)
			}
		}
	}
	if err := m.replayTo(ctx, past.Tick); err != nil {
		return fmt.Errorf("replay the record at tick %d: %w", m.tick, err)
	}
	// The events so far have been sent. Outcomes go again, since the service heeds only a team's first.
	for _, s := range m.seats {
		s.events = eventCursor{since: m.tick - 1}
	}
	m.collectEvents()
	m.draft.take()
	m.quiet = 0
	return nil
}

func (m *Match) replayTo(ctx context.Context, tick int64) error {
	for m.tick < tick {
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case m.channel.isDone():
			return ErrClosed
		case m.over:
			return ErrDiverged
		}
		m.stepGame()
	}
	return nil
}

func (m *Match) replayEntry(ctx context.Context, line []byte, last int64) error {
	e, err := parseEntry(line)
	if err != nil {
		return err
	}
	s := m.seat(e.seat)
	if s == nil || e.tick < m.tick || e.tick > last {
		return fmt.Errorf("an entry for %s at tick %d is out of place", e.seat, e.tick)
	}
	if err := m.replayTo(ctx, e.tick); err != nil {
		return err
	}
	switch e.kind {
	case "seat":
		if s.granted, err = parseSeatChange(e.value); err != nil {
			return err
		}
		s.granted.Seat = s.wire
		m.inform(s)
	case "intent":
		if s.team.out() {
			return ErrDiverged
		}
		_ = m.apply(s, input{intent: string(e.value), source: e.source, decided: m.tick}) // Refused intents are recorded too.
		m.draft.take()
		if e.source == SourceAgent {
			s.turn.decidedAt = m.tick // Acting closed its decision, which must not be asked again.
		}
	default:
		return fmt.Errorf("an entry is of the unknown kind %q", e.kind)
	}
	return nil
}

// recorded is one entry of the record.
type recorded struct {
	tick   int64
	seat   Seat
	kind   string
	value  jsontext.Value
	source Source
}

func parseEntry(line []byte) (e recorded, err error) {
	var items []jsontext.Value
	fields := []any{&e.tick, &e.seat.Team, &e.seat.Role, &e.kind, &e.value, &e.source}
	if err = json.Unmarshal(line, &items); err == nil && len(items) < len(fields)-1 {
		err = errors.New("it is too short")
	}
	for i := 0; err == nil && i < min(len(items), len(fields)); i++ {
		err = json.Unmarshal(items[i], fields[i])
	}
	if err != nil {
		return e, fmt.Errorf("read an entry: %w", err)
	}
	return e, nil
}

func parseSeatChange(value jsontext.Value) (*seatlinev1.SeatState, error) {
	var change struct {
		Controller, Driver, BotLevel string
		Mandate                      Mandate
	}
	if err := json.Unmarshal(value, &change, json.MatchCaseInsensitiveNames(true)); err != nil {
		return nil, fmt.Errorf("read a seat's change: %w", err)
	}
	mandate := change.Mandate
	return &seatlinev1.SeatState{Controller: change.Controller, Driver: change.Driver, Settings: &seatlinev1.Settings{
		BotLevel: &change.BotLevel,
		Mandate: &seatlinev1.Mandate{
			Autonomy: mandate.Autonomy, WhenAbsent: mandate.WhenAbsent, Directive: string(mandate.Directive), Limits: string(mandate.Limits),
		},
	}}, nil
}
