package matches

import (
	"cmp"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/manifest"
)

// Sources of an input.
const (
	sourceAgent  = "agent"
	sourcePolicy = "policy"
)

// takeFrame reads the next frame: all of it, or on an error none.
func (m *Match) takeFrame(f *pb.Frame) error {
	if m.ending != nil {
		return nil
	}
	if m.record.full() {
		return fault.New(fault.Busy, "the record cannot be stored now; keep the frames and send them again")
	}
	if err := m.checkFrame(f); err != nil {
		return fault.New(fault.BadFrame, "frame %d: %v", f.GetSeq(), err)
	}
	m.link.frames.received, m.link.frames.tick = f.GetSeq(), f.GetTick()
	m.reachTick(f.GetTick())
	m.saveSoon()

	for _, entry := range f.GetEntries() {
		if input := entry.GetInput(); input != nil {
			m.takeInput(entry.GetTick(), input)
		} else {
			m.record.addSeat(m.cfg.Manifest, entry.GetTick(), entry.GetSeat())
		}
	}
	if len(f.GetEntries()) > 0 {
		m.forgetLooks()
	}
	for _, o := range f.GetObservations() {
		s := m.byID[SeatOf(o.GetSeat())]
		if !s.feed.take(o, f.GetTick(), m.cfg.Lockstep) {
			s.looks.take(o, f.GetTick())
		} else if m.turn(s) != nil {
			s.wake()
		}
	}
	for _, e := range f.GetEvents() {
		m.takeEvent(m.byID[SeatOf(e.GetSeat())], f.GetTick(), e.GetData())
	}
	m.takeOutcomes(f)
	return nil
}

// takeInput records what the game did with an intent, and tells whoever sent it.
func (m *Match) takeInput(tick int64, in *pb.Input) {
	s := m.byID[SeatOf(in.GetSeat())]
	result := cmp.Or(outcomeOfInput(in.GetCode()), applied)
	if result == refusedByGame {
		if errs := m.cfg.Manifest.Errors; errs.Has(in.GetGameCode()) {
			result += outcomeOfInput(":" + in.GetGameCode())
		} else {
			m.withhold("errors", s.id, tick, &manifest.Violation{Code: "enum", Expected: errs.Describe()})
		}
	}
	if result != expired && result != gameOver {
		if violation := m.record.addInput(m.cfg.Manifest, tick, in); violation != nil {
			m.withhold("intent", s.id, tick, violation)
		}
	}
	switch {
	case in.GetSource() == sourceAgent:
		s.ledger.settle(in.GetRef(), result, m.link.behind)
	case in.GetSource() == sourcePolicy && s.policy != nil && result != applied:
		s.policy.Status.reject(result)
	}
}
