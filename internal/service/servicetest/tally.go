package servicetest

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/seatline/seatline/sdk/go/game"
)

// GameID is Tally's id. Its teams are red and blue, and its roles lead and wing.
const GameID = "tally"

//go:embed tally.json
var tallyManifest string

// Manifest returns Tally's manifest, with each pair of old and new text replaced.
func Manifest(oldNew ...string) string { return strings.NewReplacer(oldNew...).Replace(tallyManifest) }

// Add is game_act's arguments for one add intent of each amount.
func Add(amounts ...int) Args {
	intents := []Args{}
	for _, n := range amounts {
		intents = append(intents, Args{"kind": "add", "n": n})
	}
	return Args{"intents": intents}
}

// Finish is game_act's arguments for the intent that wins.
func Finish() Args { return Args{"intents": []Args{{"kind": "finish"}}} }

// State is a match of Tally, as a test can read and change it.
type State struct {
	Tick   int64
	Scores map[string]int
	// Winner ends the match.
	Winner string
	// Cells is how many cells an observation has. Each holds the tick.
	Cells int
	// Observation, if set, is sent in place of the real one.
	Observation jsontext.Value
	// Applied lists the adds that were accepted.
	Applied []Applied
	Seats   map[game.Seat]game.SeatInfo
	// Bell rings at the next step, as an event for every seat.
	Bell bool

	// The rest is for [FullManifest].

	// Setup is what the game was made from.
	Setup game.Setup
	// Outcomes puts single teams out, and Ranks places them.
	Outcomes map[string]game.Outcome
	Ranks    map[string]int
	// Ended and Forfeited are what the adapter was told of rulings.
	Ended     map[string]game.Outcome
	Forfeited []string
	// Boards is each seat's signals.
	Boards map[game.Seat]game.Board
	// Context is that of the last intent.
	Context game.Context
}

// Applied is one accepted add.
type Applied struct {
	Seat   game.Seat
	N      int
	Source game.Source
}

type event struct {
	Tick int64  `json:"tick"`
	Kind string `json:"kind"`
	team string // empty for all
}

// tally is the adapter. The lock is for the test's goroutine.
type tally struct {
	mu     sync.Mutex
	state  State
	events []event
}

func newTally() *tally {
	return &tally{state: State{
		Scores: map[string]int{}, Seats: map[game.Seat]game.SeatInfo{},
		Outcomes: map[string]game.Outcome{}, Ranks: map[string]int{}, Boards: map[game.Seat]game.Board{},
	}}
}

func (g *tally) core() *tally { return g }

func (g *tally) lock() (unlock func()) {
	g.mu.Lock()
	return g.mu.Unlock
}

func (g *tally) Step() {
	defer g.lock()()
	if g.state.Tick++; g.state.Bell {
		g.state.Bell, g.events = false, append(g.events, event{Tick: g.state.Tick, Kind: "bell"})
	}
}

func (g *tally) Observe(seat game.Seat, since int64, detail []string) any {
	defer g.lock()()
	if g.state.Observation != nil {
		return g.state.Observation
	}
	return Args{
		"tick": g.state.Tick, "score": g.state.Scores[seat.Team], "since": since, "detail": detail,
		"cells": slices.Repeat([]int64{g.state.Tick}, g.state.Cells),
	}
}

func (g *tally) Apply(seat game.Seat, data jsontext.Value, ctx game.Context) error {
	defer g.lock()()
	var intent struct {
		Kind string `json:"kind"`
		N    int    `json:"n"`
	}
	g.state.Context = ctx
	switch err := json.Unmarshal(data, &intent); {
	case err != nil:
		return err
	case intent.Kind == "finish":
		g.state.Winner = cmp.Or(g.state.Winner, seat.Team)
	case intent.N == 13:
		return game.Refusal("unlucky")
	default:
		g.state.Scores[seat.Team] += intent.N
		g.state.Applied = append(g.state.Applied, Applied{seat, intent.N, ctx.Source})
		g.events = append(g.events, event{g.state.Tick, "scored", seat.Team})
	}
	return nil
}

func (g *tally) Events(seat game.Seat, since int64) (seen []any) {
	defer g.lock()()
	for _, e := range g.events {
		if e.Tick > since && (e.team == "" || e.team == seat.Team) {
			seen = append(seen, e)
		}
	}
	return seen
}

func (g *tally) Outcome(team string) game.Outcome {
	defer g.lock()()
	allied := func(teams []string) bool {
		return slices.Contains(teams, team) && slices.Contains(teams, g.state.Winner)
	}
	switch {
	case g.state.Outcomes[team] != "":
		return g.state.Outcomes[team]
	case g.state.Winner == "":
		return game.Running
	case g.state.Winner == team || slices.ContainsFunc(g.state.Setup.Alliances, allied):
		return game.Win
	}
	return game.Loss
}

func (g *tally) Report(team string) any {
	defer g.lock()()
	return Args{"score": g.state.Scores[team]}
}

func (g *tally) SetSeatInfo(seat game.Seat, info game.SeatInfo) {
	defer g.lock()()
	g.state.Seats[seat] = info
}

func (g *tally) MatchData(game.Seat) any { return Args{"target": 4242} }

// inTurns is Tally on [Manifest]. It gives the leads alternate turns in lockstep, red first.
type inTurns struct{ *tally }

func (g inTurns) Awaiting(seat game.Seat) bool {
	defer g.lock()()
	return seat.Role == "lead" && (seat.Team == "red") == (g.state.Tick%2 == 0)
}

// newBot makes a bot that adds 1 each time it thinks, or nothing at the level idle.
func newBot(_ game.Seat, level string, _ int64) game.Bot {
	return game.BotFunc(func(any) []any {
		if level == "idle" {
			return nil
		}
		return []any{Args{"kind": "add", "n": 1}}
	})
}
