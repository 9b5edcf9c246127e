package game

import (
	seatlinev1 "github.com/seatline/seatline/gen/seatline/v1"
)

// eventCursor marks the events already read. A tick alone would not do, because Apply can add to a
// tick whose other events have gone.
type eventCursor struct {
	since int64
	sent  int // of the events after since
}

// cursorNow is past every event that the seat has seen so far.
func (m *Match) cursorNow(s *seat) eventCursor {
	return eventCursor{since: m.tick - 1, sent: len(m.adapter.Events(s.Seat, m.tick-1))}
}

// readEvents encodes the seat's events past a cursor, and moves it.
func (m *Match) readEvents(s *seat, at *eventCursor) (texts []string) {
	events := m.adapter.Events(s.Seat, at.since)
	for _, event := range events[min(at.sent, len(events)):] {
		texts = append(texts, m.output("Events", s.Seat, event))
	}
	if at.since < m.tick-1 {
		if at.since = m.tick - 1; len(events) > 0 {
			events = m.adapter.Events(s.Seat, at.since)
		}
	}
	at.sent = len(events)
	return texts
}

func (m *Match) collectEvents() {
	for _, s := range m.seats {
		if s.granted.GetController() != "agent" || s.team.reported {
			s.events = eventCursor{since: m.tick}
			continue
		}
		for _, text := range m.readEvents(s, &s.events) {
			m.quiet = 0
			m.draft.event(&seatlinev1.Event{Seat: s.wire, Data: text})
		}
	}
}
