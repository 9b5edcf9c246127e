package results

import (
	"math"

	"github.com/seatline/seatline/internal/bench/series"
)

// Spending sums what a model's runner reported for its tasks. A figure is absent unless every task gave it.
type Spending struct {
	Entrant      string   `json:"entrant"`
	Tasks        int      `json:"tasks"`
	InputTokens  *float64 `json:"inputTokens,omitzero"`
	OutputTokens *float64 `json:"outputTokens,omitzero"`
	CostUSD      *float64 `json:"costUsd,omitzero"`
	ModelCalls   *float64 `json:"modelCalls,omitzero"`
}

var usageMetrics = map[string]func(series.Usage) *float64{
	"usage.inputTokens":  func(u series.Usage) *float64 { return asFloat(u.InputTokens) },
	"usage.outputTokens": func(u series.Usage) *float64 { return asFloat(u.OutputTokens) },
	"usage.costUsd":      func(u series.Usage) *float64 { return u.CostUSD },
	"usage.modelCalls":   func(u series.Usage) *float64 { return asFloat(u.ModelCalls) },
}

func asFloat(n *int64) *float64 {
	if n == nil {
		return nil
	}
	return new(float64(*n))
}

// tasks has the usage of each authoring run and live match in a scope. An authoring run has no scenario, team or opponent.
func (r *Results) tasks(scope series.GuardrailScope) (used []series.Usage) {
	for _, a := range r.Authorings {
		if a.Ending != series.Unplayed && (scope == series.GuardrailScope{} || scope == series.GuardrailScope{Entrant: a.Entrant}) {
			used = append(used, a.Usage)
		}
	}
	live := map[string]bool{}
	for _, lineup := range r.Series.Entrants {
		model, _ := lineup.Model()
		live[lineup.Name] = model.Plays == series.Live
	}
	for t, side := range r.played {
		switch {
		case !inScope(scope, t, side):
		case side.Usage != nil:
			used = append(used, *side.Usage)
		case live[side.Entrant]:
			used = append(used, series.Usage{})
		}
	}
	return used
}

// figures has one figure of every task, or nothing if any task lacks it: a part would pass for the whole.
func figures(tasks []series.Usage, metric string) (samples []float64) {
	for _, used := range tasks {
		x := usageMetrics[metric](used)
		if x == nil || math.Abs(*x) > maxMagnitude {
			return nil
		}
		samples = append(samples, *x)
	}
	return samples
}

func (r *Results) sumUsage() {
	for _, lineup := range r.Series.Entrants {
		tasks := r.tasks(series.GuardrailScope{Entrant: lineup.Name})
		total := func(metric string) *float64 {
			if samples := figures(tasks, "usage."+metric); samples != nil {
				return new(round(sum(samples)))
			}
			return nil
		}
		if len(tasks) > 0 {
			r.Usage = append(r.Usage, Spending{lineup.Name, len(tasks), total("inputTokens"), total("outputTokens"), total("costUsd"), total("modelCalls")})
		}
	}
}
