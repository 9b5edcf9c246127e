package matches

import (
	"context"
	"time"

	"github.com/seatline/seatline/internal/fault"
)

// PresenceWindow is how long an agent counts as present after a call.
const PresenceWindow = 30 * time.Second

// presence follows an agent's calls.
type presence struct {
	inFlight int
	until    time.Time // zero before the first call
}

func (p *presence) touch() { p.until = time.Now().Add(PresenceWindow) }

func (p *presence) present() bool { return p.inFlight > 0 || time.Now().Before(p.until) }

// visit runs an agent's call with the agent present, under a roster at least as new as the call has seen.
func visit[Result any](ctx context.Context, m *Match, c Caller, call func(*seat) (Result, error)) (Result, error) {
	var none Result
	if _, err := m.Sync(ctx, c.Revision); err != nil {
		return none, err
	}
	s, err := m.find(c, func(s *seat) {
		s.presence.inFlight++
		m.reconcile(s)
	})
	if err != nil {
		return none, err
	}
	defer m.post(func() {
		s.presence.inFlight--
		if s.presence.touch(); m.cfg.Job != nil {
			s.presence.until = time.Now().Add(jobPresence(s))
		}
		m.rest.stirred = time.Now()
		m.reconcile(s)
	})
	return call(s)
}

var errLeft error = fault.New(fault.NotInMatch, "you do not hold this seat")

// find runs a task on the caller's seat, if it is still the caller's.
func (m *Match) find(c Caller, task func(*seat)) (found *seat, err error) {
	err = m.do(func() {
		if s := m.byID[c.Seat]; s != nil && s.Controller == Agent && s.Commander == c.Commander {
			found = s
			task(s)
		}
	})
	if err == nil && found == nil {
		err = errLeft
	}
	return found, err
}

// Standing is how a seat stands now.
type Standing struct {
	Started   bool
	Tick      int64
	Outcome   string
	Readiness string
	// Decision is the turn that awaits the agent, or 0.
	Decision int64
}

func (m *Match) standing(s *seat) Standing {
	return Standing{Started: m.phase >= running, Tick: m.tick, Outcome: m.standings.outcome(s.id.Team), Readiness: s.readiness(), Decision: s.decision()}
}

// Peek is how a seat stands, for a reader that must not make its agent present.
func (m *Match) Peek(ctx context.Context, c Caller) (now Standing, err error) {
	if _, err := m.Sync(ctx, c.Revision); err != nil {
		return now, err
	}
	_, err = m.find(c, func(s *seat) { now = m.standing(s) })
	return now, err
}

// Touch counts a call that needs nothing else from the match towards its agent's presence.
func (m *Match) Touch(ctx context.Context, c Caller) (Standing, error) {
	return visit(ctx, m, c, func(s *seat) (now Standing, err error) {
		err = m.do(func() { now = m.standing(s) })
		return now, err
	})
}
