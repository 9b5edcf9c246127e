package results

import (
	"cmp"
	"slices"

	"github.com/seatline/seatline/internal/bench/series"
)

// Standing is one entrant over the whole series. Its score has the bootstrap's interval.
type Standing struct {
	// Place is by score, and shared by equals. A reference has none, nor has an entrant with no final trial.
	Place     int    `json:"place,omitzero"`
	Entrant   string `json:"entrant"`
	Reference bool   `json:"reference,omitzero"`
	Record
	// Failed and Unplayed are its trials that count for nobody.
	Failed   int     `json:"failed"`
	Unplayed int     `json:"unplayed"`
	Rating   *Rating `json:"rating,omitzero"`
}

func (r *Results) stand() error {
	rated, err := r.rate()
	if err != nil {
		return err
	}
	records, missed := tally[string]{}, map[[2]string]int{}
	for t, side := range r.played {
		records.of(side.Entrant).add(t, side)
	}
	for _, t := range r.Trials {
		for _, side := range t.Sides {
			missed[[2]string{side.Entrant, t.Disposition}]++
		}
	}
	names := r.names()
	for i, scores := range r.bootstrap(names) {
		name := names[i]
		s := Standing{
			Entrant: name, Reference: i >= len(r.Series.Entrants), Record: records.of(name).rated(), Rating: rated[name],
			Failed: missed[[2]string{name, series.Failed}], Unplayed: missed[[2]string{name, series.Unplayed}],
		}
		if len(scores) > 0 {
			s.Score.Low, s.Score.High = new(round(quantile(scores, 0.025))), new(round(quantile(scores, 0.975)))
		}
		r.Standings = append(r.Standings, s)
	}
	entrants := r.Standings[:len(r.Series.Entrants)]
	slices.SortStableFunc(entrants, func(a, b Standing) int { return cmp.Compare(b.merit(), a.merit()) })
	for i, s := range entrants {
		if s.Score != nil {
			entrants[i].Place = 1 + slices.IndexFunc(entrants, func(first Standing) bool { return first.merit() == s.merit() })
		}
	}
	return nil
}

func (s Standing) merit() float64 {
	if s.Score == nil {
		return -1
	}
	return s.Score.Value
}
