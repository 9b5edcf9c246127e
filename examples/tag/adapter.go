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
	return newWorld(seed, *cmp.Or(chosen.Ticks, new(defaultTicks)), *cmp.Or(chosen.Partners, new(false))), nil
}

// Observe renders what a piece knows. Of a rival's place it has only what the fog has let through.
func (w *world) Observe(seat game.Seat, _ int64, _ []string) any {
	p, fielded := w.player(seat)
	rival, other := p.rivals()
	o := Observation{
		Tick: w.tick, TicksLeft: w.ticks - w.tick, SwapIn: w.swapIn,
		You: ObservationYou{
			X: p.at.x, Y: p.at.y, Score: p.report.Score, It: p.side == w.it,
			Frozen: p.frozen, DashIn: p.dashIn, Order: ObservationYouOrderNone,
		},
		Rival: ObservationRival{
			X: rival.knownAt.x, Y: rival.knownAt.y, SeenAt: rival.seenAt, Visible: rival.visible,
			Score: rival.report.Score, Frozen: rival.frozen,
		},
		Style: ObservationStyle(p.style), MayDash: !p.noDash,
	}
	if !fielded {
		o.Benched = new(true)
	}
	for _, mate := range p.players {
		if mate != p {
			o.Mate = &ObservationMate{X: mate.at.x, Y: mate.at.y}
			o.OtherRival = &ObservationOtherRival{X: other.knownAt.x, Y: other.knownAt.y, SeenAt: other.seenAt}
		}
	}
	if p.chasing {
		o.You.Order = ObservationYouOrderChase
	} else if len(p.stops) > 0 || p.heading != (cell{}) {
		o.You.Order = ObservationYouOrderWalk
	}
	o.Gems = make([]ObservationGemsItem, len(w.gems))
	for i, g := range w.gems {
		o.Gems[i] = ObservationGemsItem{X: g.x, Y: g.y, Value: g.value}
	}
	return o
}

// MatchData is the map.
func (w *world) MatchData(game.Seat) any {
	return MatchData{Width: width, Height: height, Rows: w.arena.rows()}
}

// Events lists what happened to a player after a tick.
func (w *world) Events(seat game.Seat, since int64) []any {
	var events []any
	p, _ := w.player(seat)
	for _, e := range p.events {
		if int64(e.Tick) > since {
			events = append(events, e)
		}
	}
	return events
}

// Outcome compares the scores once time is up.
func (w *world) Outcome(team string) game.Outcome {
	s := w.side(team)
	switch lead := s.report.Score - s.rival.report.Score; {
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
	s := w.side(team)
	report := s.report
	report.RivalScore, report.TimesTagged = s.rival.report.Score, s.rival.report.Tags
	return report
}

// SetSeatInfo notes who drives a piece, and reads its owner's mandate.
func (w *world) SetSeatInfo(seat game.Seat, info game.SeatInfo) {
	directive, limits := Directive{Style: DirectiveStyleBalanced}, Limits{}
	// The service has checked both against the manifest; an empty one leaves the default.
	_ = json.Unmarshal(info.Mandate.Directive, &directive)
	_ = json.Unmarshal(info.Mandate.Limits, &limits)
	if p, fielded := w.player(seat); fielded {
		p.seat, p.style, p.noDash = info, directive.Style, limits.NoDash != nil && *limits.NoDash
	}
}
