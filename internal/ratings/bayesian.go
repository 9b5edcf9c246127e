package ratings

import "math"

const (
	startMu    = 25.0
	startSigma = startMu / 3
	beta       = startMu / 6   // how far one performance strays from skill
	tau        = startMu / 300 // how far skill drifts between matches
	// leastKept is the smallest part of its variance that a rating keeps through one match.
	leastKept = 1e-4
)

// side is a team as a model sees it: the sum of its members' skills.
type side struct {
	mean, variance float64
	size, rank     int
}

// evidence is what a match says of a team. A member's mean moves by its variance times push, and it loses its
// variance times narrow as a part of that variance.
type evidence struct{ push, narrow float64 }

// bayesian is what Weng-Lin and TrueSkill share: all but the model of a match.
type bayesian struct{ model func([]side) []evidence }

func (bayesian) Initial() Rating        { return Rating{startMu, startSigma} }
func (bayesian) Shown(r Rating) float64 { return r.Mu - 3*r.Sigma }

func (b bayesian) Rate(teams []Team, weight float64) [][]Rating {
	after := before(teams)
	if !counts(b, teams, weight) {
		return after
	}
	drifted := func(r Rating) float64 { return r.Sigma*r.Sigma + weight*tau*tau }
	sides := make([]side, len(teams))
	for i, t := range teams {
		sides[i] = side{size: len(t.Members), rank: t.Rank}
		for _, r := range t.Members {
			sides[i].mean += r.Mu
			sides[i].variance += drifted(r)
		}
	}
	for i, e := range b.model(sides) {
		for j, r := range after[i] {
			variance := drifted(r)
			kept := max(1-variance*e.narrow, leastKept)
			// A weight is a power of the match's likelihood, so that no weight can make a variance negative.
			scale := kept + weight*(1-kept)
			after[i][j] = Rating{r.Mu + weight*variance*e.push/scale, math.Sqrt(variance * kept / scale)}
		}
	}
	return after
}
