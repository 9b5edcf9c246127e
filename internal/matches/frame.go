package matches

import (
	"cmp"
	"slices"
	"time"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/matches/signals"
)

// Sources of an input.
const (
	sourceAgent  = "agent"
	sourcePolicy = "policy"
	sourceOwner  = "owner"
)

// takeFrame reads the next frame: all of it, or on an error none.
func (m *Match) takeFrame(f *pb.Frame) error {
	if m.ending != nil {
		return nil
	}
	if m.record.full() || m.world.full() {
		return fault.New(fault.Busy, "the record cannot be stored now; keep the frames and send them again")
	}
	if err := m.checkFrame(f); err != nil {
		return fault.New(fault.BadFrame, "frame %d: %v", f.GetSeq(), err)
	}
	m.link.frames.received, m.link.frames.tick = f.GetSeq(), f.GetTick()
	m.rest.stirred = time.Now()
	m.reachTick(f.GetTick())
	m.saveSoon()

	m.takeEntries(f.GetEntries())
	for _, o := range f.GetObservations() {
		m.takeObservation(o, f.GetTick())
	}
	for _, e := range f.GetEvents() {
		m.takeEvent(m.byID[SeatOf(e.GetSeat())], f.GetTick(), e.GetData())
	}
	for _, v := range f.GetViews() {
		m.takeView(f.GetTick(), v)
	}
	if f.GetEpisode() != nil {
		m.takeEpisode(f.GetTick(), f.GetEpisode())
	}
	if f.GetCheckpoint() != nil {
		m.takeCheckpoint(f.GetTick(), f.GetCheckpoint())
	}
	m.takeOutcomes(f)
	return nil
}

func (m *Match) takeEntries(entries []*pb.Entry) {
	var signalled []string
	for _, entry := range entries {
		switch kind := entry.GetKind().(type) {
		case *pb.Entry_Input:
			if m.takeInput(entry.GetTick(), kind.Input) {
				signalled = append(signalled, kind.Input.GetSeat().GetTeam())
			}
		case *pb.Entry_Seat:
			m.record.addSeat(m.cfg.Manifest, entry.GetTick(), kind.Seat)
		case *pb.Entry_Sequence:
			m.takeSequenceState(entry.GetTick(), kind.Sequence)
			if kind.Sequence.GetState() == string(expired) {
				m.note(refusalNote(SequenceLine, m.byID[SeatOf(kind.Sequence.GetSeat())], sourceAgent, entry.GetTick(), "", expired), 1)
			}
		case *pb.Entry_Ruling:
			m.takeRuling(entry.GetTick(), kind.Ruling)
		case *pb.Entry_Digest:
			m.record.add(entry.GetTick(), SeatID{}, "digest", `"`+kind.Digest+`"`)
		}
	}
	if len(signalled) > 0 {
		m.sendBoards(signalled)
	}
	if len(entries) > 0 {
		m.forgetLooks()
	}
}

func (m *Match) takeObservation(o *pb.Observation, tick int64) {
	s := m.byID[SeatOf(o.GetSeat())]
	switch o = m.withBoard(s, o, tick); {
	case s.stream.take(o, tick):
		s.wake()
	case !s.feed.take(o, tick, m.cfg.Lockstep):
		s.looks.take(o, tick)
	case m.turn(s) != nil:
		s.wake()
		m.reconcile(s)
	}
}

// takeInput records what the game did with an intent, and tells whoever sent it. It reports whether the game may be waiting for boards.
func (m *Match) takeInput(tick int64, in *pb.Input) (signalled bool) {
	s := m.byID[SeatOf(in.GetSeat())]
	result := cmp.Or(outcomeOfInput(in.GetCode()), applied)
	if result == refusedByGame {
		if errs := m.cfg.Manifest.Errors; errs.Has(in.GetGameCode()) {
			result = result.with(in.GetGameCode())
		} else {
			m.withhold("errors", s.id, tick, &manifest.Violation{Code: "enum", Expected: errs.Describe()})
		}
	}
	recorded := m.record.count
	if result != expired && result != gameOver {
		clean, kind, violation := m.cfg.Manifest.CleanIntent(m.record.scratch[:0], []byte(in.GetIntent()))
		switch m.record.scratch = clean; {
		case violation != nil:
			// What the game refused, or never gave to its adapter, has changed nothing that a replay needs.
			signalled = m.cfg.Manifest.Signals != nil && signals.Claims(in.GetIntent())
			m.record.incomplete = m.record.incomplete || result == applied && !signalled
			m.withhold("intent", s.id, tick, violation)
		case kind.IsSignal():
			if result, signalled = m.takeSignal(s, tick, kind, slices.Clone(clean)), true; result.ack().OK {
				m.record.addInput(m.cfg.Manifest, tick, "signal", clean, in)
			}
		default:
			m.record.addInput(m.cfg.Manifest, tick, "intent", clean, in)
			if result != applied {
				m.record.add(tick, s.id, "refused", `"`+result.ack().GameCode+`"`)
			}
		}
	}
	m.noteInput(s, tick, in, result, signalled, m.record.count > recorded)
	switch source := in.GetSource(); {
	case source == sourceAgent:
		s.ledger.settle(in.GetRef(), result, m.link.behind)
		if s.sent(cmp.Or(in.GetSequence(), in.GetRef())) {
			s.activity.note(tick, in.GetIntent(), result)
		}
		if s.sent(in.GetSequence()) {
			m.takeStep(s, in.GetSequence(), result)
		}
	case source == sourceOwner && in.GetCloses() != 0 && s.feed.latest != nil && s.feed.latest.decision == in.GetCloses():
		s.feed.latest, s.pause = nil, Pause{}
		m.reconcile(s)
	case source == sourcePolicy && s.policy != nil && !result.ack().OK:
		s.policy.Status.reject(result)
	}
	return signalled
}
