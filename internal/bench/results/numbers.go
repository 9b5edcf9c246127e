package results

import (
	"maps"
	"math"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/seatline/seatline/internal/bench/series"
)

const (
	reportPrefix = "report."
	// maxNumbers bounds the numbers that get rows and columns. A guardrail can name any.
	maxNumbers = 64
	// Sums of squares of anything larger could overflow.
	maxMagnitude = 1e100
)

// Number is one number of the game's reports, over all of an entrant's teams in final and truncated trials.
type Number struct {
	Entrant string `json:"entrant"`
	Metric  string `json:"metric"`
	Distribution
	// Missing counts its teams that have no report, as after a forfeit. With any, the rest are no fair sample.
	Missing int `json:"missing,omitzero"`
}

func (n Number) meanAndSD() string { return n.Distribution.meanAndSD() + lacking(n.Missing) }

func lacking(missing int) string {
	if missing == 0 {
		return ""
	}
	return " (partial: " + count(missing, "report") + " missing)"
}

// missingReports counts the teams in a scope that played and have no report.
func (r *Results) missingReports(scope series.GuardrailScope) (missing int) {
	for t, side := range r.played {
		for _, team := range side.Teams {
			if side.Reports[team] == nil && inScope(scope, t, side) && (scope.Team == "" || scope.Team == team) {
				missing++
			}
		}
	}
	return missing
}

// report is one team's numbers in one trial, by metric. True is 1.
type report struct {
	trial   *series.Trial
	side    *series.Side
	team    string
	numbers map[string]float64
}

func (r *Results) readReports() error {
	for t, side := range r.played {
		for _, team := range slices.Sorted(maps.Keys(side.Reports)) {
			var value any
			if err := json.Unmarshal(side.Reports[team], &value); err != nil {
				return invalid("trial %d has a report that cannot be read", t.Number)
			}
			numbers := map[string]float64{}
			flatten(numbers, "report", value)
			r.reports = append(r.reports, report{t, side, team, numbers})
		}
	}
	return nil
}

// flatten leaves out lists: an item's place in one seldom means the same in two matches.
func flatten(into map[string]float64, path string, value any) {
	switch value := value.(type) {
	case float64:
		if math.Abs(value) <= maxMagnitude {
			into[path] = value
		}
	case bool:
		into[path] = oneIf(value)
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			if len(path) < maxMetricBytes {
				flatten(into, path+"."+name, value[name])
			}
		}
	}
}

func oneIf(yes bool) float64 {
	if yes {
		return 1
	}
	return 0
}

// reported names the reports' numbers, in the order of the alphabet.
func (r *Results) reported() []string {
	seen := map[string]float64{}
	for _, report := range r.reports {
		maps.Copy(seen, report.numbers)
	}
	return slices.Sorted(maps.Keys(seen))[:min(len(seen), maxNumbers)]
}

func (r *Results) summariseReports() {
	missing := map[string]int{}
	for _, s := range r.Standings {
		missing[s.Entrant] = r.missingReports(series.GuardrailScope{Entrant: s.Entrant})
	}
	for _, metric := range r.reported() {
		all, byRun := map[string][]float64{}, map[runKey][]float64{}
		for _, report := range r.reports {
			if x, ok := report.numbers[metric]; ok {
				run := runKey{report.side.Entrant, report.side.Run}
				all[run.entrant], byRun[run] = append(all[run.entrant], x), append(byRun[run], x)
			}
		}
		for _, s := range r.Standings {
			if samples := all[s.Entrant]; len(samples) > 0 {
				r.Numbers = append(r.Numbers, Number{s.Entrant, metric, describe(samples), missing[s.Entrant]})
			}
			var means []float64
			for run := 1; run <= r.Series.Runs && r.campaign(); run++ {
				if samples := byRun[runKey{s.Entrant, run}]; len(samples) > 0 {
					means = append(means, sum(samples)/float64(len(samples)))
				}
			}
			if len(means) > 0 {
				r.Spreads = append(r.Spreads, Spread{s.Entrant, metric, describe(means), missing[s.Entrant]})
			}
		}
	}
}
