package results

import "github.com/seatline/seatline/internal/bench/series"

// Pairing is how an entrant placed against one opponent: ahead of it is a win, whoever won the match.
type Pairing struct {
	Entrant  string `json:"entrant"`
	Opponent string `json:"opponent"`
	Record
}

// ScenarioRecord is an entrant's record in one scenario.
type ScenarioRecord struct {
	Entrant  string `json:"entrant"`
	Scenario string `json:"scenario"`
	Record
}

// RunRecord is the record of the policies of one authoring run of a campaign.
type RunRecord struct {
	Entrant string `json:"entrant"`
	Run     int    `json:"run"`
	Record
}

// Spread is how a model's score, or the mean of one of its report's numbers, differs between its runs.
type Spread struct {
	Entrant string `json:"entrant"`
	Metric  string `json:"metric"`
	Distribution
	// Missing is as in Number, for a number of the reports.
	Missing int `json:"missing,omitzero"`
}

type runKey struct {
	entrant string
	run     int
}

func (r *Results) pair() {
	pairs := tally[[2]string]{}
	for t, side := range r.played {
		for _, other := range t.Sides {
			if other.Entrant != side.Entrant {
				pairs.of([2]string{side.Entrant, other.Entrant}).count(t, placing(side.Rank, other.Rank))
			}
		}
	}
	for _, a := range r.Standings {
		for _, b := range r.Standings {
			if record := pairs[[2]string{a.Entrant, b.Entrant}]; record != nil {
				r.HeadToHead = append(r.HeadToHead, Pairing{a.Entrant, b.Entrant, record.rated()})
			}
		}
	}
}

func placing(own, other int) string {
	switch {
	case own < other:
		return win
	case own > other:
		return loss
	}
	return draw
}

// breakDown gives each entrant's record by scenario, and in a campaign by run.
func (r *Results) breakDown() {
	scenarios, runs := tally[[2]string]{}, tally[runKey]{}
	for t, side := range r.played {
		scenarios.of([2]string{side.Entrant, t.Scenario}).add(t, side)
		runs.of(runKey{side.Entrant, side.Run}).add(t, side)
	}
	for _, s := range r.Standings {
		for _, scenario := range r.Series.Scenarios {
			if record := scenarios[[2]string{s.Entrant, scenario.Name}]; record != nil {
				r.Scenarios = append(r.Scenarios, ScenarioRecord{s.Entrant, scenario.Name, record.rated()})
			}
		}
		var scores []float64
		for run := 1; run <= r.Series.Runs && r.campaign(); run++ {
			if record := runs[runKey{s.Entrant, run}]; record != nil {
				rated := record.rated()
				r.Runs = append(r.Runs, RunRecord{s.Entrant, run, rated})
				if rated.Score != nil {
					scores = append(scores, rated.Score.Value)
				}
			}
		}
		if len(scores) > 0 {
			r.Spreads = append(r.Spreads, Spread{s.Entrant, "score", describe(scores), 0})
		}
	}
}

func (s *Summary) campaign() bool { return s.Series.Runs > 1 }
func (s *Summary) solo() bool     { return s.Series.Terms.Rating == "" }
func (s *Summary) gauntlet() bool { return s.Series.Terms.Track == series.Gauntlet }
