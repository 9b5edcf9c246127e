package results

import (
	"slices"
	"strings"

	"github.com/seatline/seatline/internal/bench/series"
)

// A guardrail's status.
const (
	Passed     = "passed"
	Failed     = "failed"
	Unmeasured = "unmeasured"
)

const twoSided = "binomial"

var aggregations = map[string]func([]float64) float64{
	"mean":   func(xs []float64) float64 { return describe(xs).Mean },
	"median": func(xs []float64) float64 { return describe(xs).Median },
	"min":    slices.Min[[]float64],
	"max":    slices.Max[[]float64],
	"sum":    sum,
}

var comparators = map[string]func(value, threshold float64) bool{
	"<":  func(a, b float64) bool { return a < b },
	"<=": func(a, b float64) bool { return a <= b },
	"==": func(a, b float64) bool { return a == b },
	">=": func(a, b float64) bool { return a >= b },
	">":  func(a, b float64) bool { return a > b },
}

// Verdict is a guardrail, judged on its value as it is written.
type Verdict struct {
	series.Guardrail
	Status  string   `json:"status"`
	Value   *float64 `json:"value,omitzero"`
	Samples int      `json:"samples"`
}

func (r *Results) verdict(g series.Guardrail) Verdict {
	v := Verdict{Guardrail: g, Status: Unmeasured}
	samples, aggregate, holds := r.samples(g.Metric, g.Scope), aggregations[g.Aggregation], comparators[g.Comparator]
	if g.Aggregation == twoSided {
		chance := 0.5
		if g.Metric == win {
			samples, chance = r.contests(g.Scope)
		}
		aggregate = func(xs []float64) float64 { return binomial(int(sum(xs)), len(xs), chance) }
		if slices.ContainsFunc(samples, func(x float64) bool { return x != 0 && x != 1 }) {
			return v
		}
	}
	if len(samples) == 0 || aggregate == nil || holds == nil || g.Threshold == nil {
		return v
	}
	v.Status, v.Value, v.Samples = Failed, new(round(aggregate(samples))), len(samples)
	if holds(*v.Value, *g.Threshold) {
		v.Status = Passed
	}
	return v
}

// contests has the wins and losses in a scope, and the chance of a win in a fair game: one in as many as there
// are sides, or a half for a side alone. A draw favours nobody, so it is left out.
func (r *Results) contests(scope series.GuardrailScope) (wins []float64, chance float64) {
	for t, side := range r.played {
		drawn := len(t.Sides) > 1 && !slices.ContainsFunc(t.Sides, func(s series.Side) bool { return s.Outcome == win })
		if t.Disposition == series.Final && side.Outcome != draw && !drawn && inScope(scope, t, side) {
			wins = append(wins, oneIf(side.Outcome == win))
			chance += 1 / float64(max(len(t.Sides), 2))
		}
	}
	return wins, chance / float64(max(len(wins), 1))
}

// subject is such as "mean of win (entrant planner, opponent hard)".
func (v Verdict) subject() string {
	text := v.Aggregation + " of " + v.Metric
	if v.Aggregation == twoSided {
		text = "binomial p of " + v.Metric
	}
	var scope []string
	for _, part := range [][2]string{{"entrant", v.Scope.Entrant}, {"opponent", v.Scope.Opponent}, {"scenario", v.Scope.Scenario}, {"team", v.Scope.Team}} {
		if part[1] != "" {
			scope = append(scope, part[0]+" "+part[1])
		}
	}
	if len(scope) > 0 {
		text += " (" + strings.Join(scope, ", ") + ")"
	}
	return text
}

func (v Verdict) bound() string { return v.Comparator + " " + number(v.Threshold) }
