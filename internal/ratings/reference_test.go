package ratings_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/ratings"
)

func system(t require.TestingT, name string) ratings.System {
	s, ok := ratings.Named(name)
	require.True(t, ok)
	return s
}

func TestNewcomersGetThePublishedValues(t *testing.T) {
	type team struct {
		size, rank int
		mu, sigma  float64
	}
	for _, c := range []struct {
		name, system string
		within       float64
		teams        []team
	}{
		{"1v1", ratings.TrueSkill, 0.002, []team{{1, 1, 29.396, 7.171}, {1, 2, 20.604, 7.171}}},
		{"1v1 drawn", ratings.TrueSkill, 0.002, []team{{1, 1, 25, 6.458}, {1, 1, 25, 6.458}}},
		{"2v2", ratings.TrueSkill, 0.002, []team{{2, 1, 28.108, 7.774}, {2, 2, 21.892, 7.774}}},
		{"2v2 drawn", ratings.TrueSkill, 0.002, []team{{2, 1, 25, 7.455}, {2, 1, 25, 7.455}}},
		{"1v2", ratings.TrueSkill, 0.002, []team{{1, 1, 33.730, 7.317}, {2, 2, 16.270, 7.317}}},
		{"four alone", ratings.TrueSkill, 0.002, []team{
			{1, 3, 22.599, 5.787}, {1, 1, 33.207, 6.348}, {1, 4, 16.793, 6.348}, {1, 2, 27.401, 5.787}}},
		{"1v1", ratings.WengLin, 1e-6, []team{{1, 1, 27.635389, 8.065901}, {1, 2, 22.364611, 8.065901}}},
		{"1v1", ratings.Elo, 0, []team{{1, 2, 1484, 0}, {1, 1, 1516, 0}}},
	} {
		t.Run(c.system+" "+c.name, func(t *testing.T) {
			s := system(t, c.system)
			teams := make([]ratings.Team, len(c.teams))
			for i, want := range c.teams {
				teams[i].Rank = want.rank
				for range want.size {
					teams[i].Members = append(teams[i].Members, s.Initial())
				}
			}
			after := s.Rate(teams, 1)
			for i, want := range c.teams {
				require.Len(t, after[i], want.size)
				for _, r := range after[i] {
					assert.InDelta(t, want.mu, r.Mu, c.within)
					assert.InDelta(t, want.sigma, r.Sigma, c.within)
				}
			}
		})
	}
}

func duel(winner, loser ratings.Rating) []ratings.Team {
	return []ratings.Team{{Members: []ratings.Rating{winner}, Rank: 1}, {Members: []ratings.Rating{loser}, Rank: 2}}
}

func TestEloPaysLittleForAnExpectedWin(t *testing.T) {
	after := system(t, ratings.Elo).Rate(duel(ratings.Rating{Mu: 2400}, ratings.Rating{Mu: 2000}), 1)
	assert.InDelta(t, 2402.909, after[0][0].Mu, 0.001)
	assert.InDelta(t, 1997.091, after[1][0].Mu, 0.001)
}

func TestEloLeavesTeamsAlone(t *testing.T) {
	s := system(t, ratings.Elo)
	teams := duel(s.Initial(), s.Initial())
	require.True(t, ratings.Fits(s, teams))
	teams[0].Members = append(teams[0].Members, s.Initial())
	assert.False(t, ratings.Fits(s, teams))
	assert.True(t, ratings.Fits(system(t, ratings.WengLin), teams))
	assert.Equal(t, [][]ratings.Rating{teams[0].Members, teams[1].Members}, s.Rate(teams, 1))
}

func TestANewcomerIsShownAtTheBottom(t *testing.T) {
	for name, want := range map[string]float64{ratings.Elo: 1500, ratings.WengLin: 0, ratings.TrueSkill: 0} {
		s := system(t, name)
		assert.InDelta(t, want, s.Shown(s.Initial()), 1e-9, name)
	}
	_, ok := ratings.Named("glicko")
	assert.False(t, ok)
}

func TestWilson(t *testing.T) {
	for _, c := range [][4]float64{{81, 263, 0.2553, 0.3662}, {15, 148, 0.0624, 0.1605}, {0, 20, 0, 0.1611}, {29, 29, 0.8830, 1}, {0, 0, 0, 1}} {
		low, high := ratings.Wilson(c[0], c[1])
		assert.InDelta(t, c[2], low, 1e-4)
		assert.InDelta(t, c[3], high, 1e-4)
	}
}
