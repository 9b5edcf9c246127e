package matches

import (
	"cmp"
	"slices"
	"time"
)

const (
	defaultSleepAfter = 30 * time.Second
	callGameEvery     = time.Second
	// A sleeping match asks for its game at least this often, to learn whether it has been abandoned.
	rollCallEvery = 24 * time.Hour
)

// rest is what decides when a match lets its worker go.
type rest struct {
	// stirred is the last frame, agent's call or change of the roster.
	stirred time.Time
	// silentSince is when the game was first missed, by whichever holder. Any uplink clears it.
	silentSince time.Time
	called      time.Time
	// leaving keeps policies from beginning another thought.
	leaving bool
}

func (m *Match) sleepAfter() time.Duration { return cmp.Or(m.cfg.SleepAfter, defaultSleepAfter) }

// silence counts only what the game could have broken: not the time before this holder had the match,
// nor an outage of the service.
func (m *Match) silence() time.Duration {
	reachable := m.cfg.Reachable()
	if reachable.IsZero() {
		return 0
	}
	return min(time.Since(m.link.heard), time.Since(reachable))
}

// callGame asks for a game that may have been told that the match sleeps.
func (m *Match) callGame() {
	if m.link.attached || m.cfg.CallGame == nil || m.cfg.Hosted || m.cfg.Epoch == 1 {
		return
	}
	if time.Since(m.rest.called) >= callGameEvery {
		m.rest.called = time.Now()
		m.cfg.CallGame()
	}
	m.alarm.ringBy(m.rest.called.Add(callGameEvery))
}

// checkAbandoned interrupts a match whose game has fallen silent. A persistent one only sleeps.
func (m *Match) checkAbandoned() {
	if m.cfg.Persistent != nil {
		return
	}
	left := m.cfg.AbandonAfter - m.silence()
	if !m.rest.silentSince.IsZero() {
		// An earlier holder missed it too. It gets one more chance to answer.
		left = min(left, max(m.cfg.AbandonAfter-time.Since(m.rest.silentSince), m.sleepAfter()-m.silence()))
	}
	if left <= 0 {
		m.end(Interrupted)
	} else {
		m.alarm.ringBy(time.Now().Add(left))
	}
}

// gameAway reports whether a game has been silent for long, in a match that can wait for it.
func (m *Match) gameAway() bool {
	silence := m.silence()
	return silence >= max(m.sleepAfter(), silenceLimit) && (m.cfg.Lockstep || m.cfg.Persistent != nil && silence >= m.cfg.AbandonAfter)
}

// sleepIfIdle stores the match and stops it, if nothing can happen until someone asks for it.
func (m *Match) sleepIfIdle() {
	if m.cfg.Job != nil || m.ending != nil {
		return
	}
	if due := m.rest.stirred.Add(m.sleepAfter()); time.Now().Before(due) {
		m.alarm.ringBy(due)
		return
	}
	away := m.gameAway()
	busy := func(s *seat) bool {
		attended := s.Controller == Agent && s.presence.present() // A new holder presumes it of every seat.
		// A hosted game stops with its match, and would lose the sequence.
		return attended || m.cfg.Hosted && s.sequence.running() ||
			s.move != nil || s.policy != nil && s.policy.thinking || !away && s.deploys.adopting > 0
	}
	if m.phase == starting || !away && (!m.link.idle || m.link.commands.unconfirmed()) ||
		m.saver.failing || m.watched() || slices.ContainsFunc(m.seats, busy) {
		m.alarm.ringBy(time.Now().Add(m.sleepAfter() / 4))
		return
	}
	if away && m.rest.silentSince.IsZero() {
		m.rest.silentSince = m.link.heard
	}
	if m.saveLast(m.nextDeadline()) {
		m.stopped = true
		// A game that was missed may be owed something, so it must go on sending. Its next uplink wakes the match.
		if !away {
			m.link.sleep()
		}
	}
}

// nextDeadline is how long the match can sleep before time alone changes it.
func (m *Match) nextDeadline() time.Duration {
	left := rollCallEvery
	if m.cfg.Persistent == nil {
		left = min(left, m.cfg.AbandonAfter-time.Since(cmp.Or(m.rest.silentSince, time.Now())))
	}
	if m.phase == waiting && time.Now().Before(m.startBy) {
		left = min(left, time.Until(m.startBy))
	}
	for _, s := range m.seats {
		if s.pause.holds() && !s.pause.Until.IsZero() {
			left = min(left, time.Until(s.pause.Until))
		}
	}
	return max(left, time.Second)
}

// leave hands the match on with as little as possible to ask the game for, and with its policies' memory.
func (m *Match) leave() {
	if m.rest.leaving {
		return
	}
	m.rest.leaving = true
	for !m.stopped && slices.ContainsFunc(m.seats, func(s *seat) bool { return s.policy != nil && s.policy.thinking }) {
		(<-m.queue)() // fuel bounds a thought, and a panic in one stops the match
		m.link.flush()
	}
	if !m.stopped {
		m.saveLast(0)
	}
	m.stopped = true
}
