package results_test

import (
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/bench/results"
	"github.com/seatline/seatline/internal/bench/series"
)

func TestCompareNeedsTheSameTerms(t *testing.T) {
	played := func(label, outcome string, edit func(*series.Terms)) results.Labelled {
		r := newRig("a", "b")
		r.Frozen.Name = "series " + label
		r.Frozen.Terms.Scenarios = []series.Scenario{{Seeds: []int64{1, 2, 3}, Options: jsontext.Value(`{"ticks":600}`)}}
		edit(&r.Frozen.Terms)
		r.Frozen.ComparisonHash, _ = r.Frozen.Terms.Hash()
		r.play(1, "a", "b", outcome, 3)
		return results.Labelled{Label: label, Summary: &r.compute(t).Summary}
	}
	old := played("old", "win", func(*series.Terms) {})
	sections, err := results.Compare([]results.Labelled{old, played("new", "loss", func(*series.Terms) {})})
	require.NoError(t, err)
	assert.Equal(t, []string{"a", "old", "100.0%"}, sections[1].Table.Rows[0][:3])
	assert.Equal(t, []string{"a", "new", "0.0%"}, sections[1].Table.Rows[1][:3])
	assert.Contains(t, sections[2].Table.Rows, []string{"margin of b", "-3", "-3"})

	other := played("new", "win", func(terms *series.Terms) {
		terms.Budget, terms.Scenarios[0].Seeds, terms.Scenarios[0].Options = &series.Budget{Seconds: 5}, []int64{1, 7, 8}, jsontext.Value(`{"ticks":900}`)
	})
	const want = `old and new cannot be compared, since their comparisonHash differs:
  terms.budget: nothing against {"seconds":5}
  terms.scenarios[0].options.ticks: 600 against 900
  terms.scenarios[0].seeds[1]: 2 against 7`
	_, err = results.Compare([]results.Labelled{old, other})
	assert.EqualError(t, err, want)

	other.Series.ComparisonHash = old.Series.ComparisonHash
	_, err = results.Compare([]results.Labelled{old, other})
	assert.EqualError(t, err, want, "the hash in a file is not trusted")

	old.Series.Terms = other.Series.Terms
	_, err = results.Compare([]results.Labelled{old, other})
	assert.ErrorContains(t, err, "the file was edited")
}
