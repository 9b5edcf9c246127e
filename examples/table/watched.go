package table

import (
	"fmt"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/seatline/seatline/sdk/go/game"
)

// Adapter is a game that has every optional part that suits turns.
type Adapter interface {
	game.Adapter
	game.Awaiter
	game.Ranker
	game.Viewer
	game.Observer
	game.Saver
	game.Digester
	game.Ender
	game.Forfeiter
}

// scene is a match as the page shows it. static/table.js mirrors these types.
type scene struct {
	View any `json:"view"`
	// Begun is false while the match waits for the agent to be ready.
	Begun bool   `json:"begun"`
	Sides []side `json:"sides"`
}

type side struct {
	Team       string       `json:"team"`
	Name       string       `json:"name"`
	Controller string       `json:"controller"`
	Driver     string       `json:"driver"`
	BotLevel   string       `json:"botLevel"`
	Readiness  string       `json:"readiness"`
	Autonomy   string       `json:"autonomy"`
	Card       *card        `json:"card"`
	Pause      *pause       `json:"pause"`
	Outcome    game.Outcome `json:"outcome"`
	Rank       int          `json:"rank"`
}

type card struct {
	Kind            string `json:"kind"`
	Mode            string `json:"mode"`
	Harness         string `json:"harness"`
	Model           string `json:"model"`
	HarnessVerified bool   `json:"harnessVerified"`
}

type pause struct {
	Why   string    `json:"why"`
	Since time.Time `json:"since"`
	Until time.Time `json:"until,omitzero"`
}

// watched is a game that shows each change on the page.
type watched struct {
	Adapter
	host  *Host
	begun bool
	sides []side
}

func (h *Host) watched() game.Definition {
	return game.Definition{Bot: h.game.Definition.Bot, New: func(setup game.Setup) (game.Adapter, error) {
		made, err := h.game.Definition.New(setup)
		if err != nil {
			return nil, err
		}
		adapter, ok := made.(Adapter)
		if !ok {
			return nil, fmt.Errorf("%T lacks a method of table.Adapter", made)
		}
		w := &watched{Adapter: adapter, host: h}
		for _, team := range setup.Teams {
			w.sides = append(w.sides, side{Team: team})
		}
		return w, nil
	}}
}

func (w *watched) show() {
	sides := slices.Clone(w.sides)
	for i, s := range sides {
		sides[i].Outcome, sides[i].Rank = w.Outcome(s.Team), w.Rank(s.Team)
	}
	w.host.page.show(&scene{View: w.View(w.host.game.Seat.Team), Begun: w.begun, Sides: sides})
}

func (w *watched) Step() {
	defer w.show()
	w.begun = true
	w.Adapter.Step()
}

func (w *watched) Apply(seat game.Seat, intent jsontext.Value, ctx game.Context) error {
	defer w.show()
	w.begun = true
	return w.Adapter.Apply(seat, intent, ctx)
}

func (w *watched) End(outcomes map[string]game.Outcome, ranks map[string]int) {
	defer w.show()
	w.Adapter.End(outcomes, ranks)
}

func (w *watched) Forfeit(team string) {
	defer w.show()
	w.Adapter.Forfeit(team)
}

func (w *watched) SetSeatInfo(seat game.Seat, info game.SeatInfo) {
	defer w.show()
	w.Adapter.SetSeatInfo(seat, info)
	w.begun = w.begun || info.Readiness == "ready" || info.Pause != nil
	w.sides[slices.IndexFunc(w.sides, func(s side) bool { return s.Team == seat.Team })] = side{
		Team: seat.Team, Name: info.CommanderName, Controller: info.Controller, Driver: info.Driver, BotLevel: info.BotLevel,
		Readiness: info.Readiness, Autonomy: info.Mandate.Autonomy, Card: (*card)(info.Card), Pause: (*pause)(info.Pause),
	}
}
