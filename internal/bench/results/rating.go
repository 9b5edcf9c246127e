package results

import (
	"fmt"
	"slices"

	"github.com/seatline/seatline/internal/bench/series"
	"github.com/seatline/seatline/internal/ratings"
)

// Rating is an entrant's after its last trial. Value is the one to show; Elo has nothing else.
type Rating struct {
	Value float64  `json:"value"`
	Mu    *float64 `json:"mu,omitzero"`
	Sigma *float64 `json:"sigma,omitzero"`
}

var ratingNotes = map[string]string{
	series.Elo:       " Ratings are Elo, in the order of the schedule.",
	series.WengLin:   " Ratings are Weng-Lin's μ − 3σ, in the order of the schedule.",
	series.TrueSkill: " Ratings are TrueSkill's μ − 3σ, in the order of the schedule.",
}

func (r *Rating) String() string {
	if r == nil {
		return absent
	}
	return fmt.Sprintf("%.1f", r.Value)
}

// rate plays the final trials through the series' system. In a gauntlet each entrant meets references of its own,
// which start unrated: otherwise its rating would depend on who else had entered.
func (r *Results) rate() (map[string]*Rating, error) {
	if r.solo() {
		return nil, nil
	}
	system, known := ratings.Named(r.Series.Terms.Rating)
	if !known {
		return nil, invalid("series.terms.rating: must be elo, weng-lin or trueskill")
	}
	type key struct{ ladder, name string }
	current, entrants := map[key]ratings.Rating{}, r.names()[:len(r.Series.Entrants)]
	ladderOf := func(entrant string) string {
		if r.gauntlet() {
			return entrant
		}
		return ""
	}
	for _, t := range r.Trials {
		names, teams := contenders(t)
		first := slices.IndexFunc(names, func(name string) bool { return slices.Contains(entrants, name) })
		if t.Disposition != series.Final || first < 0 || !ratings.Fits(system, teams) {
			continue
		}
		ladder := ladderOf(names[first])
		for i, name := range names {
			if teams[i].Members[0], known = current[key{ladder, name}]; !known {
				teams[i].Members[0] = system.Initial()
			}
		}
		for i, after := range system.Rate(teams, 1) {
			current[key{ladder, names[i]}] = after[0]
		}
	}
	rated := map[string]*Rating{}
	for _, name := range entrants {
		if last, played := current[key{ladderOf(name), name}]; played {
			rated[name] = &Rating{Value: round(system.Shown(last))}
			if last.Sigma > 0 {
				rated[name].Mu, rated[name].Sigma = new(round(last.Mu)), new(round(last.Sigma))
			}
		}
	}
	return rated, nil
}

// contenders has each name of a trial once, with its best rank.
func contenders(t series.Trial) (names []string, teams []ratings.Team) {
	for _, side := range t.Sides {
		if i := slices.Index(names, side.Entrant); i >= 0 {
			teams[i].Rank = min(teams[i].Rank, side.Rank)
		} else {
			names, teams = append(names, side.Entrant), append(teams, ratings.Team{Members: make([]ratings.Rating, 1), Rank: side.Rank})
		}
	}
	return names, teams
}
