package game

import (
	"log/slog"
	"sync/atomic"

	seatlinev1 "github.com/seatline/seatline/gen/seatline/v1"
)

// Match is one match on the link. Tick, Poll, Run, OnEnd, Ticks and Started belong to one goroutine
// at a time, the game's; the other methods are safe anywhere.
type Match struct {
	created *seatlinev1.CreateMatchResponse
	client  *Client
	channel *channel
	log     *slog.Logger

	setup    Setup
	adapter  Adapter
	newBot   func(Seat, string, int64) Bot
	onEnd    func(map[string]Outcome, map[string]int)
	lockstep bool
	local    bool    // see [Local]
	attached bool    // see [Client.Attach]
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

	ruled  int64 // the id of the last ruling
	boards boardMarks
	pauses atomic.Pointer[map[Seat]Pause] // nil while there is none

	draft   draft
	watches []*watch
	singles []*seatlinev1.Observe
	faults  map[string]bool // faults already logged
}

// newMatch makes a match that has no adapter yet.
func newMatch(created *seatlinev1.CreateMatchResponse, def Definition, ch *channel) *Match {
	m := &Match{
		created: created, channel: ch, log: ch.log, setup: SetupOf(created.GetMatch()), newBot: def.Bot,
		lockstep: created.GetMatch().GetClock() == "lockstep", maxTicks: created.GetMatch().GetMaxTicks(),
		faults: map[string]bool{},
	}
	ch.job = m.isJob()
	for _, name := range m.setup.Teams {
		m.teams = append(m.teams, &team{name: name, outcome: Running})
	}
	for _, state := range created.GetMatch().GetSeats() {
		m.seats = append(m.seats, newSeat(state, m.team(state.GetSeat().GetTeam())))
	}
	return m
}

func (m *Match) isJob() bool { return m.maxTicks > 0 }

// ID is the match's id at the service.
func (m *Match) ID() string { return m.created.GetMatch().GetId() }

// Created is the service's answer to CreateMatch, with the seed, the MCP URL and any seat tokens.
// After [Client.Attach] it has the match alone.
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
