package matches

import "slices"

// Job makes a lockstep match a simulation: it has a last tick, and ends at once if its result could mean nothing.
type Job struct {
	// Subject is the seat whose policy is on trial.
	Subject  SeatID
	MaxTicks int64
	// DelayTicks holds back each policy's intents, as a live link does.
	DelayTicks int64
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
