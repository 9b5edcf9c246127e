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

// player is who holds a rating. A reference on several sides of a trial is as many twins.
type player struct {
	ladder, name string
	twin         int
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
	current, entrants := map[player]ratings.Rating{}, r.names()[:len(r.Series.Entrants)]
	ladderOf := func(entrant string) string {
		if r.gauntlet() {
			return entrant
		}
		return ""
	}
	for _, t := range r.Trials {
		first := slices.IndexFunc(t.Sides, func(s series.Side) bool { return slices.Contains(entrants, s.Entrant) })
		if t.Disposition != series.Final || first < 0 {
			continue
		}
		players, teams := make([]player, len(t.Sides)), make([]ratings.Team, len(t.Sides))
		for i, side := range t.Sides {
			who := player{ladder: ladderOf(t.Sides[first].Entrant), name: side.Entrant}
			for slices.Contains(players[:i], who) {
				who.twin++
			}
			before, known := current[who]
			if !known {
				before = system.Initial()
			}
			players[i], teams[i] = who, ratings.Team{Members: []ratings.Rating{before}, Rank: side.Rank}
		}
		if ratings.Fits(system, teams) {
			for i, after := range system.Rate(teams, 1) {
				current[players[i]] = after[0]
			}
		}
	}
	rated := map[string]*Rating{}
	for _, name := range entrants {
		if last, played := current[player{ladder: ladderOf(name), name: name}]; played {
			rated[name] = &Rating{Value: round(system.Shown(last))}
			if last.Sigma > 0 {
				rated[name].Mu, rated[name].Sigma = new(round(last.Mu)), new(round(last.Sigma))
			}
		}
	}
	return rated, nil
}
