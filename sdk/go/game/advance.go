package game

import (
	"fmt"
	"runtime/debug"
	"time"
)

// strideTime is how long a job that awaits nobody steps before it makes a frame. A frame for each
// tick would flood the service, and then wait to be confirmed.
const strideTime = 2 * time.Millisecond

// Tick takes the waiting commands, steps the game if it may, and queues the frame.
// It returns an error only when the match has been given up.
func (m *Match) Tick() error { return m.advance(true) }

// Poll is Tick without the step. Call it between ticks to answer agents sooner.
func (m *Match) Poll() error { return m.advance(false) }

func (m *Match) advance(step bool) (err error) {
	mail, open := m.channel.take()
	if !open {
		_, err = m.Result()
		return err
	}
	if m.local && mail.epoch == 0 {
		return nil // The adapter hears of its seats first, and they come with the first downlink.
	}
	defer func() {
		// Only a panic leaves any of these unanswered.
		for _, sub := range mail.submissions {
			sub.answer(ErrGameOver)
		}
	}()
	defer m.failOnPanic(&err)

	before := m.tick
	m.read(mail)
	m.openDecisions()
	if step && m.mayStep(mail) {
		m.stride(mail)
	}
	m.collectEvents()
	m.renderObservations()
	m.renderViews()
	m.reportOutcomes()
	if m.setup.Persistent && m.tick != before {
		m.closeEpisode()
		m.checkpoint()
	}
	m.channel.commit(report{epoch: m.epoch, tick: m.tick, frames: m.draft.take(), tookCommands: len(mail.commands) > 0, idle: m.waits()})
	m.boards.numbered()
	m.announceEnd()
	return nil
}

// failOnPanic, when deferred, gives the match up if the game's code has panicked.
func (m *Match) failOnPanic(err *error) {
	if cause := recover(); cause != nil {
		m.channel.fail(fmt.Errorf("%w: panic at tick %d: %v", ErrAdapter, m.tick, cause), "stack", string(debug.Stack()))
		_, *err = m.Result()
	}
}

func (m *Match) mayStep(mail mail) bool {
	switch {
	case !m.started || m.over || m.truncated || m.paused():
		return false
	case m.lockstep:
		return m.resumed && !mail.silent && !mail.congested && !m.awaitsAnyone() && m.boards.current()
	}
	// A local match is rebuilt from its record, so it would rather stand than drop a frame.
	return !m.local || !mail.congested
}

// waits says that only a command or a human's intent can make the game step, so that the match may sleep.
func (m *Match) waits() bool {
	return !m.over && !m.isJob() && (!m.started || m.paused() || m.lockstep && m.resumed && m.awaitsAnyone())
}

// stride makes one step, or for a job as many as can share a frame.
func (m *Match) stride(mail mail) {
	for began := time.Now(); ; m.collectEvents() {
		m.step()
		m.openDecisions()
		if !m.isJob() || !m.mayStep(mail) || m.owesOutcome() || time.Since(began) >= strideTime {
			break
		}
	}
	if m.local {
		m.draft.open() // Only a frame makes the tick durable.
	}
}

// step plays the sequences, lets every bot think on the same state, applies the seats' intents in order, and steps.
func (m *Match) step() {
	for _, s := range m.seats {
		m.playSequence(s)
	}
	for _, s := range m.seats {
		m.think(s)
	}
	for _, s := range m.seats {
		for _, in := range s.turn.intents {
			in.decided = m.tick
			_ = m.apply(s, in) // the frame carries the result
		}
		s.turn.intents = s.turn.intents[:0]
	}
	if !m.over {
		m.stepGame()
		m.recordDigest()
		m.expireSignals()
	}
	m.reviewSequences()
}

func (m *Match) stepGame() {
	m.adapter.Step()
	m.tick++
	m.quiet++
	m.settle()
	m.truncated = m.isJob() && m.tick >= m.maxTicks && !m.over
}
