package matches

import (
	"time"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/fault"
)

// maxNumber is the largest tick or seq: every engine can hold it exactly.
const maxNumber = 1<<53 - 1

// Deliver hands the match an uplink and never blocks. From then on the carrier gets the match's downlinks.
func (m *Match) Deliver(from Carrier, up *pb.MatchUplink) error {
	select {
	case <-m.done:
		return ErrGone
	default:
	}
	select {
	case m.queue <- func() { m.takeUplink(from, up) }:
		return nil
	default:
		return fault.New(fault.Busy, "the match is behind; send the frames again")
	}
}

func (m *Match) takeUplink(from Carrier, up *pb.MatchUplink) {
	if m.turnAway(from, up.GetAttachment()) {
		return
	}
	l := &m.link
	to := l.listener(from)
	if !l.attached {
		close(l.met)
	}
	m.noteSilence()
	l.heard, l.attached, m.rest.silentSince = time.Now(), true, time.Time{}
	if err := m.readUplink(up); err != nil {
		public := fault.From(err)
		to.refusal = &pb.LinkError{Code: string(public.Code), Message: public.Message}
		if public.Code == fault.BadFrame {
			m.note(Note{Sort: Sort{Kind: LinkLine, Code: string(public.Code)}, Tick: m.tick, Detail: public.Message}, 1)
			m.failJob(GuardFault)
		}
	}
	if up.GetGaveUp() && m.cfg.Job != nil {
		m.end(Interrupted)
	}
	if to.refusal != nil || l.heard.Sub(to.at) >= answerAfter || l.frames.received-to.received >= answerFrames {
		to.due = true
	}
	current := up.GetEpoch() == l.epoch && l.frames.received >= up.GetNewest()
	// An idle game that has yet to take a command may be about to move.
	l.idle = up.GetIdle() && current && !l.commands.unconfirmed()
	if l.behind && current {
		l.behind = false
		for _, s := range m.seats {
			s.ledger.settlePending(expired)
		}
		close(l.caughtUp)
	}
	// Thinking waits for the whole uplink, so that after a burst only the newest observation is thought on.
	for _, s := range m.seats {
		m.think(s)
	}
	m.startIfReady()
}

// turnAway refuses a process other than the one that plays the game's side. It hears no command.
func (m *Match) turnAway(from Carrier, attachment int64) bool {
	refusal := &pb.LinkError{Code: string(fault.Replaced), Message: "another process has attached to this match"}
	if known := m.cfg.Roster.Attachment; attachment == known {
		return false
	} else if attachment > known {
		refusal = &pb.LinkError{Code: string(fault.Busy), Message: "the match does not know this attachment yet"}
		m.saveSoon() // which learns of a change to the roster
	}
	from.Send(&pb.MatchDownlink{Match: m.cfg.ID, Error: refusal})
	return true
}

func (m *Match) readUplink(up *pb.MatchUplink) error {
	l := &m.link
	switch {
	case up.GetEpoch() > l.epoch:
		m.saveNow() // which stops this holder if it really has been replaced
		return fault.New(fault.Busy, "epoch %d is past this holder's, %d", up.GetEpoch(), l.epoch)
	case up.GetEpoch() == l.epoch && up.GetN() > l.commands.last():
		return fault.New(fault.BadFrame, "n is %d, but the last command of this epoch is %d", up.GetN(), l.commands.last())
	case up.GetTick() > maxNumber || up.GetOldest() > maxNumber:
		return fault.New(fault.BadFrame, "tick and oldest must be below 2^53")
	case up.GetEpoch() == l.epoch:
		l.commands.confirm(up.GetN())
		m.timeTrip()
	}
	if l.frames.skipTo(up.GetOldest()) {
		m.record.incomplete = true
		m.saveSoon()
	}
	for _, f := range up.GetFrames() {
		switch seq := f.GetSeq(); {
		case seq < 1:
			return fault.New(fault.BadFrame, "a frame has no seq; number frames from 1")
		case seq > l.frames.received+1:
			l.frames.hold(f)
		case seq == l.frames.received+1:
			for ; f != nil; f = l.frames.release() {
				if err := m.takeFrame(f); err != nil {
					return err
				}
			}
		}
	}
	m.reachTick(up.GetTick())
	return nil
}

func (m *Match) reachTick(tick int64) {
	if tick > m.tick && m.ending == nil {
		m.tick = tick
		m.progress.Store(tick)
		m.forgetLooks()
	}
}

func (m *Match) forgetLooks() {
	for _, s := range m.seats {
		s.looks.forget()
	}
}
