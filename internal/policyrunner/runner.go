package policyrunner

import (
	"errors"

	"github.com/seatline/seatline/internal/manifest"
)

const (
	// maxRestartsInARow is how often a killed instance is replaced with no call in between that it finished.
	maxRestartsInARow = 3
	// maxTimeoutsInARow ordinary timeouts count as a kill, or an endless loop would keep a core for the whole match.
	maxTimeoutsInARow = 3
)

// Runner keeps one policy playing: it starts an instance when one is needed, and replaces one that was killed.
// It is used by one goroutine at a time.
type Runner struct {
	engine    *Engine
	manifest  *manifest.Manifest
	program   Program
	seed      uint64
	matchData []byte

	instance        *Instance
	logs            logs
	kills, restarts int
	timeouts        int
	final           error
}

// Run returns a Runner, which loads nothing until it is first used. It keeps matchData.
func (e *Engine) Run(m *manifest.Manifest, p Program, seed uint64, matchData []byte) *Runner {
	r := &Runner{engine: e, manifest: m, program: p, seed: seed, matchData: matchData}
	if m.Control.Policy != nil {
		r.logs.maxLines = m.Control.Policy.MaxLogLines
	}
	return r
}

// Start loads the policy and calls its init, unless an instance is running. Think does this by itself.
// A failure of the policy would only repeat, so the Runner gives up at once. After one of ours it tries again.
func (r *Runner) Start() error {
	if r.instance != nil || r.final != nil {
		return r.final
	}
	if r.kills > 0 {
		r.restarts++
	}
	if r.instance, r.final = r.engine.Load(r.manifest, r.program, r.seed); r.final == nil {
		if r.final = r.instance.Init(r.matchData); r.final != nil {
			r.discard()
		}
	} else if failure, ok := errors.AsType[*Error](r.final); ok {
		r.logs.add(failure.Logs...)
		failure.Logs = nil
	} else {
		err := r.final
		r.final = nil
		return err
	}
	return r.final
}

// Think is Instance.Think. Once the Runner has given up, it returns the error that made it do so.
func (r *Runner) Think(observation, directive []byte) (Result, error) {
	if err := r.Start(); err != nil {
		return Result{}, err
	}
	result, err := r.instance.Think(observation, directive)
	failure, _ := errors.AsType[*Error](err)
	timedOut := failure != nil && failure.Code == Timeout
	if timedOut {
		r.timeouts++
	}
	if r.instance.Killed() || r.timeouts == maxTimeoutsInARow {
		r.discard()
		if r.kills, r.timeouts = r.kills+1, 0; r.kills > maxRestartsInARow {
			r.final = err
		}
	} else if result.Fuel > 0 && !timedOut { // A refused observation called nothing, so it proves nothing.
		r.kills, r.timeouts = 0, 0
	}
	return result, err
}

// TakeLogs returns the lines logged since the last take, by instances that failed to load or were killed too.
func (r *Runner) TakeLogs() []string {
	if r.instance != nil {
		r.logs.add(r.instance.TakeLogs()...)
	}
	return r.logs.take()
}

// Modes is Instance.Modes, or nil while no instance is running.
func (r *Runner) Modes() []byte {
	if r.instance == nil {
		return nil
	}
	return r.instance.Modes()
}

// Restarts counts the instances that were started in place of a killed one.
func (r *Runner) Restarts() int { return r.restarts }

// GaveUp reports whether the policy will not be called again.
func (r *Runner) GaveUp() bool { return r.final != nil }

// Close frees the instance. It may be called more than once.
func (r *Runner) Close() {
	if r.instance != nil {
		r.discard()
	}
	if r.final == nil {
		r.final = newError(Threw, "the policy has been stopped")
	}
}

func (r *Runner) discard() {
	r.logs.add(r.instance.TakeLogs()...)
	r.instance.Close()
	r.instance = nil
}
