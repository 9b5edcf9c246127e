package matches

import (
	"cmp"
	"encoding/hex"
	"strings"

	pb "github.com/seatline/seatline/gen/seatline/v1"
)

// The states of a sequence that the match itself sets or reads.
const (
	sequenceRunning = "running"
	sequenceDone    = "done"
	sequenceStopped = "stopped"
)

var sequenceStates = []string{sequenceRunning, sequenceDone, "canceled", "replaced", sequenceStopped, string(expired)}

// SequenceStatus is how a seat's last sequence has gone, by the game's word.
type SequenceStatus struct {
	ID    string `json:"id"`
	State string `json:"state"`
	// Event is the kind that canceled it.
	Event    string `json:"event,omitzero"`
	Applied  int    `json:"applied"`
	Rejected int    `json:"rejected,omitzero"`
	// LastRejected is the ack of the last step that the game refused.
	LastRejected Ack `json:"lastRejected,omitzero"`
}

// sequence follows the plan that the game holds for a seat.
type sequence struct {
	SequenceStatus
	// last is the latest tick at which it can end.
	last int64
	// prepaid counts the intents that have been charged to the seat's rate already.
	prepaid int
}

func sequenceID(digest string) string { return "seq_" + digest[:min(len(digest), 10)] }

func (s *seat) sequenceOf(ref string) string {
	return sequenceID(strings.TrimPrefix(ref, s.keyPrefix()))
}

func (q *sequence) running() bool { return q.State == sequenceRunning }

// outlive ends a sequence whose last frame was lost, since it would keep its agent present for good.
func (q *sequence) outlive(tick int64) {
	if q.running() && tick > q.last {
		q.State = sequenceDone
	}
}

// report returns the status while it runs, and once more when it has ended.
func (q *sequence) report() SequenceStatus {
	status := q.SequenceStatus
	if !q.running() {
		q.SequenceStatus = SequenceStatus{}
	}
	return status
}

func (m *Match) takeSequenceState(tick int64, echo *pb.SequenceState) {
	s, state, result := m.byID[SeatOf(echo.GetSeat())], echo.GetState(), applied
	// Only a sequence's first echo settles its receipt.
	switch state {
	case string(expired):
		result = expired
	case sequenceStopped:
		result = cmp.Or(m.authority(s, sourceAgent), notController)
	}
	s.ledger.settle(echo.GetRef(), result, m.link.behind)
	switch id := s.sequenceOf(echo.GetRef()); {
	case !s.sent(echo.GetRef()) || m.cfg.Manifest.Control.Sequence == nil:
	case state == sequenceRunning:
		// The id reaches the agent, so it must be one of ours and not the game's text.
		if _, err := hex.DecodeString(strings.TrimPrefix(id, "seq_")); err == nil {
			s.sequence.SequenceStatus = SequenceStatus{ID: id, State: state}
			s.sequence.last = tick + int64(m.cfg.Manifest.Control.Sequence.MaxTicksAhead+m.cfg.Manifest.TickRate)
		}
	case id == s.sequence.ID:
		if s.sequence.State = state; m.cfg.Manifest.Event.Field("kind").Node.Has(echo.GetEvent()) {
			s.sequence.Event = echo.GetEvent()
		}
	}
	m.reconcile(s)
}

// takeStep counts an intent that a sequence has applied.
func (m *Match) takeStep(s *seat, ref string, result outcomeOfInput) {
	if q := &s.sequence; q.prepaid > 0 {
		q.prepaid--
	} else {
		s.rates.intents.ReserveN(m.rateClock(), 1)
	}
	switch q := &s.sequence; {
	case s.sequenceOf(ref) != q.ID:
	case result == applied:
		q.Applied++
	default:
		q.Rejected, q.LastRejected = q.Rejected+1, result.ack()
	}
}
