package ratings

import (
	"math"
	"slices"
)

// The systems' names.
const (
	Elo       = "elo"
	WengLin   = "weng-lin"
	TrueSkill = "trueskill"
)

// Rating is a belief about an entrant's skill. Elo has no Sigma.
type Rating struct{ Mu, Sigma float64 }

// Team is the allies of one match. A lower Rank is better, and equal ranks drew.
type Team struct {
	Members []Rating
	Rank    int
}

// System turns results into ratings.
type System interface {
	// Initial is the rating of an entrant who has not played.
	Initial() Rating
	// Rate returns every member's rating after a match, in the order given. An ordinary match has weight 1.
	Rate(teams []Team, weight float64) [][]Rating
	// Shown is the number that entrants are ordered by.
	Shown(Rating) float64
}

// Named finds the system called Elo, WengLin or TrueSkill.
func Named(name string) (System, bool) {
	switch name {
	case Elo:
		return elo{}, true
	case WengLin:
		return bayesian{plackettLuce}, true
	case TrueSkill:
		return bayesian{factorGraph}, true
	}
	return nil, false
}

// Fits reports whether a system can rate these teams. Each needs two teams or more, none empty, and Elo needs
// exactly two single entrants.
func Fits(s System, teams []Team) bool {
	if _, ok := s.(elo); ok {
		return len(teams) == 2 && len(teams[0].Members) == 1 && len(teams[1].Members) == 1
	}
	return len(teams) >= 2 && !slices.ContainsFunc(teams, func(t Team) bool { return len(t.Members) == 0 })
}

func counts(s System, teams []Team, weight float64) bool {
	return weight > 0 && !math.IsInf(weight, 1) && Fits(s, teams)
}

func before(teams []Team) [][]Rating {
	all := make([][]Rating, len(teams))
	for i, t := range teams {
		all[i] = slices.Clone(t.Members)
	}
	return all
}
