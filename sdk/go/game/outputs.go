package game

import (
	"fmt"

	"github.com/go-json-experiment/json"

	seatlinev1 "github.com/seatline/seatline/gen/seatline/v1"
)

// maxValueBytes keeps one output from making an uplink that the service would refuse for every match in it.
const maxValueBytes = 1 << 20

func encode(value any) (string, error) { return encodeWithin(value, maxValueBytes) }

func encodeWithin(value any, limit int) (string, error) {
	text, err := json.Marshal(value, json.Deterministic(true))
	if err != nil {
		return "", err
	}
	if len(text) > limit {
		return "", fmt.Errorf("it takes %d bytes, and the most is %d", len(text), limit)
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
		if s.team.out() {
			continue
		}
		if m.lockstep && s.standing.request != nil && s.turn.unasked || !m.lockstep && m.due(&s.standing) {
			m.draft.observation(m.observeNews(s, &s.standing, s.turn.decision))
			s.turn.unasked = false
		}
		if m.due(&s.stream) {
			m.draft.observation(m.observeNews(s, &s.stream, 0))
		}
	}
}

// feed is one of a seat's two standing requests. Its place in the news outlasts the request.
type feed struct {
	request    *seatlinev1.Observe
	observedAt int64 // the tick of the last observation
	newsSince  int64 // that of the one before, so that a decision asked again reads the same
}

func (m *Match) due(f *feed) bool {
	return f.request != nil && m.started && !m.linkDown && f.observedAt != m.tick && m.tick%f.request.GetEvery() == 0
}

func (m *Match) observeNews(s *seat, f *feed, decision int64) *seatlinev1.Observation {
	if f.observedAt != m.tick {
		f.newsSince, f.observedAt = f.observedAt, m.tick
	}
	o := m.observe(s, f.request, f.newsSince)
	o.Decision = decision
	return o
}

func (m *Match) observe(s *seat, request *seatlinev1.Observe, since int64) *seatlinev1.Observation {
	value := m.adapter.Observe(s.Seat, since, request.GetDetail())
	return &seatlinev1.Observation{Seat: s.wire, Ref: request.GetRef(), Data: m.output("Observe", s.Seat, value)}
}
