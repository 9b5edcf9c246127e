package cards

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/examples/table"
	"github.com/seatline/seatline/sdk/go/game"
)

// A search for a card's id would miss a leak of its value, or of a sum. So here every card that a side may not know is
// dealt again, and nothing that the side is shown may change.
func TestASideSeesTheSameWhateverTheOthersHold(t *testing.T) {
	r, random := rules(t), rand.New(rand.NewPCG(1, 2))
	for seed := range int64(6) {
		setup := game.Setup{Seed: seed, Teams: teams[:3+seed%3], Alliances: [][]string{{"red", "green"}}[:seed%2]}
		r.Play(t, setup, []string{"hard", "medium", "easy", "medium", "hard"}, func(g table.Adapter) {
			for _, team := range setup.Teams {
				other := r.Copy(t, setup, g).(*match)
				redeal(other, Team(team), random)
				require.NotEqual(t, g.Digest(), other.Digest())
				require.Equal(t, r.Outputs(t, g, team), r.Outputs(t, other, team))
			}
		})
	}
}

// redeal shuffles the deck with the other ships' hands, and has them lay other cards. A lookout's knowledge stays true.
func redeal(m *match, viewer Team, random *rand.Rand) {
	var places []*card
	for i := range m.Deck {
		places = append(places, &m.Deck[i])
	}
	others := slices.DeleteFunc(m.afloat(), func(s *ship) bool { return s.Team == viewer })
	for _, s := range others {
		best := slices.MaxFunc(s.Hand, byValue)
		for i, c := range s.Hand {
			if m.Lookout != viewer {
				places = append(places, &s.Hand[i])
			} else if c != best {
				s.Hand[i] = card{"c_999", 1 + random.IntN(best.Value)}
			}
		}
		s.Events = nil
	}
	random.Shuffle(len(places), func(i, j int) { *places[i], *places[j] = *places[j], *places[i] })
	for _, s := range others {
		if s.Laid != "" {
			s.Laid = s.Hand[random.IntN(handSize)].ID
		}
	}
	m.Deck = append(m.Deck, card{"c_998", 1})
}

func TestNoCardIsEverLostOrDoubled(t *testing.T) {
	setup := game.Setup{Seed: 3, Teams: teams, Options: []byte(`{"hull":30}`)}
	end := rules(t).Play(t, setup, slices.Repeat([]string{"easy"}, 5), func(g table.Adapter) {
		m, ids := g.(*match), map[string]bool{}
		all := slices.Concat(m.Deck, m.Discards)
		for _, s := range m.Ships {
			all = append(all, s.Hand...)
		}
		for _, c := range all {
			ids[c.ID] = true
		}
		sunk := len(m.Ships) - len(m.afloat())
		require.Len(t, all, topValue*copies-sunk*(handSize-1))
		require.Len(t, ids, len(all))
	})
	assert.Greater(t, end.(*match).Round, 20, "the deck was shuffled several times")
}
