package colony_test

import (
	"maps"
	"os"
	"slices"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/surface"
)

func TestTheTypesAreCurrentAndNoFieldIsFreeText(t *testing.T) {
	m := folder(t).Manifest
	committed, err := os.ReadFile("types.ts")
	require.NoError(t, err)
	assert.Equal(t, surface.TypeScript(m), string(committed), "run go generate")
	assert.Empty(t, m.Warnings())
}

func TestTheSeedDecidesTheMatch(t *testing.T) {
	t.Parallel()
	of := func(seed int64) match { return match{Seed: seed, Players: all("hard"), Trace: true} }
	got := play(t, of(7), of(7), of(8), of(7+1<<32))
	assert.Equal(t, got[0], got[1])
	assert.NotEqual(t, got[0].Events, got[2].Events)
	assert.NotEqual(t, got[0].Events, got[3].Events)
}

func TestOptionsAndMandatesChangeTheMatch(t *testing.T) {
	t.Parallel()
	starters, halve := all(object{}), players{[]object{{"kind": "ration", "level": "half"}}, idle, []object{{"kind": "muster", "guards": 3}}}
	strict := mandate{Limits: object{"maxGuards": 2, "noHalfRations": true}}
	got := play(t,
		match{Players: starters},
		match{Players: starters, Options: object{"days": 50}},
		match{Players: starters, Options: object{"hardship": 2}},
		match{Players: starters, Mandate: mandate{Directive: object{"focus": "growth"}}},
		match{Players: starters, Mandate: strict},
		match{Players: halve, Options: object{"days": 10}},
		match{Players: halve, Options: object{"days": 10}, Mandate: strict})
	plain := got[0].report(t)
	assert.Equal(t, "beacon_lit", plain.Ending)
	assert.Equal(t, "ship_passed", got[1].report(t).Ending)
	assert.Less(t, got[2].report(t).Score, plain.Score)
	assert.Greater(t, got[3].report(t).PeakPeople, plain.PeakPeople)
	assert.Empty(t, got[4].Refusals, "the starters keep to house rules")
	assert.Less(t, got[4].report(t).Raids["repelled"], plain.Raids["repelled"])
	assert.Empty(t, got[5].Refusals)
	assert.Equal(t, map[string]int{"house_rule": 20}, got[6].Refusals)
}

// intentOf draws any intent of a role that its schema allows, with a leaning to the bounds.
func intentOf(m *manifest.Manifest, role string) *rapid.Generator[object] {
	kinds := slices.DeleteFunc(slices.Clone(m.Intents), func(i manifest.Intent) bool { return !slices.Contains(i.Roles, role) })
	return rapid.Custom(func(t *rapid.T) object {
		kind := rapid.SampledFrom(kinds).Draw(t, "kind")
		intent := object{"kind": kind.Kind}
		for _, param := range kind.Params {
			switch node := param.Node; node.Type {
			case manifest.Enum:
				intent[param.Name] = rapid.SampledFrom(node.Values).Draw(t, param.Name)
			case manifest.Int:
				intent[param.Name] = rapid.IntRange(int(node.Min), int(node.Max)).Draw(t, param.Name)
			default:
				intent[param.Name] = rapid.Bool().Draw(t, param.Name)
			}
		}
		return intent
	})
}

func TestNoPlayBreaksASchemaOrLosesAWorker(t *testing.T) {
	t.Parallel()
	m := folder(t).Manifest
	wild := rapid.Custom(func(t *rapid.T) match {
		drawn := match{Seed: rapid.Int64Range(0, 1<<53-1).Draw(t, "seed"), Trace: true, Options: object{
			"days": rapid.SampledFrom([]int{10, 240, 1000}).Draw(t, "days"), "hardship": rapid.Float64Range(0.5, 2).Draw(t, "hardship"),
		}, Mandate: mandate{Limits: object{"noHalfRations": rapid.Bool().Draw(t, "rule")}}}
		for i, role := range roles {
			if drawn.Players[i] = "hard"; rapid.Bool().Draw(t, "wild") {
				drawn.Players[i] = rapid.SliceOfN(intentOf(m, role), 1, 20).Draw(t, role)
			}
		}
		return drawn
	})
	// Drawn up front, since starting Node for each would take longer than the matches do.
	matches := []match{{Trace: true, Players: players{[]object{{"kind": "assign", "farm": 0, "wood": 0, "stone": 0, "build": 0}}, idle, idle}}}
	for i := range 150 {
		matches = append(matches, wild.Example(i))
	}
	refusals := map[string]int{}
	fits := func(node *manifest.Node, outputs ...jsontext.Value) {
		for _, output := range outputs {
			_, violation := node.Clean(nil, output)
			require.Nil(t, violation, "%s", output)
		}
	}
	for _, result := range play(t, matches...) {
		maps.Copy(refusals, result.Refusals)
		fits(m.Report, result.Report)
		fits(m.Event, result.Events...)
		fits(m.Observation, result.Observations...)
		for _, text := range result.Observations {
			var obs struct {
				People, Guards int
				Workers        struct{ Farm, Wood, Stone, Build int }
			}
			require.NoError(t, json.Unmarshal(text, &obs, json.MatchCaseInsensitiveNames(true)))
			require.Equal(t, obs.People, obs.Guards+obs.Workers.Farm+obs.Workers.Wood+obs.Workers.Stone+obs.Workers.Build)
		}
	}
	assert.ElementsMatch(t, m.Errors.Values, slices.Collect(maps.Keys(refusals)), "every code is declared, and can happen")
}
