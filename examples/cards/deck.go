package cards

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"slices"
)

const (
	topValue = 12
	copies   = 4
	handSize = 5
)

type card struct {
	ID    string
	Value int
}

func byValue(a, b card) int { return a.Value - b.Value }

// chance is one throw of the match's dice. Each has a key of its own, so the waves that everyone
// sees tell nothing of the shuffle, and a saved game needs no generator's state.
func (m *match) chance(purpose string, n int) *rand.Rand {
	return rand.New(rand.NewChaCha8(sha256.Sum256(fmt.Appendf(nil, "%d/%s/%d", m.Seed, purpose, n))))
}

func (m *match) wave(round int) int {
	return [...]int{1, 1, 1, 1, 2, 2, 2, 3, 3, 4}[m.chance("wave", round).IntN(10)]
}

// newDeck names each card after its face, as in c_72, so that an id tells nothing of its place in the deck.
func newDeck() (deck []card) {
	for value := 1; value <= topValue; value++ {
		for n := 1; n <= copies; n++ {
			deck = append(deck, card{fmt.Sprintf("c_%d%d", value, n), value})
		}
	}
	return deck
}

// draw never runs dry: five hands hold 25 cards, and the other 23 go round.
func (m *match) draw() card {
	if len(m.Deck) == 0 {
		m.Deck, m.Discards = m.Discards, nil
		m.chance("shuffle", m.Round).Shuffle(len(m.Deck), func(i, j int) { m.Deck[i], m.Deck[j] = m.Deck[j], m.Deck[i] })
	}
	top := m.Deck[0]
	m.Deck = m.Deck[1:]
	return top
}

// deal fills every hand. A marked card is a 1, which is never the best of five, so no lookout sees it.
func (m *match) deal(mark *MatchOptionsMark) error {
	m.Discards = newDeck()
	if mark != nil {
		holder := m.ship(mark.Team)
		if holder == nil {
			return fmt.Errorf("mark.team is %s, which does not play in this match", mark.Team)
		}
		if slices.ContainsFunc(m.Discards, func(c card) bool { return c.ID == mark.ID }) {
			return fmt.Errorf("mark.id is %s, which another card has; choose one from c_200 up", mark.ID)
		}
		holder.Hand, m.Discards = []card{{mark.ID, 1}}, m.Discards[1:]
	}
	for _, s := range m.Ships {
		for len(s.Hand) < handSize {
			s.Hand = append(s.Hand, m.draw())
		}
	}
	return nil
}
