package matches_test

import (
	"context"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/matches"
	sdk "github.com/seatline/seatline/sdk/go/game"
)

const lastTick = 2500

// mixer is a game whose outcome depends on every intent and on its tick. It notes under what authority each came.
type mixer struct {
	mu        sync.Mutex
	tick      int64
	state     uint64
	seat      sdk.SeatInfo
	witnessed []witnessed
}

type witnessed struct {
	n      int
	source sdk.Source
	seat   sdk.SeatInfo
}

var mixing = sdk.Definition{
	New: func(setup sdk.Setup) (sdk.Adapter, error) { return &mixer{state: uint64(setup.Seed)}, nil },
	Bot: func(seat sdk.Seat, _ string, _ int64) sdk.Bot {
		return sdk.BotFunc(func(observation any) []any {
			if seat.Role != "lead" || observation.(map[string]int64)["tick"]%50 != 0 {
				return nil
			}
			return []any{jsontext.Value(step(0))}
		})
	},
}

func (g *mixer) Step()                                 { g.tick++ }
func (g *mixer) Observe(sdk.Seat, int64, []string) any { return map[string]int64{"tick": g.tick} }
func (g *mixer) MatchData(sdk.Seat) any                { return map[string]int{"base": 1} }
func (g *mixer) Events(sdk.Seat, int64) []any          { return nil }
func (g *mixer) Report(string) any                     { return map[string]uint64{"score": g.state % 100} }
func (g *mixer) Digest() uint64                        { return g.state }

func (g *mixer) Outcome(team string) sdk.Outcome {
	switch {
	case g.tick < lastTick:
		return sdk.Running
	case team == rich.Teams.Values[g.state%4]:
		return sdk.Win
	default:
		return sdk.Loss
	}
}

func (g *mixer) SetSeatInfo(seat sdk.Seat, info sdk.SeatInfo) {
	if matches.SeatID(seat) == lead {
		g.seat = info
	}
}

func (g *mixer) Apply(seat sdk.Seat, data jsontext.Value, ctx sdk.Context) error {
	var intent struct {
		N int `json:"n"`
	}
	if err := json.Unmarshal(data, &intent); err != nil {
		return err
	}
	if matches.SeatID(seat) == lead {
		g.mu.Lock()
		g.witnessed = append(g.witnessed, witnessed{intent.N, ctx.Source, g.seat})
		g.mu.Unlock()
	}
	if intent.N == 13 {
		return sdk.Refusal("blocked")
	}
	g.state = (g.state^uint64(intent.N))*1099511628211 + uint64(g.tick)
	return nil
}

// wire joins the SDK to whoever holds the match. While it is cut, messages wait in it, and a new holder loses them.
type wire struct {
	mu      sync.Mutex
	game    *sdk.Local
	holder  *matches.Match
	cut     bool
	waiting []func()
}

// plug is the wire's end at one holder.
type plug struct {
	*wire
	at *matches.Match
}

func (w *wire) pass(from *matches.Match, deliver func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch {
	case from != nil && from != w.holder:
	case w.cut:
		w.waiting = append(w.waiting, deliver)
	default:
		deliver()
	}
}

func (w *wire) up(_ context.Context, up *pb.MatchUplink) {
	w.pass(nil, func() { _ = w.holder.Deliver(plug{w, w.holder}, up) }) // the game sends again what is refused
}

func (p plug) Send(down *pb.MatchDownlink) { p.pass(p.at, func() { p.game.Receive(down) }) }
func (plug) Open() bool                    { return true }
func (plug) Close()                        {}

func (w *wire) current() *matches.Match {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.holder
}

func (w *wire) moveTo(holder *matches.Match) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.holder, w.waiting = holder, nil
}

func (w *wire) setCut(cut bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.cut = cut; !cut {
		for _, deliver := range w.waiting {
			deliver()
		}
		w.waiting = nil
	}
}
