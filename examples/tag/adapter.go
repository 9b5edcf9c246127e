package tag

import (
	"cmp"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/seatline/seatline/sdk/go/game"
)

// Definition is Tag, for [game.Client.CreateMatch].
var Definition = game.Definition{
	New: func(setup game.Setup) (game.Adapter, error) { return openWorld(setup.Seed, setup.Options) },
	Bot: newBot,
}

func openWorld(seed int64, options jsontext.Value) (*world, error) {
	var chosen MatchOptions
	if err := json.Unmarshal(options, &chosen); err != nil {
		return nil, fmt.Errorf("read Tag's match options: %w", err)
	}
	return newWorld(seed, *cmp.Or(chosen.Ticks, new(defaultTicks))), nil
}

func (w *world) player(team string) *player {
	if Team(team) == TeamRed {
		return w.players[0]
	}
	return w.players[1]
}

// Observe renders what a player knows. Of the rival's place it has only what the fog has let through.
func (w *world) Observe(seat game.Seat, _ int64, _ []string) any {
	p := w.player(seat.Team)
	o := Observation{
		Tick: w.tick, TicksLeft: w.ticks - w.tick, SwapIn: w.swapIn,
		You: ObservationYou{
			X: p.at.x, Y: p.at.y, Score: p.report.Score, It: p == w.it,
			Frozen: p.frozen, DashIn: p.dashIn, Order: ObservationYouOrderNone,
		},
		Rival: ObservationRival{
			X: p.rivalAt.x, Y: p.rivalAt.y, SeenAt: p.rivalSeenAt, Visible: p.rivalVisible,
			Score: p.rival.report.Score, Frozen: p.rival.frozen,
		},
		Style: ObservationStyle(p.style), MayDash: !p.noDash,
	}
	if p.chasing {
		o.You.Order = ObservationYouOrderChase
	} else if len(p.stops) > 0 {
		o.You.Order = ObservationYouOrderWalk
	}
	for _, g := range w.gems {
		o.Gems = append(o.Gems, ObservationGemsItem{X: g.x, Y: g.y, Value: g.value})
	}
	return o
}

// MatchData is the map.
func (w *world) MatchData(game.Seat) any {
	return MatchData{Width: width, Height: height, Rows: w.arena.rows()}
}

// Apply gives a player an order.
func (w *world) Apply(seat game.Seat, text jsontext.Value, _ game.Context) error {
	intent, err := DecodeIntent(text)
	if err != nil {
		return err
	}
	p := w.player(seat.Team)
	switch intent := intent.(type) {
	case MoveIntent:
		return w.order(p, []cell{{intent.X, intent.Y}})
	case RouteIntent:
		var stops []cell
		for _, stop := range intent.Stops {
			stops = append(stops, cell{stop.X, stop.Y})
		}
		return w.order(p, stops)
	case ChaseIntent:
		if !p.chasing {
			p.chasing, p.stops = true, []cell{p.rivalAt}
		}
	case StopIntent:
		return w.order(p, nil)
	case DashIntent:
		return p.dash()
	}
	return nil
}

func (w *world) order(p *player, stops []cell) error {
	for _, stop := range stops {
		if !w.arena.open(stop) {
			return game.Refusal(ErrorCodeWall)
		}
	}
	p.chasing, p.stops = false, stops
	return nil
}

func (p *player) dash() error {
	switch {
	case p.noDash:
		return game.Refusal(ErrorCodeHouseRule)
	case p.dashIn > 0 || p.frozen > 0:
		return game.Refusal(ErrorCodeDashNotReady)
	}
	p.dashIn = dashCooldown
	p.report.Dashes++
	return nil
}

// Events lists what happened to a player after a tick.
func (w *world) Events(seat game.Seat, since int64) []any {
	var events []any
	for _, e := range w.player(seat.Team).events {
		if int64(e.Tick) > since {
			events = append(events, e)
		}
	}
	return events
}

// Outcome compares the scores once time is up.
func (w *world) Outcome(team string) game.Outcome {
	p := w.player(team)
	switch lead := p.report.Score - p.rival.report.Score; {
	case w.tick < w.ticks:
		return game.Running
	case lead > 0:
		return game.Win
	case lead < 0:
		return game.Loss
	}
	return game.Draw
}

// Report sums up a side's match.
func (w *world) Report(team string) any {
	p := w.player(team)
	report := p.report
	report.RivalScore, report.TimesTagged = p.rival.report.Score, p.rival.report.Tags
	return report
}

// SetSeatInfo notes who drives a side, and reads its owner's mandate.
func (w *world) SetSeatInfo(seat game.Seat, info game.SeatInfo) {
	directive, limits := Directive{Style: DirectiveStyleBalanced}, Limits{}
	// The service has checked both against the manifest; an empty one leaves the default.
	_ = json.Unmarshal(info.Mandate.Directive, &directive)
	_ = json.Unmarshal(info.Mandate.Limits, &limits)
	p := w.player(seat.Team)
	p.seat, p.style, p.noDash = info, directive.Style, limits.NoDash != nil && *limits.NoDash
}
