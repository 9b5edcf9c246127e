package matches

import (
	"context"
	"slices"
	"time"

	"google.golang.org/protobuf/proto"
)

// startWait is how long the call that makes a match ready waits to see it start.
const startWait = 2 * time.Second

// Sync makes sure that the match has read this revision of its roster, and returns the one that it has.
func (m *Match) Sync(ctx context.Context, revision int64) (int64, error) {
	if max(m.revision.Load(), m.cfg.Roster.Revision) < revision {
		roster, err := m.cfg.Store.Roster(ctx)
		if err != nil {
			return 0, err
		}
		if err := m.do(func() { m.takeRoster(roster) }); err != nil {
			return 0, err
		}
		if roster.Attachment != m.cfg.Roster.Attachment {
			return 0, m.await(ctx, nil)
		}
	}
	return m.revision.Load(), nil
}

func (m *Match) takeRoster(r Roster) {
	if r.Revision <= m.revision.Load() {
		return
	}
	// A new process begins with a new epoch, and with all that the old one had sent in the store.
	if r.Attachment != m.cfg.Roster.Attachment {
		m.leave()
		return
	}
	m.resumeTally()
	m.startBy, m.rest.stirred = r.StartBy, time.Now()
	for i, o := range r.Seats {
		s := m.seats[i]
		if o.Tenure != s.Tenure {
			s = m.handOver(s, o)
			m.seats[i], m.byID[o.Seat] = s, s
		} else if !proto.Equal(o.State("", "", Pause{}), s.State("", "", Pause{})) {
			s.told.driver = "" // so that the game is told again
		}
		s.Occupant = o
		m.adoptIfNew(s)
		m.reconcile(s)
	}
	m.recordViews(r.Recorded)
	m.revision.Store(r.Revision)
	m.startIfReady()
}

// handOver ends all that was the last occupant's, and returns the seat for the next. The game itself
// stops the sequence, when it hears of the new tenure.
func (m *Match) handOver(old *seat, o Occupant) *seat {
	old.left = true
	m.closeMove(old, notController)
	m.reconcileStream(old)
	old.policy.stop()
	old.policy = nil
	old.wake()

	s := newSeat(o, old.rates, old.ledger)
	if old.feed.every > 0 {
		s.feed.every = -1 // which replaces the standing request, and so leaves an open decision open
	}
	// In lockstep a bot would move before the agent could hear that it has the seat.
	if o.Controller == Agent && (o.Ready || m.cfg.Lockstep && m.phase == running) {
		s.presence.touch()
	}
	return s
}

// startIfReady starts the match once the game is there, saved policies have been tried,
// and either every agent is ready or the deadline has passed.
func (m *Match) startIfReady() {
	// Under a new holder a lockstep game goes on only when its policies are back, or they would miss their turns.
	if m.phase == running && !m.link.started && (!m.cfg.Lockstep || !slices.ContainsFunc(m.seats, (*seat).resuming)) {
		m.link.start()
	}
	if m.phase != waiting || m.ending != nil || !m.link.attached {
		return
	}
	late := !m.startBy.IsZero() && !time.Now().Before(m.startBy)
	if !m.startBy.IsZero() && !late {
		m.alarm.ringBy(m.startBy)
	}
	for _, s := range m.seats {
		// In a job, nobody could come to mend a policy that has failed.
		hopeless := m.cfg.Job != nil && s.Controller == Policy && s.deploys.trouble != ""
		if s.automated() && (s.deploys.adopting > 0 || !late && !hopeless && s.readiness() != Ready) {
			return
		}
	}
	m.phase = starting
	m.saveNow()
}

// started follows the save that holds the start.
func (m *Match) started() {
	m.phase = running
	m.link.start()
	for _, s := range m.seats {
		s.looks.forget()
		s.wake()
		m.reconcile(s)
	}
}

// Ready follows the storing of an agent's ready mark. An agent that says so after its policy was
// refused means to play without it. If the match can start, Ready returns when it has.
func (m *Match) Ready(ctx context.Context, c Caller) (Standing, error) {
	ctx, cancel := context.WithTimeout(ctx, startWait)
	defer cancel()
	return visit(ctx, m, c, func(s *seat) (now Standing, err error) {
		var news <-chan struct{}
		look := func() {
			now, news = m.standing(s), nil
			if m.phase == starting {
				news = s.watch()
			}
		}
		err = m.do(func() {
			if s.deploys.trouble != "" {
				s.deploys.trouble, s.nudged = "", false
				m.reconcile(s)
				m.startIfReady()
			}
			look()
		})
		for err == nil && news != nil && m.await(ctx, news) == nil {
			err = m.do(look)
		}
		return now, err
	})
}
