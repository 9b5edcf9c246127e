package ladders

import (
	"math"
	"slices"

	"github.com/seatline/seatline/internal/ratings"
)

// apply returns the standings of a match's entries after it.
func (m match) apply(before []Standing) []Standing {
	after := slices.Clone(before)
	for _, s := range m.sides {
		for _, member := range s.members {
			after[member].Record = before[member].Record.plus(m.record(s, member))
		}
	}
	for i := range Systems {
		m.rate(i, after)
	}
	return after
}

func (m match) rate(i int, standings []Standing) {
	sys, teams := system(i), make([]ratings.Team, len(m.sides))
	for t, s := range m.sides {
		members := make([]ratings.Rating, len(s.members))
		for j, member := range s.members {
			members[j] = standings[member].rating(i)
		}
		teams[t] = ratings.Team{Members: padded(members, s.size), Rank: s.Rank}
	}
	if !ratings.Fits(sys, teams) {
		return
	}
	for t, rated := range sys.Rate(teams, m.verdict.Weight) {
		for j, member := range m.sides[t].members {
			was, now := teams[t].Members[j], rated[j]
			// Only gains are cut, or walking away from a lost match would pay.
			if credit := m.credit(m.sides[t], member); credit < 1 && (now.Mu > was.Mu || sys.Shown(now) > sys.Shown(was)) {
				now = ratings.Rating{Mu: min(now.Mu, was.Mu+credit*(now.Mu-was.Mu)), Sigma: was.Sigma + credit*(now.Sigma-was.Sigma)}
			}
			skill := &standings[member].Skills[i]
			*skill = Skill{now.Mu, now.Sigma, skill.Matches + 1}
		}
	}
}

// padded fills a side with stand-ins who are as good as its members are on average.
func padded(members []ratings.Rating, size int) []ratings.Rating {
	var mu, variance float64
	for _, r := range members {
		mu, variance = mu+r.Mu, variance+r.Sigma*r.Sigma
	}
	n := float64(len(members))
	return append(members, slices.Repeat([]ratings.Rating{{Mu: mu / n, Sigma: math.Sqrt(variance / n)}}, size-len(members))...)
}
