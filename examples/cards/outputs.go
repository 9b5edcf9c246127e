package cards

import (
	"cmp"
	"slices"

	"github.com/seatline/seatline/sdk/go/game"
)

// Observe renders a side's own hand and what is public. Of another hand it has only the lookout's one value.
func (m *match) Observe(seat game.Seat, _ int64, detail []string) any {
	own := m.ship(Team(seat.Team))
	o := Observation{
		Round: m.Round, You: own.Team, Wave: m.wave(m.Round), NextWave: m.wave(m.Round + 1), Laid: own.Laid,
		Style: ObservationStyle(cmp.Or(m.styles[own.Team], DirectiveStyleBalanced)),
	}
	for _, c := range slices.SortedStableFunc(slices.Values(own.Hand), byValue) {
		o.Hand = append(o.Hand, ObservationHandItem(c))
	}
	for _, s := range m.Ships {
		seen := ObservationShipsItem{Team: s.Team, Hull: s.Report.Hull, Last: nonZero(s.Last), Hit: nonZero(s.Hit)}
		seen.Ally = nonZero(s != own && s.Fleet == own.Fleet)
		if m.Lookout == own.Team && s != own && s.afloat() {
			seen.Best = new(slices.MaxFunc(s.Hand, byValue).Value)
		}
		o.Ships = append(o.Ships, seen)
	}
	if slices.Contains(detail, string(SectionDiscards)) {
		for _, c := range m.Discards {
			o.Discards = append(o.Discards, c.Value)
		}
		slices.Sort(o.Discards)
	}
	return o
}

// nonZero leaves a zero field out.
func nonZero[T comparable](value T) *T {
	if value == *new(T) {
		return nil
	}
	return &value
}

// View has the observation's schema: a side's humans see just what its agent can.
func (m *match) View(team string) any {
	return m.Observe(game.Seat{Team: team}, -1, []string{string(SectionDiscards)})
}

// ObserverView has every hand.
func (m *match) ObserverView() any {
	o := Observer{Round: m.Round, Wave: m.wave(m.Round), NextWave: m.wave(m.Round + 1)}
	for _, s := range m.Ships {
		seen := ObserverShipsItem{Team: s.Team, Hull: s.Report.Hull, Laid: s.Laid}
		for _, c := range s.Hand {
			seen.Hand = append(seen.Hand, ObserverShipsItemHandItem(c))
		}
		o.Ships = append(o.Ships, seen)
	}
	return o
}

// Events are kept for each ship apart, so none can reach the wrong one.
func (m *match) Events(seat game.Seat, since int64) (events []any) {
	for _, e := range m.ship(Team(seat.Team)).Events {
		if int64(e.Tick) > since {
			events = append(events, e)
		}
	}
	return events
}

// Report holds no card: a side that has sunk reads it while the others play on.
func (m *match) Report(team string) any { return m.ship(Team(team)).Report }
