package matches

import (
	"slices"
	"time"

	"github.com/seatline/seatline/internal/commanders/settings"
)

// Job makes a lockstep match a simulation: it has a last tick, and ends at once if its result could mean nothing.
type Job struct {
	// Subject is the seat whose policy is on trial.
	Subject  SeatID
	MaxTicks int64
	// DelayTicks holds back each policy's intents, as a live link does.
	DelayTicks int64
	// Stored means that it has rows and agents, as a live match does: it is a live trial, or a playground's.
	Stored bool
}

// unstored reports whether nobody will look at the match but for its result.
func (m *Match) unstored() bool { return m.cfg.Job != nil && !m.cfg.Job.Stored }

// jobPresence keeps an agent from losing its turn by thinking. One that holds its seat when absent is a benchmark's,
// and has a budget to limit it. Any other is left to its bot at last, so that the simulator comes free.
func jobPresence(s *seat) time.Duration {
	if s.whenAbsent() == settings.AbsentHold {
		return 100 * 24 * time.Hour
	}
	return 10 * time.Minute
}

// Why a job has no outcome.
const (
	// PolicyFault means that the subject's policy failed its probe or was killed too often.
	PolicyFault = "policy"
	// GuardFault means that the game broke its schema or the link's rules.
	GuardFault = "guard"
)

// Tick is the game's latest tick. Any goroutine may ask.
func (m *Match) Tick() int64 { return m.progress.Load() }

// Thinking reports whether a policy is being loaded or called. Any goroutine may ask.
func (m *Match) Thinking() bool { return m.sandboxed.Load() > 0 }

// Attached is closed once the game has been heard.
func (m *Match) Attached() <-chan struct{} { return m.link.met }

func (m *Match) failJob(why string) {
	if m.cfg.Job != nil && m.ending == nil {
		m.end(Aborted)
		m.ending.Fault = why
	}
}

// failJobFor follows the loss of a seat's policy.
func (m *Match) failJobFor(s *seat) {
	if m.cfg.Job != nil && m.cfg.Job.Subject == s.id {
		m.failJob(PolicyFault)
	}
}

// delayed are intents that a job holds back until a tick.
type delayed struct {
	due     int64
	intents []string
}

// delay takes the intents decided at a tick, and returns those that are due at it.
func (m *Match) delay(p *activePolicy, tick int64, intents []string) (due []string) {
	if m.cfg.Job == nil || m.cfg.Job.DelayTicks == 0 {
		return intents
	}
	p.delayed = slices.DeleteFunc(append(p.delayed, delayed{tick + m.cfg.Job.DelayTicks, intents}), func(d delayed) bool {
		if d.due <= tick {
			due = append(due, d.intents...)
		}
		return d.due <= tick
	})
	return due
}
