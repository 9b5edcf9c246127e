package cards

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/seatline/seatline/sdk/go/game"
)

// Definition is Squall, for [game.Client.CreateMatch] in lockstep.
var Definition = game.Definition{New: open, Bot: newBot}

func open(setup game.Setup) (game.Adapter, error) {
	var options MatchOptions
	if err := json.Unmarshal(setup.Options, &options); err != nil {
		return nil, fmt.Errorf("read the match options: %w", err)
	}
	if len(setup.Teams) < 3 {
		return nil, fmt.Errorf("a match needs three to five teams, and has %d", len(setup.Teams))
	}
	m := &match{state{Seed: setup.Seed, Round: 1}, map[Team]DirectiveStyle{}}
	for _, team := range setup.Teams {
		s := &ship{Team: Team(team), Fleet: Team(team), Outcome: game.Running, Report: Report{Hull: *cmp.Or(options.Hull, new(defaultHull))}}
		for _, alliance := range setup.Alliances {
			if slices.Contains(alliance, team) {
				s.Fleet = Team(alliance[0])
			}
		}
		m.Ships = append(m.Ships, s)
	}
	if !slices.ContainsFunc(m.Ships, func(s *ship) bool { return s.Fleet != m.Ships[0].Fleet }) {
		return nil, errors.New("every team is in one alliance; leave it a rival")
	}
	return m, m.deal(options.Mark)
}

// Awaiting is true of every ship that has yet to play in this round.
func (m *match) Awaiting(seat game.Seat) bool {
	s := m.ship(Team(seat.Team))
	return s.afloat() && s.Laid == ""
}

// Apply lays a card. Its refusal is the same for a card that another ship holds as for one that does not exist.
func (m *match) Apply(seat game.Seat, text jsontext.Value, ctx game.Context) error {
	intent, err := DecodeIntent(text)
	if err != nil {
		return err
	}
	s, id := m.ship(Team(seat.Team)), intent.(PlayIntent).Card
	switch i := s.holds(id); {
	case !s.afloat():
		return game.Refusal(ErrorCodeSunk)
	case s.Laid != "":
		return game.Refusal(ErrorCodeAlreadyPlayed)
	case i < 0:
		s.Fumbled = true
		return game.Refusal(ErrorCodeNotInHand)
	case m.mustKeep(s, s.Hand[i], ctx.Mandate):
		s.Fumbled = true
		return game.Refusal(ErrorCodeHouseRule)
	}
	s.Laid = id
	return nil
}

func (m *match) mustKeep(s *ship, played card, mandate game.Mandate) bool {
	var limits Limits
	_ = json.Unmarshal(mandate.Limits, &limits) // the service has checked them, and they may be empty
	return limits.KeepBestBelow != nil && m.wave(m.Round) < *limits.KeepBestBelow &&
		!slices.ContainsFunc(s.Hand, func(c card) bool { return c != played && c.Value >= played.Value })
}

// Outcome stays running for a sunk ship while an ally is afloat.
func (m *match) Outcome(team string) game.Outcome { return m.ship(Team(team)).Outcome }

// Rank is one more than the number of fleets that outlasted the team's.
func (m *match) Rank(team string) int { return m.ship(Team(team)).Rank }

// End notes the studio's ruling.
func (m *match) End(outcomes map[string]game.Outcome, ranks map[string]int) {
	for _, s := range m.Ships {
		if outcome, ruled := outcomes[string(s.Team)]; ruled {
			s.Outcome, s.Rank = outcome, ranks[string(s.Team)]
		}
	}
}

// Forfeit sinks a ship, and the others play on.
func (m *match) Forfeit(team string) {
	if s := m.ship(Team(team)); s.afloat() {
		m.sink(s)
	}
}

// SetSeatInfo reads the owner's directive.
func (m *match) SetSeatInfo(seat game.Seat, info game.SeatInfo) {
	var directive Directive
	_ = json.Unmarshal(info.Mandate.Directive, &directive) // as the limits
	m.styles[Team(seat.Team)] = directive.Style
}

// Save returns every hand and the seed, so it is for the studio alone.
func (m *match) Save() ([]byte, error) { return json.Marshal(m.state) }

// Load replaces the state with a saved one.
func (m *match) Load(data []byte) error {
	var saved state
	if err := json.Unmarshal(data, &saved); err != nil {
		return fmt.Errorf("read a saved game: %w", err)
	}
	if !slices.EqualFunc(saved.Ships, m.Ships, func(a, b *ship) bool { return a != nil && a.Team == b.Team }) {
		return errors.New("read a saved game: it has other teams than this match")
	}
	m.state = saved
	return nil
}

// Digest covers all that is saved, through a hash that cannot be run backwards to a hand.
func (m *match) Digest() uint64 {
	saved, _ := m.Save() // plain data
	sum := sha256.Sum256(saved)
	return binary.BigEndian.Uint64(sum[:])
}
