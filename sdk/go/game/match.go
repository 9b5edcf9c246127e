package game

import (
	"context"
	"fmt"
	"log/slog"
	"runtime/debug"
	"time"

	seatlinev1 "github.com/seatline/seatline/gen/seatline/v1"
)

// strideTime is how long a job that awaits nobody steps before it makes a frame. A frame for each
// tick would flood the service, and then wait to be confirmed.
const strideTime = 2 * time.Millisecond

// Match is one match on the link. Tick, Poll, Run, OnEnd, Ticks and Started belong to one goroutine
// at a time, the game's; the other methods are safe anywhere.
type Match struct {
	created *seatlinev1.CreateMatchResponse
	client  *Client
	channel *channel
	log     *slog.Logger

	adapter  Adapter
	newBot   func(Seat, string, int64) Bot
	onEnd    func(map[string]Outcome, map[string]int)
	lockstep bool
	local    bool    // see [Local]
	maxTicks int64   // of a simulator's job, and otherwise 0
	seats    []*seat // in the manifest's order
	teams    []*team

	tick      int64
	epoch     int64
	greeted   bool // the adapter has had every seat's info
	started   bool
	resumed   bool // this epoch's Start has come
	linkDown  bool
	over      bool // every team is final
	truncated bool // a job has made its last step, and some team is still running
	decisions int64
	quiet     int // steps since the last decision, accepted intent or event

	draft   draft
	singles []*seatlinev1.Observe
	faults  map[string]bool // faults already logged
}

func newMatch(created *seatlinev1.CreateMatchResponse, adapter Adapter, def Definition, ch *channel) *Match {
	m := &Match{
		created: created, channel: ch, log: ch.log, adapter: adapter, newBot: def.Bot,
		lockstep: created.GetMatch().GetClock() == "lockstep", maxTicks: created.GetMatch().GetMaxTicks(),
		faults: map[string]bool{},
	}
	ch.job = m.isJob()
	for _, state := range created.GetMatch().GetSeats() {
		m.seats = append(m.seats, newSeat(state, m.team(state.GetSeat().GetTeam())))
	}
	return m
}

func (m *Match) isJob() bool { return m.maxTicks > 0 }

// ID is the match's id at the service.
func (m *Match) ID() string { return m.created.GetMatch().GetId() }

// Created is the service's answer to CreateMatch, with the seed, the MCP URL and any seat tokens.
func (m *Match) Created() *seatlinev1.CreateMatchResponse { return m.created }

// Adapter is what the definition made for this match.
func (m *Match) Adapter() Adapter { return m.adapter }

// Ticks is how many steps the game has made.
func (m *Match) Ticks() int64 { return m.tick }

// Started says whether the service has started the match.
func (m *Match) Started() bool { return m.started }

// OnEnd sets a function that is called once, on the game's goroutine, when every team is final.
// It does not wait for the service, and is not called for a match that is aborted.
func (m *Match) OnEnd(f func(outcomes map[string]Outcome, ranks map[string]int)) { m.onEnd = f }

// Done is closed once the service has stored the result, or the match has been given up.
func (m *Match) Done() <-chan struct{} { return m.channel.done }

// Result is the stored result, or why there will be none. Both are nil until Done is closed.
func (m *Match) Result() (*seatlinev1.MatchResult, error) { return m.channel.ending() }

// Close takes the match off the link. Unless it has ended, the service interrupts it after abandonAfter.
func (m *Match) Close() { m.channel.finish(nil, ErrClosed) }

// Abort ends the match with no outcome, and returns its commanders to the lobby.
func (m *Match) Abort(ctx context.Context) error {
	res, err := m.client.Matches.AbortMatch(ctx, &seatlinev1.AbortMatchRequest{Match: m.ID()})
	if err != nil {
		return fmt.Errorf("abort match %s: %w", m.ID(), explain(err))
	}
	m.channel.finish(res.GetResult(), nil)
	return nil
}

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

	m.read(mail)
	m.openDecisions()
	if step && m.mayStep(mail) {
		m.stride(mail)
	}
	m.collectEvents()
	m.renderObservations()
	m.reportOutcomes()
	m.channel.commit(m.epoch, m.tick, m.draft.take(), len(mail.commands) > 0)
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
	case !m.started || m.over || m.truncated:
		return false
	case m.lockstep:
		return m.resumed && !mail.silent && !mail.congested && !m.awaitsAnyone()
	}
	// A local match is rebuilt from its record, so it would rather stand than drop a frame.
	return !m.local || !mail.congested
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

// step lets every bot think on the same state, then applies the seats' intents in order, and steps.
func (m *Match) step() {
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
	}
}

func (m *Match) stepGame() {
	m.adapter.Step()
	m.tick++
	m.quiet++
	m.settle()
	m.truncated = m.isJob() && m.tick >= m.maxTicks && !m.over
}
