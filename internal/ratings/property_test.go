package ratings_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/ratings"
)

// forMatches checks a property of each system on seeded matches that it fits, with means up to reach apart.
func forMatches(t *testing.T, reach float64, check func(*testing.T, ratings.System, []ratings.Team)) {
	for _, name := range []string{ratings.Elo, ratings.WengLin, ratings.TrueSkill} {
		t.Run(name, func(t *testing.T) {
			s, random := system(t, name), rand.New(rand.NewPCG(6, 2))
			for range 500 {
				count, size := 2+random.IntN(7), 4
				if name == ratings.Elo {
					count, size = 2, 1
				}
				teams := make([]ratings.Team, count)
				for i := range teams {
					teams[i].Rank = random.IntN(count)
					for range 1 + random.IntN(size) {
						sigma := s.Initial().Sigma * (0.01 + random.Float64())
						teams[i].Members = append(teams[i].Members, ratings.Rating{Mu: reach * random.Float64(), Sigma: sigma})
					}
				}
				check(t, s, teams)
			}
		})
	}
}

func TestHugeUpsetsStayFinite(t *testing.T) {
	for _, reach := range []float64{1e3, 1e6, 1e12} {
		forMatches(t, reach, func(t *testing.T, s ratings.System, teams []ratings.Team) {
			for _, weight := range []float64{0.01, 1, 100} {
				for _, r := range slices.Concat(s.Rate(teams, weight)...) {
					require.False(t, math.IsNaN(r.Mu+r.Sigma) || math.IsInf(r.Mu+r.Sigma, 0), "%v from %v", r, teams)
					require.Equal(t, s.Initial().Sigma > 0, r.Sigma > 0)
				}
			}
		})
	}
}

func TestTrueSkillClosesMostOfAHugeGap(t *testing.T) {
	// So far out, the two performances are all but known to have been equal, which has a closed form.
	const variance, noise = 25.0*25/9 + 1.0/144, 25.0 * 25 / 36
	after := system(t, ratings.TrueSkill).Rate(duel(ratings.Rating{Sigma: 25.0 / 3}, ratings.Rating{Mu: 1e4, Sigma: 25.0 / 3}), 1)
	share := variance / (2 * (variance + noise))
	assert.InDelta(t, 1e4*share, after[0][0].Mu, 1)
	assert.InDelta(t, math.Sqrt(variance*(1-share)), after[0][0].Sigma, 0.001)
}

func TestASoleWinnerGainsAndASoleLoserLoses(t *testing.T) {
	forMatches(t, 50, func(t *testing.T, s ratings.System, teams []ratings.Team) {
		teams[0].Rank, teams[1].Rank = -1, 99
		after := s.Rate(teams, 1)
		require.GreaterOrEqual(t, after[0][0].Mu, teams[0].Members[0].Mu-1e-9)
		require.LessOrEqual(t, after[1][0].Mu, teams[1].Members[0].Mu+1e-9)
	})
}

func TestTheOrderOfTeamsDoesNotMatter(t *testing.T) {
	forMatches(t, 50, func(t *testing.T, s ratings.System, teams []ratings.Team) {
		want := s.Rate(teams, 1)
		slices.Reverse(teams)
		got := s.Rate(teams, 1)
		slices.Reverse(got)
		for i := range want {
			for j := range want[i] {
				require.InDelta(t, want[i][j].Mu, got[i][j].Mu, 1e-9)
				require.InDelta(t, want[i][j].Sigma, got[i][j].Sigma, 1e-9)
			}
		}
	})
}

func TestWeightScalesTheMove(t *testing.T) {
	forMatches(t, 50, func(t *testing.T, s ratings.System, teams []ratings.Team) {
		teams[0].Rank = -1
		was := teams[0].Members[0]
		for _, none := range []float64{0, -1, math.NaN(), math.Inf(1)} {
			require.Equal(t, was, s.Rate(teams, none)[0][0])
		}
		last := was.Mu
		for _, weight := range []float64{0.25, 1, 4} {
			mu := s.Rate(teams, weight)[0][0].Mu
			require.True(t, mu > last || mu-was.Mu < 1e-9, "weight %v gave %v after %v", weight, mu, last)
			last = mu
		}
	})
}

func TestASeasonFindsTheTrueOrder(t *testing.T) {
	for _, name := range []string{ratings.Elo, ratings.WengLin, ratings.TrueSkill} {
		s, random := system(t, name), rand.New(rand.NewPCG(7, 4))
		field := slices.Repeat([]ratings.Rating{s.Initial()}, 5)
		for range 2000 {
			pair := random.Perm(len(field))
			winner, loser := pair[0], pair[1]
			if float64(winner-loser)+random.NormFloat64() < 0 {
				winner, loser = loser, winner
			}
			after := s.Rate(duel(field[winner], field[loser]), 1)
			field[winner], field[loser] = after[0][0], after[1][0]
		}
		for i := 1; i < len(field); i++ {
			assert.Greater(t, s.Shown(field[i]), s.Shown(field[i-1]), name)
		}
	}
}
