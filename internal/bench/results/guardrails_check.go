package results

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/seatline/seatline/internal/bench/series"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/manifest"
)

// CheckGuardrails gives all that is wrong with a spec's guardrails at once, as fault.Invalid, a line each with its path.
func CheckGuardrails(spec series.Spec, m *manifest.Manifest) error {
	if len(spec.Guardrails) > maxGuardrails {
		return invalid("guardrails: there may be %d at most", maxGuardrails)
	}
	reported := map[string]manifest.Type{}
	reportMetrics(reported, "report", m.Report)
	var problems []error
	for i, g := range spec.Guardrails {
		problem := func(path, format string, args ...any) {
			problems = append(problems, invalid("guardrails[%d].%s: %s", i, path, fmt.Sprintf(format, args...)))
		}
		checkMetric(g, spec, reported, problem)
		checkScope(g.Scope, spec, m, problem)
		checkBound(g, reported, problem)
	}
	return fault.Join(problems...)
}

type complain func(path, format string, args ...any)

// reportMetrics finds the numbers that flatten would.
func reportMetrics(into map[string]manifest.Type, path string, node *manifest.Node) {
	switch node.Type {
	case manifest.Int, manifest.Num, manifest.Bool:
		into[path] = node.Type
	case manifest.Obj, manifest.Union:
		fields := slices.Clone(node.Fields)
		for _, variant := range node.Variants {
			fields = append(fields, variant.Fields...)
		}
		for _, field := range fields {
			if len(path) < maxMetricBytes {
				reportMetrics(into, path+"."+field.Name, field.Node)
			}
		}
	}
}

func checkMetric(g series.Guardrail, spec series.Spec, reported map[string]manifest.Type, problem complain) {
	switch {
	case sideMetrics[g.Metric] != nil, trialMetrics[g.Metric] != nil, reported[g.Metric] != "":
	case usageMetrics[g.Metric] != nil:
		if !slices.ContainsFunc(spec.Entrants, func(e series.Entrant) bool {
			return e.Model != nil && (g.Scope.Entrant == "" || g.Scope.Entrant == e.Name)
		}) {
			problem("metric", "only a model has usage, and there is none in this scope")
		}
	case strings.HasPrefix(g.Metric, reportPrefix):
		problem("metric", "the game's report has no such number; it has %s", list(slices.Sorted(maps.Keys(reported))))
	default:
		known := slices.Concat(slices.Collect(maps.Keys(sideMetrics)), slices.Collect(maps.Keys(trialMetrics)), slices.Collect(maps.Keys(usageMetrics)))
		problem("metric", "must be report.FIELD or one of %s", list(slices.Sorted(slices.Values(known))))
	}
}

func checkScope(scope series.GuardrailScope, spec series.Spec, m *manifest.Manifest, problem complain) {
	var entrants, scenarios []string
	for _, e := range slices.Concat(spec.Entrants, spec.References) {
		entrants = append(entrants, e.Name)
	}
	for _, s := range spec.Scenarios {
		scenarios = append(scenarios, s.Name)
	}
	among := func(path, value string, known []string) {
		if value != "" && !slices.Contains(known, value) {
			problem("scope."+path, "must be one of %s", list(known))
		}
	}
	among("entrant", scope.Entrant, entrants)
	among("opponent", scope.Opponent, entrants)
	among("scenario", scope.Scenario, scenarios)
	among("team", scope.Team, m.Teams.Values)
	if scope.Entrant != "" && scope.Entrant == scope.Opponent {
		problem("scope.opponent", "an entrant is not its own opponent")
	}
}

func checkBound(g series.Guardrail, reported map[string]manifest.Type, problem complain) {
	switch {
	case g.Aggregation != twoSided && aggregations[g.Aggregation] == nil:
		problem("aggregation", "must be one of %s, %s", list(slices.Sorted(maps.Keys(aggregations))), twoSided)
	case g.Aggregation != twoSided:
	case g.Metric != win && reported[g.Metric] != manifest.Bool:
		problem("aggregation", "binomial needs the metric win, or a report's field that is true or false")
	case g.Metric == win && g.Scope.Entrant+g.Scope.Team+g.Scope.Opponent == "":
		problem("scope", "binomial of win needs an entrant, an opponent or a team, since all sides together always win their share")
	case g.Threshold != nil && (*g.Threshold <= 0 || *g.Threshold >= 1):
		problem("threshold", "binomial gives a p-value, so this must be between 0 and 1")
	}
	if comparators[g.Comparator] == nil {
		problem("comparator", "must be one of %s", list(slices.Sorted(maps.Keys(comparators))))
	}
	if g.Threshold == nil {
		problem("threshold", "must be a number")
	}
}

func list(names []string) string {
	const most = 24
	switch {
	case len(names) == 0:
		return "none"
	case len(names) > most:
		return plain(fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most))
	}
	return plain(strings.Join(names, ", "))
}
