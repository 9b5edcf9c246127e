package results_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/examples/tag"
	"github.com/seatline/seatline/internal/bench/results"
	"github.com/seatline/seatline/internal/bench/series"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/manifest"
)

type scope = series.GuardrailScope

func rail(aggregation, metric string, within scope, comparator string, threshold float64) series.Guardrail {
	return series.Guardrail{Metric: metric, Scope: within, Aggregation: aggregation, Comparator: comparator, Threshold: &threshold}
}

func TestGuardrailsMeasureTheirScope(t *testing.T) {
	r := newRig("a", "b", "c")
	for seed := range 9 {
		r.play(int64(seed), "a", "b", "win", seed)
	}
	r.play(9, "a", "c", "loss", -4).Sides[0].Policies = &series.PolicyTotals{Errors: 2}
	r.play(10, "c", "a", "draw", 0)
	r.play(11, "a", "b", series.Truncated, 100)
	a, red := scope{Entrant: "a"}, scope{Team: "red"}
	for _, c := range []struct {
		rail    series.Guardrail
		value   float64
		samples int
		status  string
	}{
		{rail("mean", "win", a, ">=", 0.8), 0.818182, 11, results.Passed},
		{rail("mean", "score", scope{Entrant: "a", Opponent: "c"}, ">", 0.25), 0.25, 2, results.Failed},
		{rail("median", "report.margin", scope{Opponent: "b", Scenario: "short"}, "==", 4.5), 4.5, 10, results.Passed},
		{rail("min", "report.margin", red, ">=", 0), -4, 12, results.Failed},
		{rail("max", "report.margin", red, "<=", 100), 100, 12, results.Passed},
		{rail("sum", "ticks", scope{}, "<", 1200), 1200, 12, results.Failed},
		{rail("sum", "truncated", scope{}, "==", 0), 1, 12, results.Failed},
		{rail("sum", "policy.errors", scope{}, "==", 0), 2, 1, results.Failed},
		{rail("binomial", "win", red, ">=", 0.05), 0.0214844, 10, results.Failed}, // 22 in 1024
		{rail("binomial", "report.base.held", scope{}, ">=", 0.05), 1, 24, results.Passed},
	} {
		r.Frozen.Guardrails = []series.Guardrail{c.rail}
		got := r.compute(t)
		assert.Equal(t, results.Verdict{Guardrail: c.rail, Status: c.status, Value: &c.value, Samples: c.samples}, got.Guardrails[0])
		assert.Equal(t, c.status == results.Passed, got.Passed)
	}
}

func TestAFairShareIsOneInAsManyAsThereAreSides(t *testing.T) {
	r := newRig("a", "b", "c", "d")
	for seed := range int64(10) {
		trial := r.play(seed, "a", "b", []string{"win", "loss"}[seed%2], 0)
		trial.Sides = append(trial.Sides, series.Side{Entrant: "c", Outcome: "loss", Rank: 3}, series.Side{Entrant: "d", Outcome: "loss", Rank: 4})
	}
	r.Frozen.Guardrails = []series.Guardrail{rail("binomial", "win", scope{Entrant: "a"}, ">", 0.05)}
	assert.InDelta(t, 0.0563135+0.0781269, *r.compute(t).Guardrails[0].Value, 1e-6, "none, or five and more, of ten at a quarter")
}

func TestWhatWasNotMeasuredFailsTheRun(t *testing.T) {
	r := newRig("a", "b")
	r.play(1, "a", "b", series.Truncated, 0)
	r.Authorings = []series.Authoring{{Entrant: "a", Run: 1, Usage: series.Usage{CostUSD: new(0.5)}}, {Entrant: "a", Run: 2}}
	require.True(t, r.compute(t).Passed)
	for _, metric := range []string{"win", "policy.errors", "report.absent", "usage.costUsd"} {
		r.Frozen.Guardrails = []series.Guardrail{rail("sum", metric, scope{}, "<=", 5)}
		got := r.compute(t)
		assert.Equal(t, results.Unmeasured, got.Guardrails[0].Status, metric)
		assert.False(t, got.Passed)
	}
	r.Frozen.Guardrails, r.State = nil, series.Aborted
	assert.False(t, r.compute(t).Passed)
}

func TestCheckGuardrailsGivesEveryProblemWithItsPath(t *testing.T) {
	m, err := manifest.Parse(tag.Manifest)
	require.NoError(t, err)
	spec := series.Spec{Entrants: []series.Entrant{{Name: "a"}}, References: []series.Entrant{{Name: "b"}}, Scenarios: []series.Scenario{{Name: "short"}}}
	spec.Guardrails = []series.Guardrail{
		rail("mean", "report.gems", scope{Entrant: "a", Opponent: "b", Scenario: "short", Team: "red"}, ">", 1),
		rail("binomial", "win", scope{Team: "red"}, ">", 0.01),
	}
	require.NoError(t, results.CheckGuardrails(spec, m))

	spec.Guardrails = []series.Guardrail{
		rail("mean", "report.coins", scope{Entrant: "z", Team: "green"}, "=>", 1),
		{Metric: "wins", Aggregation: "average", Comparator: "<"},
		rail("binomial", "report.gems", scope{Scenario: "long"}, ">", 0.1),
		rail("binomial", "win", scope{}, ">", 0.1),
		rail("sum", "usage.costUsd", scope{}, "<", 1),
	}
	err = results.CheckGuardrails(spec, m)
	require.True(t, fault.Is(err, fault.Invalid))
	var paths []string
	for line := range strings.Lines(err.Error()) {
		path, _, _ := strings.Cut(strings.TrimPrefix(line, "guardrails"), ":")
		paths = append(paths, path)
	}
	assert.Equal(t, strings.Fields(`[0].metric [0].scope.entrant [0].scope.team [0].comparator [1].metric [1].aggregation [1].threshold
		[2].scope.scenario [2].aggregation [3].scope [4].metric`), paths)
	assert.Contains(t, err.Error(), "report.dashes, report.gems")
}

func TestAMissingReportLeavesItsNumbersPartial(t *testing.T) {
	r := newRig("a", "b")
	r.play(1, "a", "b", "win", 9)
	forfeited := &r.play(2, "a", "b", "loss", 0).Sides[0]
	forfeited.Forfeit, forfeited.Reports = series.BadPolicy, nil
	for within, want := range map[scope]string{{}: results.Unmeasured, {Entrant: "a"}: results.Unmeasured, {Entrant: "b"}: results.Passed, {Team: "blue"}: results.Passed} {
		r.Frozen.Guardrails = []series.Guardrail{rail("min", "report.margin", within, ">=", -9)}
		assert.Equal(t, want, r.compute(t).Guardrails[0].Status, within)
	}
	files := r.files(t)
	assert.Contains(t, files["report.md"], "partial: 1 report missing")
	for _, row := range readCSV(t, files["numbers.csv"]) {
		assert.Equal(t, map[string]string{"a": "1", "b": "0"}[row["entrant"]], row["missing"])
	}
}
