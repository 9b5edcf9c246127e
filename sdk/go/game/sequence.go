package game

import (
	"slices"

	"github.com/go-json-experiment/json"

	seatlinev1 "github.com/seatline/seatline/gen/seatline/v1"
)

// sequence is a seat's steps that have yet to be played. A nil one is none.
type sequence struct {
	command *seatlinev1.Sequence
	steps   []*seatlinev1.Step
	began   int64
	events  eventCursor
}

func (q *sequence) passes() bool { return q != nil && q.command.GetPasses() }

func (m *Match) beginSequence(s *seat, c *seatlinev1.Sequence) {
	m.reviewSequence(s)
	switch {
	case !m.maySequence(s):
		m.reportSequence(s, c, "stopped", "")
		return
	case c.GetLapses() != 0 && m.tick > c.GetLapses():
		m.reportSequence(s, c, "expired", "")
		return
	}
	m.endSequence(s, "replaced", "")
	if c.GetPasses() {
		s.turn.close()
	}
	s.sequence = &sequence{command: c, steps: c.GetSteps(), began: m.tick}
	if len(c.GetCancelOn()) > 0 {
		s.sequence.events = m.cursorNow(s)
	}
	if len(c.GetSteps()) > 0 {
		m.reportSequence(s, c, "running", "")
	}
	m.playSequence(s)
}

// playSequence applies the steps that are due. A step is whole: an event cancels only those after it.
func (m *Match) playSequence(s *seat) {
	for q := s.sequence; s.sequence != nil; q.steps = q.steps[1:] {
		if len(q.steps) == 0 {
			m.endSequence(s, "done", "")
			return
		}
		if q.steps[0].GetIn() > m.tick-q.began {
			return
		}
		if m.reviewSequence(s); s.sequence == nil {
			return
		}
		for _, intent := range q.steps[0].GetIntents() {
			// The frame carries the result.
			_ = m.apply(s, input{intent: intent, source: SourceAgent, sequence: q.command.GetRef(), decided: q.began})
		}
	}
}

// maySequence is checked here as well as by the service, whose word to stop would come ticks too late.
func (m *Match) maySequence(s *seat) bool {
	scopes := s.granted.GetSettings().GetScopes()
	return s.granted.GetController() == "agent" && !m.linkDown && !s.team.out() &&
		(scopes == nil || slices.Contains(scopes.GetGranted(), "act"))
}

func (m *Match) reviewSequences() {
	for _, s := range m.seats {
		m.reviewSequence(s)
	}
}

// reviewSequence ends a sequence that has lost its authority, or whose seat has seen an event that cancels it.
func (m *Match) reviewSequence(s *seat) {
	switch q := s.sequence; {
	case q == nil:
	case !m.maySequence(s):
		m.endSequence(s, "stopped", "")
	case len(q.command.GetCancelOn()) > 0:
		for _, text := range m.readEvents(s, &q.events) {
			if kind := kindOf(text); slices.Contains(q.command.GetCancelOn(), kind) {
				m.endSequence(s, "canceled", kind)
				return
			}
		}
	}
}

func (m *Match) endSequence(s *seat, state, event string) {
	if s.sequence != nil {
		m.reportSequence(s, s.sequence.command, state, event)
		s.sequence = nil
	}
}

func (m *Match) reportSequence(s *seat, c *seatlinev1.Sequence, state, event string) {
	m.draft.entry(&seatlinev1.Entry{Tick: m.tick, Kind: &seatlinev1.Entry_Sequence{
		Sequence: &seatlinev1.SequenceState{Seat: s.wire, Ref: c.GetRef(), State: state, Event: event},
	}})
}

// kindOf reads the kind of an event or an intent, and is empty for what has none.
func kindOf(text string) string {
	var tagged struct {
		Kind string `json:"kind"`
	}
	if json.Unmarshal([]byte(text), &tagged) != nil {
		return ""
	}
	return tagged.Kind
}
