package hosted

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/seatline/seatline/internal/commanders/settings"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/policyrunner"
	"github.com/seatline/seatline/sdk/go/game"
)

const (
	checkTicks = 10
	checkSeed  = 1
	// checkFuel bounds a whole check, however many seats and tiers the manifest has.
	checkFuel = 100 * tickFuel
)

// Check tries a module before it is registered. Each tier of bot plays a few ticks, with every output held
// to its schema. Then the game is made again, as after a worker's death: from its inputs alone, and from what it saved.
// A module's failure is a *policyrunner.Error, and any other error is ours.
func Check(engine *policyrunner.Engine, m *manifest.Manifest, module policyrunner.Program) error {
	var fuel int64
	run := func(level string, from []byte, work func(*trial)) error {
		s := &session{
			ctx: context.Background(), engine: engine, manifest: m, program: module, log: slog.New(slog.DiscardHandler), totalFuel: fuel,
		}
		defer s.close()
		defer func() { fuel = s.totalFuel }()
		return s.guarded(func() { work(newTrial(s, level, from)) })
	}
	for _, level := range m.Opponents.Values {
		var played *trial
		var end string
		var saved []byte
		if err := run(level, nil, func(t *trial) {
			t.play()
			if played, end = t, t.state(); t.saves() {
				saved, _ = t.Save() // It fails by unwinding.
			}
		}); err != nil {
			return err
		}
		if err := run(level, nil, func(t *trial) {
			for _, input := range played.inputs {
				input(t)
			}
			if t.state() != end {
				t.fail(badOutput("observe", "the same seed and intents gave another game; only createGame, step, apply and setSeatInfo may change its state"))
			}
		}); err != nil {
			return err
		}
		if saved == nil {
			continue
		}
		if err := run(level, saved, func(t *trial) {
			if t.state() != end {
				t.fail(badOutput("load", "what save returned loads as another game; save must hold the whole state, and setSeatInfo may be repeated"))
			}
		}); err != nil {
			return err
		}
	}
	return nil
}

// trial is one short game with a bot of one tier in every seat.
type trial struct {
	*adapter
	level   string
	order   []game.Seat
	running []string // teams
	inputs  []func(*trial)
}

// newTrial starts from what a game saved, or with nil from the seed.
func newTrial(s *session, level string, saved []byte) *trial {
	m := s.manifest
	setup := game.Setup{Seed: checkSeed, Options: jsontext.Value("{}"), Teams: m.Teams.Values}
	t := &trial{adapter: s.newGame(setup), level: level, running: slices.Clone(m.Teams.Values)}
	if saved != nil {
		if err := t.Load(saved); err != nil {
			t.fail(err)
		}
	}
	mandate := settings.Show(settings.Fill(m, nil))
	for _, team := range m.Teams.Values {
		for _, role := range m.Roles.Values {
			seat := game.Seat{Team: team, Role: role}
			t.order = append(t.order, seat)
			t.SetSeatInfo(seat, game.SeatInfo{Controller: "bot", Driver: "bot", BotLevel: level, Mandate: game.Mandate{
				Autonomy: mandate.Autonomy, WhenAbsent: mandate.WhenAbsent, Directive: mandate.Directive,
			}})
			t.checkFuel()
		}
	}
	return t
}

func (t *trial) play() {
	bots := map[game.Seat]game.Bot{}
	for i, seat := range t.order {
		bots[seat] = t.newBot(seat, t.level, int64(i+1))
		if t.manifest.MatchData != nil {
			t.guard("matchData", "matchData", t.manifest.MatchData, t.MatchData(seat).(jsontext.Value))
		}
		t.checkFuel()
	}
	turns, hasTurns := t.forSDK().(game.Awaiter)
	t.settle()
	for t.tick < checkTicks && len(t.running) > 0 {
		first := len(t.inputs)
		for _, seat := range t.order {
			if slices.Contains(t.running, seat.Team) && (!hasTurns || turns.Awaiting(seat)) {
				for _, intent := range bots[seat].Think(t.Observe(seat, t.tick-1, nil)) {
					t.inputs = append(t.inputs, func(t *trial) { t.apply(seat, intent.(jsontext.Value)) })
				}
			}
		}
		t.inputs = append(t.inputs, (*trial).step)
		for _, input := range t.inputs[first:] {
			input(t)
		}
		for _, seat := range t.order {
			for _, event := range t.Events(seat, t.tick-2) {
				t.guard("events", "event", t.manifest.Event, event.(jsontext.Value))
			}
		}
	}
}

func (t *trial) apply(seat game.Seat, intent jsontext.Value) {
	if _, kind, _ := t.manifest.CleanIntent(nil, intent); kind.IsSignal() || !slices.Contains(t.running, seat.Team) {
		return
	}
	err := t.Apply(seat, intent, game.Context{Source: game.SourceBot, Tick: t.tick})
	if code, refused := errors.AsType[game.Refusal](err); refused && !t.manifest.Errors.Has(string(code)) {
		t.fail(badOutput("apply", "it returned %.80q, which is none of the manifest's errors: %s", string(code), strings.Join(t.manifest.Errors.Values, ", ")))
	}
	t.settle()
}

func (t *trial) step() {
	if len(t.running) > 0 {
		t.Step()
		t.settle()
	}
	t.checkFuel()
}

func (t *trial) settle() {
	t.running = slices.DeleteFunc(t.running, func(team string) bool {
		if t.Outcome(team) == game.Running {
			return false
		}
		t.Rank(team)
		return true
	})
}

// state is all that the game shows of itself. A job that is cut off needs the report of a team that is still running.
func (t *trial) state() string {
	var all strings.Builder
	var detail []string
	if scope := t.manifest.ObservationScope; scope != nil {
		detail = scope.Sections.Values
	}
	for _, seat := range t.order {
		sight := t.withBoard(t.Observe(seat, -1, detail).(jsontext.Value), game.Board{})
		t.guard("observe", "observation", t.manifest.Observation, sight)
		all.Write(sight)
		t.checkFuel()
	}
	for _, team := range t.manifest.Teams.Values {
		report := t.Report(team).(jsontext.Value)
		t.guard("report", "report", t.manifest.Report, report)
		all.Write(report)
		if t.has("view") {
			view := viewer{t.adapter}.View(team).(jsontext.Value)
			t.guard("view", "view", t.manifest.View, view)
			all.Write(view)
		}
		t.checkFuel()
	}
	if t.has("observerView") && t.manifest.Observer != nil {
		view := observer{t.adapter}.ObserverView().(jsontext.Value)
		t.guard("observerView", "observer", t.manifest.Observer, view)
		all.Write(view)
	}
	t.DebugView() // It may show anything, but one that runs out of fuel would end a match.
	if t.has("digest") {
		fmt.Fprint(&all, digester{t.adapter}.Digest())
	}
	return all.String()
}

func (t *trial) checkFuel() {
	if t.totalFuel > checkFuel {
		t.fail(&policyrunner.Error{
			Code: policyrunner.Timeout, Message: fmt.Sprintf("%d ticks with each tier of bot took more than %d fuel in all", checkTicks, checkFuel),
		})
	}
}
