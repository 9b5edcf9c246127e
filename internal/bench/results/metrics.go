package results

import (
	"slices"

	"github.com/seatline/seatline/internal/bench/series"
)

const maxMetricBytes = 256

// A sideMetric has one sample for each side that it applies to.
type sideMetric func(*series.Trial, *series.Side) (sample float64, applies bool)

var sideMetrics = map[string]sideMetric{
	win:     ofFinal(func(s *series.Side) float64 { return oneIf(s.Outcome == win) }),
	draw:    ofFinal(func(s *series.Side) float64 { return oneIf(s.Outcome == draw) }),
	loss:    ofFinal(func(s *series.Side) float64 { return oneIf(s.Outcome == loss) }),
	"score": ofFinal(func(s *series.Side) float64 { return points[s.Outcome] }),
	"rank":  ofFinal(func(s *series.Side) float64 { return float64(s.Rank) }),

	"forfeit": func(_ *series.Trial, s *series.Side) (float64, bool) { return oneIf(s.Forfeit != ""), true },

	"policy.calls":           ofPolicies(func(p *series.PolicyTotals) int64 { return p.Calls }),
	"policy.errors":          ofPolicies(func(p *series.PolicyTotals) int64 { return p.Errors }),
	"policy.timeouts":        ofPolicies(func(p *series.PolicyTotals) int64 { return p.Timeouts }),
	"policy.fuel":            ofPolicies(func(p *series.PolicyTotals) int64 { return p.Fuel }),
	"policy.intentsEmitted":  ofPolicies(func(p *series.PolicyTotals) int64 { return p.IntentsEmitted }),
	"policy.intentsRejected": ofPolicies(func(p *series.PolicyTotals) int64 { return p.IntentsRejected }),
}

// trialMetrics have one sample for each trial, however many of its sides are in scope.
var trialMetrics = map[string]func(*series.Trial) float64{
	"ticks":     func(t *series.Trial) float64 { return float64(t.Ticks) },
	"truncated": func(t *series.Trial) float64 { return oneIf(t.Disposition == series.Truncated) },
}

func ofFinal(read func(*series.Side) float64) sideMetric {
	return func(t *series.Trial, s *series.Side) (float64, bool) { return read(s), t.Disposition == series.Final }
}

func ofPolicies(read func(*series.PolicyTotals) int64) sideMetric {
	return func(_ *series.Trial, s *series.Side) (float64, bool) {
		if s.Policies == nil {
			return 0, false
		}
		return float64(read(s.Policies)), true
	}
}

func inScope(scope series.GuardrailScope, t *series.Trial, side *series.Side) bool {
	faced := scope.Opponent == ""
	for i := range t.Sides {
		faced = faced || &t.Sides[i] != side && t.Sides[i].Entrant == scope.Opponent
	}
	return faced && (scope.Entrant == "" || scope.Entrant == side.Entrant) && (scope.Scenario == "" || scope.Scenario == t.Scenario) &&
		(scope.Team == "" || slices.Contains(side.Teams, scope.Team))
}

// samples measures a metric throughout a scope, in the order of the schedule.
func (r *Results) samples(metric string, scope series.GuardrailScope) (samples []float64) {
	switch ofSide, ofTrial := sideMetrics[metric], trialMetrics[metric]; {
	case usageMetrics[metric] != nil:
		return figures(r.tasks(scope), metric)
	case ofSide != nil:
		for t, side := range r.played {
			if x, applies := ofSide(t, side); applies && inScope(scope, t, side) {
				samples = append(samples, x)
			}
		}
	case ofTrial != nil:
		var last *series.Trial
		for t, side := range r.played {
			if t != last && inScope(scope, t, side) {
				samples, last = append(samples, ofTrial(t)), t
			}
		}
	case r.missingReports(scope) == 0: // else those that forfeited on the hard seeds would pass on the easy ones
		for _, report := range r.reports {
			if x, ok := report.numbers[metric]; ok && inScope(scope, report.trial, report.side) && (scope.Team == "" || scope.Team == report.team) {
				samples = append(samples, x)
			}
		}
	}
	return samples
}
