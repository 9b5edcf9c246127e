package game

import seatlinev1 "github.com/seatline/seatline/gen/seatline/v1"

// read acts on all that has come since the last Tick or Poll.
func (m *Match) read(mail mail) {
	// The greeting is not in the record, so a local match does without it.
	if !m.greeted && !m.local {
		m.greeted = true
		for _, s := range m.seats {
			if m.attached {
				m.reseat(s) // The seats may have changed since the record's last word.
			} else {
				m.inform(s)
			}
		}
	}
	if m.started && !m.lockstep && !m.over {
		m.setLinkDown(mail.silent)
	}
	for _, c := range mail.commands {
		m.enter(c.epoch)
		m.obey(c.Command)
	}
	m.enter(mail.epoch)
	for _, sub := range mail.submissions {
		sub.answer(m.applyHuman(sub))
	}
	m.reviewSequences()
}

// enter voids the requests of an earlier holder of the match. Its open decisions stay open.
func (m *Match) enter(epoch int64) {
	if epoch == m.epoch {
		return
	}
	m.epoch, m.resumed, m.singles, m.watches = epoch, false, nil, nil
	m.boards.covered = 0 // The new holder may have to judge some signals again.
	for _, s := range m.seats {
		s.standing.request, s.stream.request = nil, nil
	}
}

func (m *Match) obey(c *seatlinev1.Command) {
	switch kind := c.GetKind().(type) {
	case *seatlinev1.Command_Start:
		m.start()
	case *seatlinev1.Command_Seat:
		if s := m.addressed(kind.Seat.GetSeat()); s != nil {
			m.grant(s, kind.Seat)
		}
	case *seatlinev1.Command_Observe:
		if s := m.addressed(kind.Observe.GetSeat()); s != nil {
			m.request(s, kind.Observe)
		}
	case *seatlinev1.Command_Apply:
		if a, s := kind.Apply, m.addressed(kind.Apply.GetSeat()); s != nil {
			_ = m.apply(s, input{ // the frame carries the result
				intent: a.GetIntent(), source: Source(a.GetSource()), ref: a.GetRef(),
				decided: a.GetDecided(), lapses: a.GetLapses(),
			})
		}
	case *seatlinev1.Command_Answer:
		if s := m.addressed(kind.Answer.GetSeat()); s != nil {
			s.turn.answer(kind.Answer)
		}
	case *seatlinev1.Command_Sequence:
		if s := m.addressed(kind.Sequence.GetSeat()); s != nil {
			m.beginSequence(s, kind.Sequence)
		}
	case *seatlinev1.Command_Boards:
		m.takeBoards(kind.Boards)
	case *seatlinev1.Command_Ruling:
		m.takeRuling(kind.Ruling)
	case *seatlinev1.Command_Watch:
		m.watch(subject{team: kind.Watch.GetTeam()}, kind.Watch.GetEvery())
	case *seatlinev1.Command_WatchDebug:
		m.watch(subject{debug: true}, kind.WatchDebug.GetEvery())
	}
}

func (m *Match) start() {
	m.started, m.resumed = true, true
	for _, s := range m.seats {
		if s.standing.request == nil {
			s.turn.withdraw()
		}
	}
	m.settle()
}

func (m *Match) request(s *seat, o *seatlinev1.Observe) {
	switch {
	case !o.GetStanding():
		m.singles = append(m.singles, o)
	case o.GetStream() && o.GetEvery() <= 0:
		s.stream.request = nil
	case o.GetStream():
		s.stream.request = o
	case o.GetEvery() <= 0:
		s.standing.request = nil
		s.turn.withdraw()
	default:
		s.standing.request = o
		s.turn.unasked = s.turn.decision != 0
	}
}

// addressed finds the seat that a command names.
func (m *Match) addressed(wire *seatlinev1.Seat) *seat {
	s := m.seat(seatOf(wire))
	if s == nil {
		m.log.Warn("skipped a command for a seat that this match lacks", "seat", seatOf(wire))
	}
	return s
}

func (m *Match) seat(name Seat) *seat {
	for _, s := range m.seats {
		if s.Seat == name {
			return s
		}
	}
	return nil
}
