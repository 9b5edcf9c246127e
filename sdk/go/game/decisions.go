package game

import (
	"slices"

	seatlinev1 "github.com/seatline/seatline/gen/seatline/v1"
)

// turn is a seat's part in the coming step.
type turn struct {
	decision  int64   // the open decision, or 0
	unasked   bool    // the open decision has yet to go into a frame
	decidedAt int64   // the tick of the last decision
	movedAt   int64   // the tick of the last accepted intent
	intents   []input // to apply before the step
}

func (t *turn) close() { t.decision, t.unasked = 0, false }

// withdraw closes a decision that nobody answered. Unless the seat has moved, it can be asked again in this tick.
func (t *turn) withdraw() {
	if t.decision != 0 && t.movedAt != t.decidedAt {
		t.decidedAt = -1
	}
	t.close()
}

func (t *turn) answer(a *seatlinev1.Answer) {
	if t.decision == 0 || t.decision != a.GetDecision() {
		return
	}
	t.close()
	for _, intent := range a.GetIntents() {
		t.intents = append(t.intents, input{intent: intent, source: SourcePolicy})
	}
}

// turns returns the adapter as a game with turns, if it is one and the clock lets it wait.
func (m *Match) turns() (Awaiter, bool) {
	turns, ok := m.adapter.(Awaiter)
	return turns, ok && m.lockstep
}

// openDecisions gives each seat with a standing request at most one decision a tick.
func (m *Match) openDecisions() {
	if !m.lockstep || !m.resumed || m.truncated {
		return
	}
	turns, hasTurns := m.turns()
	for i, s := range m.seats {
		if s.standing.request == nil || !commanded(s.granted) || s.sequence.passes() || s.team.out() || s.turn.decidedAt == m.tick {
			continue
		}
		if hasTurns && turns.Awaiting(s.Seat) || !hasTurns && m.tick%s.standing.request.GetEvery() == 0 {
			if m.decisions++; m.local || m.attached {
				// The record holds no count, and an agent's number must mean the same turn after a rebuild.
				m.decisions = m.tick*int64(len(m.seats)) + int64(i) + 1
			}
			m.quiet = 0
			s.turn.decision, s.turn.unasked, s.turn.decidedAt = m.decisions, true, m.tick
		}
	}
}

// awaitsAnyone says whether a decision is open, or it is the turn of a human who has not moved.
func (m *Match) awaitsAnyone() bool {
	turns, hasTurns := m.turns()
	for _, s := range m.seats {
		if s.team.out() {
			continue
		}
		if s.turn.decision != 0 {
			return true
		}
		if hasTurns && s.info.Driver == "human" && s.turn.movedAt != m.tick && turns.Awaiting(s.Seat) {
			return true
		}
	}
	return false
}

// quietLimit is how many steps with nothing to show a lockstep match may make at full speed.
const quietLimit = 4096

// idling says that the game should keep to the tick rate: nothing has happened for long, a turn has just
// gone by unused, as that of a held seat does, or a human plays and nothing waits for them. A job ends by itself.
func (m *Match) idling() bool {
	if m.isJob() {
		return false
	}
	if m.quiet >= quietLimit {
		return true
	}
	turns, hasTurns := m.turns()
	if !hasTurns {
		return slices.ContainsFunc(m.seats, func(s *seat) bool { return s.info.Driver == "human" && !s.team.out() })
	}
	if m.quiet < 2 {
		return false
	}
	for _, s := range m.seats {
		if !s.team.out() && turns.Awaiting(s.Seat) && (s.info.Driver != "bot" || s.botSawAt == m.tick-1) {
			return true
		}
	}
	return false
}
