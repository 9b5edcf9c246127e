package results_test

import (
	"encoding/csv"
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/bench/results"
	"github.com/seatline/seatline/internal/bench/series"
)

// rig is the facts of a series, written a trial at a time.
type rig struct{ series.Facts }

func newRig(entrants ...string) *rig {
	r := &rig{series.Facts{ID: "ser_1", State: series.Done, Frozen: series.Frozen{
		Name: "nightly", GameVersion: "1", Runs: 1, Scenarios: []series.Scenario{{Name: "short"}}, ComparisonHash: "abc",
		Terms: series.Terms{Game: series.Game{ID: "tag"}, Track: series.Bots, Rating: series.Elo},
	}}}
	for _, name := range entrants {
		r.Frozen.Entrants = append(r.Frozen.Entrants, series.Lineup{Name: name, Roles: map[string]series.Driver{"player": {Bot: "easy"}}})
	}
	return r
}

// play adds a trial of red against blue, which red's outcome or a disposition decides. Red's report has the margin.
func (r *rig) play(seed int64, red, blue, outcome string, margin int) *series.Trial {
	t := series.Trial{Number: len(r.Trials) + 1, Scenario: "short", Seed: seed, Disposition: series.Final, Ticks: 100, Sides: []series.Side{
		{Teams: []string{"red"}, Entrant: red}, {Teams: []string{"blue"}, Entrant: blue},
	}}
	outcomes, ranks := [2]string{outcome, outcome}, [2]int{}
	switch outcome {
	case "win":
		outcomes[1], ranks = "loss", [2]int{1, 2}
	case "loss":
		outcomes[1], ranks = "win", [2]int{2, 1}
	case "draw":
		ranks = [2]int{1, 1}
	default:
		t.Disposition = outcome
	}
	for i := range t.Sides {
		if side := &t.Sides[i]; outcome != series.Failed && outcome != series.Unplayed {
			side.Outcome, side.Rank = outcomes[i], ranks[i]
			report := fmt.Sprintf(`{"margin":%d,"base":{"held":%t},"log":[1]}`, margin*(1-2*i), i == 0)
			side.Reports = map[string]jsontext.Value{side.Teams[0]: jsontext.Value(report)}
		}
	}
	r.Trials = append(r.Trials, t)
	return &r.Trials[len(r.Trials)-1]
}

func (r *rig) compute(t testing.TB) *results.Results {
	t.Helper()
	computed, err := results.Compute(r.Facts)
	require.NoError(t, err)
	return computed
}

func (r *rig) files(t testing.TB) map[string]string {
	t.Helper()
	files, err := results.Files(r.Facts)
	require.NoError(t, err)
	named := map[string]string{}
	for _, file := range files {
		named[file.Name] = string(file.Data)
	}
	return named
}

// readCSV gives each row by column.
func readCSV(t *testing.T, text string) (rows []map[string]string) {
	t.Helper()
	lines, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	require.NoError(t, err)
	for _, line := range lines[1:] {
		row := map[string]string{}
		for i, cell := range line {
			row[lines[0][i]] = cell
		}
		rows = append(rows, row)
	}
	return rows
}
