package game

import (
	"fmt"

	"github.com/go-json-experiment/json"

	seatlinev1 "github.com/seatline/seatline/gen/seatline/v1"
)

// maxValueBytes keeps one output from making an uplink that the service would refuse for every match in it.
const maxValueBytes = 1 << 20

func encode(value any) (string, error) {
	text, err := json.Marshal(value, json.Deterministic(true))
	if err != nil {
		return "", err
	}
	if len(text) > maxValueBytes {
		return "", fmt.Errorf("it takes %d bytes, and the most is %d", len(text), maxValueBytes)
	}
	return string(text), nil
}

// output encodes one of the adapter's results. What cannot be encoded goes as null, which fits no
// schema: the service withholds it, and nobody is left waiting.
func (m *Match) output(name string, seat Seat, value any) string {
	text, err := encode(value)
	if err != nil {
		m.complain(seat, name+" returned a value that cannot be sent as JSON, so agents will not get it", err)
		return "null"
	}
	return text
}

// complain logs a fault of the game once a match, because it is likely to recur on every tick.
func (m *Match) complain(seat Seat, fault string, err error) {
	if !m.faults[fault] {
		m.faults[fault] = true
		m.log.Error(fault, "seat", seat, "tick", m.tick, "error", err)
	}
}

// renderObservations comes after the entries, so that each observation is of the frame's own tick.
func (m *Match) renderObservations() {
	for _, request := range m.singles {
		s, since := m.seat(seatOf(request.GetSeat())), int64(-1)
		if request.Since != nil {
			since = request.GetSince()
		}
		o := m.observe(s, request, since)
		if provider, ok := m.adapter.(MatchDataProvider); ok && request.GetMatchData() {
			o.MatchData = m.output("MatchData", s.Seat, provider.MatchData(s.Seat))
		}
		m.draft.observation(o)
	}
	m.singles = nil

	for _, s := range m.seats {
		if m.standingDue(s) {
			if s.observedAt != m.tick {
				s.newsSince, s.observedAt = s.observedAt, m.tick
			}
			o := m.observe(s, s.standing, s.newsSince)
			o.Decision, s.turn.unasked = s.turn.decision, false
			m.draft.observation(o)
		}
	}
}

func (m *Match) standingDue(s *seat) bool {
	switch {
	case s.standing == nil || s.team.out():
		return false
	case m.lockstep:
		return s.turn.unasked
	}
	return m.started && !m.linkDown && s.observedAt != m.tick && m.tick%s.standing.GetEvery() == 0
}

func (m *Match) observe(s *seat, request *seatlinev1.Observe, since int64) *seatlinev1.Observation {
	value := m.adapter.Observe(s.Seat, since, request.GetDetail())
	return &seatlinev1.Observation{Seat: s.wire, Ref: request.GetRef(), Data: m.output("Observe", s.Seat, value)}
}

// eventCursor marks the events already sent. A tick alone would not do, because Apply can add to a
// tick whose other events have gone.
type eventCursor struct {
	since int64
	sent  int // of the events after since
}

func (m *Match) collectEvents() {
	for _, s := range m.seats {
		if s.granted.GetController() != "agent" || s.team.reported {
			s.events = eventCursor{since: m.tick}
			continue
		}
		events := m.adapter.Events(s.Seat, s.events.since)
		for _, event := range events[min(s.events.sent, len(events)):] {
			m.quiet = 0
			m.draft.event(&seatlinev1.Event{Seat: s.wire, Data: m.output("Events", s.Seat, event)})
		}
		if s.events.since < m.tick-1 {
			if s.events.since = m.tick - 1; len(events) > 0 {
				events = m.adapter.Events(s.Seat, s.events.since)
			}
		}
		s.events.sent = len(events)
	}
}
