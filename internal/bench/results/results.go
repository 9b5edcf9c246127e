package results

import (
	"fmt"
	"strconv"

	"github.com/seatline/seatline/internal/bench/series"
)

// The format of results.json.
const (
	Format  = "seatline.results"
	Version = 1
)

// Results is results.json. It has no id, time or attempt, so a series with no model gives the same one each time.
type Results struct {
	Summary
	Trials []series.Trial `json:"trials"`

	// reports has each team's numbers, in the order of the schedule.
	reports []report
}

// Summary is all but the trials: enough for a report, and small however many were played.
type Summary struct {
	Format  string        `json:"format"`
	Version int           `json:"version"`
	State   string        `json:"state"`
	Series  series.Frozen `json:"series"`
	// Problems say why the run fails. It has passed if there are none.
	Passed   bool     `json:"passed"`
	Problems []string `json:"problems,omitzero"`
	Counts   Counts   `json:"counts"`

	Standings  []Standing         `json:"standings"`
	HeadToHead []Pairing          `json:"headToHead,omitzero"`
	Scenarios  []ScenarioRecord   `json:"scenarios"`
	Runs       []RunRecord        `json:"runs,omitzero"`
	Spreads    []Spread           `json:"spreads,omitzero"`
	Numbers    []Number           `json:"numbers,omitzero"`
	Usage      []Spending         `json:"usage,omitzero"`
	Guardrails []Verdict          `json:"guardrails,omitzero"`
	Authorings []series.Authoring `json:"authorings,omitzero"`
}

// Counts are trials, by disposition.
type Counts struct {
	Trials    int `json:"trials"`
	Final     int `json:"final"`
	Truncated int `json:"truncated"`
	Failed    int `json:"failed"`
	Unplayed  int `json:"unplayed"`
}

// Compute works out everything from the facts.
func Compute(f series.Facts) (*Results, error) {
	r := &Results{Trials: f.Trials}
	r.Summary = Summary{Format: Format, Version: Version, State: f.State, Series: f.Frozen, Authorings: f.Authorings}
	if err := r.check(); err != nil {
		return nil, err
	}
	by := map[string]int{}
	for _, t := range r.Trials {
		by[t.Disposition]++
	}
	r.Counts = Counts{len(r.Trials), by[series.Final], by[series.Truncated], by[series.Failed], by[series.Unplayed]}
	if err := r.readReports(); err != nil {
		return nil, err
	}
	if err := r.stand(); err != nil {
		return nil, err
	}
	r.pair()
	r.breakDown()
	r.summariseReports()
	r.sumUsage()
	r.judge()
	return r, nil
}

// judge gives each guardrail its verdict, and the run its own.
func (r *Results) judge() {
	problem := func(format string, args ...any) { r.Problems = append(r.Problems, plain(fmt.Sprintf(format, args...))) }
	switch r.State {
	case series.Aborted:
		problem("The series was aborted, with %s unplayed.", count(r.Counts.Unplayed, "trial"))
	case series.Running:
		problem("The series has not ended.")
	}
	if r.Counts.Failed > 0 {
		problem("%s failed at every attempt.", count(r.Counts.Failed, "trial"))
	}
	for _, a := range r.Authorings {
		if a.Ending == series.Failed {
			problem("Authoring run %d of %s failed at every attempt.", a.Run, a.Entrant)
		}
	}
	for i, g := range r.Series.Guardrails {
		v := r.verdict(g)
		r.Guardrails = append(r.Guardrails, v)
		switch v.Status {
		case Failed:
			problem("Guardrail %d failed: %s is %s, and must be %s.", i+1, v.subject(), number(v.Value), v.bound())
		case Unmeasured:
			problem("Guardrail %d could not be measured: %s.", i+1, v.subject())
		}
	}
	r.Passed = len(r.Problems) == 0
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// played yields every side of every trial that has a result.
func (r *Results) played(yield func(*series.Trial, *series.Side) bool) {
	for i := range r.Trials {
		t := &r.Trials[i]
		if t.Disposition != series.Final && t.Disposition != series.Truncated {
			continue
		}
		for j := range t.Sides {
			if !yield(t, &t.Sides[j]) {
				return
			}
		}
	}
}

// names has the entrants and then the references, in the spec's order.
func (s *Summary) names() (names []string) {
	for _, group := range [][]series.Lineup{s.Series.Entrants, s.Series.References} {
		for _, lineup := range group {
			names = append(names, lineup.Name)
		}
	}
	return names
}
