package matches

import "time"

// alarm is one timer for all of a match's deadlines, so that a quiet match costs nothing between them.
type alarm struct {
	timer *time.Timer
	at    time.Time // zero while nothing is due
}

func (a *alarm) start() { a.timer, a.at = time.NewTimer(0), time.Now() }

func (a *alarm) stop() { a.timer.Stop() }

// ringBy makes the alarm ring at t or earlier.
func (a *alarm) ringBy(t time.Time) {
	if a.at.IsZero() || t.Before(a.at) {
		a.at = t
		a.timer.Reset(time.Until(t))
	}
}

// keepTime looks at every deadline. Each check sets the alarm again for its own next one.
func (m *Match) keepTime() {
	m.alarm.at = time.Time{}
	for _, s := range m.seats {
		m.reconcile(s)
	}
	m.startIfReady()
	m.reconcileViews()
	m.callGame()
	m.checkAbandoned()
	m.saveIfDue()
	m.sleepIfIdle()
}
