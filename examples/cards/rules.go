package cards

import (
	"slices"

	"github.com/seatline/seatline/sdk/go/game"
)

const (
	defaultHull = 10
	highCard    = 10
	// maxRetries is how many ticks a round waits for ships whose cards were refused.
	maxRetries = 2
)

// state is all that a match saves.
type state struct {
	Seed                 int64
	Tick, Round, Retries int
	Ships                []*ship
	Deck, Discards       []card
	Lookout              Team
}

type ship struct {
	Team Team
	// Fleet is the first team of its alliance, or its own.
	Fleet Team
	// Hand is in the order drawn. Laid is the id of the card in it that lies face down.
	Hand    []card
	Laid    string
	Fumbled bool // a card was refused on this tick
	// Last and Hit are what it played and lost in the last round.
	Last, Hit int
	Outcome   game.Outcome
	Rank      int
	Report    Report
	Events    []Event
}

type match struct {
	state
	styles map[Team]DirectiveStyle
}

func (s *ship) afloat() bool { return s.Report.Hull > 0 }

func (s *ship) holds(id string) int {
	return slices.IndexFunc(s.Hand, func(c card) bool { return c.ID == id })
}

func (m *match) ship(team Team) *ship {
	for _, s := range m.Ships {
		if s.Team == team {
			return s
		}
	}
	return nil
}

func (m *match) afloat() []*ship {
	return slices.DeleteFunc(slices.Clone(m.Ships), func(s *ship) bool { return !s.afloat() })
}

func (m *match) tell(s *ship, e Event) {
	e.Tick = m.Tick
	s.Events = append(s.Events, e)
}

// Step plays a round, unless it waits for a ship to correct its card.
func (m *match) Step() {
	m.Tick++
	ships, waits := m.afloat(), false
	for _, s := range ships {
		waits = waits || s.Fumbled && s.Laid == ""
		s.Fumbled = false
	}
	if waits && m.Retries < maxRetries {
		m.Retries++
		return
	}
	m.reveal(ships)
	m.Round, m.Retries, m.Lookout = m.Round+1, 0, ""

	unmatched := slices.DeleteFunc(slices.Clone(ships), func(s *ship) bool {
		return slices.ContainsFunc(ships, func(other *ship) bool { return other != s && other.Last == s.Last })
	})
	slices.SortFunc(unmatched, func(a, b *ship) int { return a.Last - b.Last })
	if len(unmatched) > 0 {
		m.strike(unmatched[0], m.wave(m.Round-1))
	}
	for _, s := range m.afloat() {
		drawn, kind := m.draw(), EventKindDrew
		if drawn.Value >= highCard {
			kind = EventKindDrewHigh
		}
		s.Hand = append(s.Hand, drawn)
		m.tell(s, Event{Kind: kind, Card: new(EventCard(drawn))})
	}
	if len(unmatched) > 1 {
		lookout := unmatched[len(unmatched)-1]
		m.Lookout = lookout.Team
		lookout.Report.Lookouts++
		m.tell(lookout, Event{Kind: EventKindLookout})
	}
}

// reveal turns every ship's card over.
func (m *match) reveal(ships []*ship) {
	for _, s := range m.Ships {
		s.Last, s.Hit = 0, 0
	}
	for _, s := range ships {
		i := s.holds(s.Laid)
		if i < 0 {
			i = len(s.Hand) - 1
			s.Report.Passes++
			m.tell(s, Event{Kind: EventKindPlayedForYou, Card: new(EventCard(s.Hand[i]))})
		}
		m.Discards, s.Last, s.Laid = append(m.Discards, s.Hand[i]), s.Hand[i].Value, ""
		s.Hand = slices.Delete(s.Hand, i, i+1)
		s.Report.Rounds++
	}
}

func (m *match) strike(target *ship, wave int) {
	target.Hit, target.Report.Hull = wave, max(0, target.Report.Hull-wave)
	target.Report.Hits++
	for _, s := range m.Ships {
		if s == target {
			m.tell(s, Event{Kind: EventKindHit, Damage: &wave})
		} else {
			m.tell(s, Event{Kind: EventKindOtherHit, Team: target.Team, Damage: &wave})
		}
	}
	if !target.afloat() {
		m.sink(target)
	}
}

// sink takes a ship's cards out of the game unseen. Its fleet is out with its last ship, and the last fleet wins.
func (m *match) sink(sunk *ship) {
	sunk.Report.Hull, sunk.Hand, sunk.Laid = 0, nil, ""
	for _, s := range m.Ships {
		m.tell(s, Event{Kind: EventKindSunk, Team: sunk.Team})
	}
	fleets := map[Team]bool{}
	for _, s := range m.afloat() {
		fleets[s.Fleet] = true
	}
	for _, s := range m.Ships {
		switch {
		case s.Outcome != game.Running:
		case !fleets[s.Fleet]:
			s.Outcome, s.Rank = game.Loss, len(fleets)+1
		case len(fleets) == 1:
			s.Outcome, s.Rank = game.Win, 1
		}
	}
}
