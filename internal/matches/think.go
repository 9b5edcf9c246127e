package matches

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"time"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/policyrunner"
)

// policyIntentLife is how long after its observation a policy's intent is still worth applying.
const policyIntentLife = time.Second

// activePolicy is the owner's side of a policy. The policy thinks in a goroutine of its own,
// so that a slow one delays no other seat.
type activePolicy struct {
	PolicyResume
	delayed  []delayed
	sights   chan *sight
	thinking bool
}

// thought is the result of one call.
type thought struct {
	on       *sight
	intents  []screened
	dropped  int
	fuel     int64
	err      error
	took     time.Duration
	logs     []string
	restarts int
	gaveUp   bool
}

func (p *activePolicy) stop() {
	if p != nil {
		close(p.sights)
	}
}

// policySeed is the same whenever this seat of a match with this seed is played.
func (m *Match) policySeed(s *seat) uint64 {
	sum := sha256.Sum256(fmt.Appendf(nil, "%d/%s/%s", m.cfg.Seed, s.id.Team, s.id.Role))
	return binary.LittleEndian.Uint64(sum[:])
}

// activate replaces the seat's policy with one that is known to work. With a memory, it goes on from there.
func (m *Match) activate(s *seat, from PolicyResume, saved SavedPolicy, matchData, memory []byte) {
	if s.left {
		return
	}
	s.policy.stop()
	p := &activePolicy{PolicyResume: from, sights: make(chan *sight, 1)}
	s.policy, s.deploys.resume = p, nil
	m.spawn(func() {
		runner := m.cfg.Engine.Run(m.cfg.Manifest, saved.Program, m.policySeed(s), matchData)
		defer runner.Close()
		if memory != nil {
			if err := runner.Restore(memory); err != nil {
				m.cfg.Log.Warn("a policy starts afresh", "error", err)
				m.post(func() { p.Status.Restarts++ })
			}
		}
		for on := range p.sights {
			if on.memory != nil {
				state, err := runner.Memory()
				if err != nil {
					m.cfg.Log.Warn("cannot save a policy's memory", "error", err)
				}
				on.memory <- state
				continue
			}
			began, restarts := time.Now(), runner.Restarts()
			m.sandboxed.Add(1)
			result, err := runner.Think([]byte(on.data), on.directive)
			m.sandboxed.Add(-1)
			t := thought{
				on: on, err: err, took: time.Since(began), dropped: result.Dropped, fuel: result.Fuel, logs: runner.TakeLogs(),
				restarts: runner.Restarts() - restarts, gaveUp: runner.GaveUp(),
				intents: screen(m.cfg.Manifest, s.id.Role, result.Intents),
			}
			m.post(func() {
				if s.policy == p {
					m.takeThought(s, t)
				}
			})
		}
	})
	m.saveSoon()
	if memory != nil {
		m.saveUnlessFailing() // the stored memory is about to go out of date
	}
	m.reconcile(s)
}

// remember returns the memory of a policy that is not thinking, or nil.
func (m *Match) remember(p *activePolicy) []byte {
	memory, patience := make(chan []byte, 1), time.After(saveTimeout)
	select {
	case p.sights <- &sight{memory: memory}:
	case <-patience:
		return nil
	}
	select {
	case state := <-memory:
		return state
	case <-patience:
		return nil
	}
}

// think gives an idle policy the seat's newest observation.
func (m *Match) think(s *seat) {
	on := s.feed.latest
	if on == nil || m.ending != nil || m.rest.leaving || !s.policyActs() || s.policy.thinking {
		return
	}
	if !m.cfg.Lockstep {
		s.feed.latest = nil // a decision stays until it is answered
	}
	s.policy.thinking = true
	s.policy.sights <- &sight{data: on.data, tick: on.tick, decision: on.decision, directive: s.policy.Steering.at(on.tick)}
}

func (m *Match) takeThought(s *seat, t thought) {
	s.policy.thinking = false
	status := &s.policy.Status
	failures := status.Errors + status.Timeouts
	if violation, withheld := errors.AsType[*manifest.Violation](t.err); withheld {
		m.withhold("observation", s.id, t.on.tick, violation)
	} else if failure, failed := errors.AsType[*policyrunner.Error](t.err); failed {
		status.timeCall(t.took)
		status.fail(failure)
	} else if t.err == nil {
		status.timeCall(t.took)
	} else {
		// The failure is ours. The next call tries again, but a job's result would no longer be the policy's.
		m.cfg.Log.Error("cannot run a policy", "error", t.err)
		if m.cfg.Job != nil {
			m.end(Interrupted)
		}
	}
	m.noteThought(s, t, status.Errors+status.Timeouts > failures)
	m.deliveredToPolicy(s, t)
	status.Fuel += t.fuel
	status.Restarts += t.restarts
	status.IntentsEmitted += int64(len(t.intents))
	status.IntentsDropped += int64(t.dropped)
	if len(t.logs) > 0 {
		status.Logs = shownLogs(status.Imported, append(status.Logs, t.logs...))
	}

	// An open decision then passes to whoever drives the seat next.
	if status.GaveUp = t.gaveUp; t.gaveUp {
		m.failJobFor(s)
		m.reconcile(s)
		s.wake()
		return
	}

	open := !m.cfg.Lockstep || s.feed.latest != nil && s.feed.latest.decision == t.on.decision
	var passed []string
	for _, in := range t.intents {
		refusal := staleDecision
		if open {
			refusal = m.gate(s, sourcePolicy, in)
		}
		if refusal == "" {
			passed = append(passed, in.text)
			continue
		}
		status.reject(refusal)
		if status.Imported && refusal == invalid {
			in.sent = "" // it can be any text, such as the policy's own source
		}
		m.noteRefusal(s, sourcePolicy, in, refusal)
		if in.refusal != "" {
			status.LastInvalid = new(in.ack())
		}
	}
	switch {
	case m.cfg.Lockstep && open:
		m.answer(s, m.delay(s.policy, t.on.tick, passed))
	case !m.link.commands.full():
		for _, intent := range passed {
			m.apply(s, sourcePolicy, intent, "", t.on.tick, max(m.ticksIn(policyIntentLife), s.feed.every))
		}
	default:
		for _, intent := range passed {
			m.noteRefusal(s, sourcePolicy, screened{text: intent}, outcomeOfInput(fault.GameUnreachable))
		}
	}
	m.reconcile(s)
}
