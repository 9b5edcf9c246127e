package series_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/seatline/seatline/internal/bench/series"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/policyrunner"
)

func tally(t require.TestingT) *manifest.Manifest {
	text, err := os.ReadFile("../../service/servicetest/tally.json")
	require.NoError(t, err)
	m, err := manifest.Parse([]byte(strings.Replace(string(text), `["red", "blue"]`, `["red", "blue", "green", "gold"]`, 1)))
	require.NoError(t, err)
	return m
}

const gauntlet = `{"name": "trial", "game": "tally", "track": "gauntlet",
"entrants": [{"name": "a", "model": {"name": "model-1"}}],
"references": [{"name": "ref", "bot": "busy"}],
"budget": {"seconds": 60},
"scenarios": [{"name": "plain", "sides": [["red"], ["blue"]], "seeds": [1, 2], "maxTicks": 30, "options": {"target": 5}}]}`

func freeze(m *manifest.Manifest, text string, programs series.Programs) (series.Frozen, error) {
	spec, err := series.Parse([]byte(text))
	if err == nil {
		err = series.Check(&spec, m)
	}
	if err != nil {
		return series.Frozen{}, err
	}
	return series.Freeze(spec, m, series.Game{ID: m.ID}, programs)
}

func edited(oldNew ...string) string { return strings.NewReplacer(oldNew...).Replace(gauntlet) }

func TestTheHashCoversWhatCanChangeAResultAndNothingElse(t *testing.T) {
	m := tally(t)
	hash := func(text string, programs series.Programs) string {
		f, err := freeze(m, text, programs)
		require.NoError(t, err, text)
		return f.ComparisonHash
	}
	base := hash(gauntlet, nil)
	for _, same := range []string{
		"\ufeff" + edited("\n", "\r\n", "30", "30.0", ": 5}", ": 5e0}"),
		edited(`"trial"`, `"other"`, `"a"`, `"b"`, `"ref"`, `"foe"`, `"plain"`, `"flat"`),
		edited("model-1", "model-2"),
		edited(`"seeds": [1, 2]`, `"seedRange": {"from": 1, "count": 2}`),
		edited(`"budget"`, `"permutations": "rotations", "rating": "elo", "runs": 3, "replays": false, "guardrails": [], "budget"`),
	} {
		assert.Equal(t, base, hash(same, nil), same)
	}
	seen := map[string]bool{base: true, hash(gauntlet, series.Programs{"ref": {"lead": policyrunner.Program{Code: []byte("x")}}}): true}
	for _, other := range [][]string{
		{"[1, 2]", "[1, 3]"}, {"30", "31"}, {": 5}", ": 6}"}, {`"blue"`, `"gold"`}, {"busy", "idle"}, {"60", "61"},
		{`"budget"`, `"permutations": "none", "budget"`}, {`"budget"`, `"rating": "trueskill", "budget"`},
		{`"budget"`, `"practiceSeeds": {"from": 9, "count": 1}, "budget"`},
	} {
		seen[hash(edited(other...), nil)] = true
	}
	assert.Len(t, seen, 11)

	// Entrants that play each other are each other's terms.
	field := edited("gauntlet", "policy", "}}],\n\"references\": [", "}}, ")
	assert.NotEqual(t, hash(field, nil), hash(strings.Replace(field, "model-1", "model-2", 1), nil))
}

func TestEachMistakeIsNamed(t *testing.T) {
	m := tally(t)
	for want, text := range map[string]string{
		"not JSON in UTF-8: line 4":                    edited(`60}`, `60,}`),
		"line 1: duplicate":                            edited(`"game"`, `"name"`),
		"the spec must be an object":                   "[]",
		"scenarios[0].maxTick is not a member":         edited("maxTicks", "maxTick"),
		"scenarios[0].seeds[1] must be a whole number": edited("2]", "2.5]"),
		"scenarios[0].seeds[0] must be a whole number": edited("[1,", "[null,"),
		"scenarios[0].seeds has 1 twice":               edited("2]", "1]"),
		"scenarios[0].seeds must each be 0 to":         edited("2]", "9007199254740993]"),
		"among the practiceSeeds":                      edited("2]", "1000000005]"),
		"on which every deploy is probed":              edited("2]", "0]"),
		"scenarios[0].options":                         edited(": 5}", ": -5}"),
		"scenarios[0].sides has the team red twice":    edited(`"blue"`, `"red"`),
		"is persistent":                                edited(`"maxTicks"`, `"persistent": true, "maxTicks"`),
		"realtime needs a model that plays live":       edited(`"maxTicks"`, `"realtime": true, "maxTicks"`),
		"references[0].bot must be one of: idle, busy": edited("busy", "hard"),
		"references[0].name is taken":                  edited(`"ref"`, `"a"`),
		"references[0] can have no model":              edited(`"bot": "busy"`, `"model": {"name": "x"}`),
		"entrants[0].name must be":                     edited(`"a"`, `"=cmd()"`),
		"entrants[0].model needs the track":            edited("gauntlet", "bots"),
		"budget is needed":                             edited(`"budget": {"seconds": 60},`, ""),
		"a gauntlet needs references":                  edited(`{"name": "ref", "bot": "busy"}`, ""),
		"runs above 1 need a model that authors":       edited(`"model-1"`, `"model-1", "plays": "live"`, `"budget"`, `"runs": 2, "budget"`),
		`"elo" is only for matches of two`:             edited(`["blue"]`, `["blue"], ["gold"]`, `"budget"`, `"rating": "elo", "budget"`),
		"and the limit is":                             strings.Repeat(" ", series.MaxSpecBytes+1),
	} {
		_, err := freeze(m, text, nil)
		assert.ErrorContains(t, err, want)
	}
	_, err := freeze(m, edited("busy", "hard", "30", "0", "gauntlet", "race"), nil)
	assert.GreaterOrEqual(t, strings.Count(err.Error(), "\n"), 2, "all at once")
}

func TestEveryEntrantHasEverySideEquallyOften(t *testing.T) {
	m := tally(t)
	rapid.Check(t, func(t *rapid.T) {
		sides := rapid.IntRange(1, 4).Draw(t, "sides")
		entrants := rapid.IntRange(sides, 6).Draw(t, "entrants")
		permutations := rapid.SampledFrom([]string{"all", "rotations"}).Draw(t, "permutations")
		spec := series.Spec{Name: "x", Track: series.Bots, Permutations: permutations, Scenarios: []series.Scenario{{Name: "s", Seeds: []int64{1}, MaxTicks: 1}}}
		for _, team := range m.Teams.Values[:sides] {
			spec.Scenarios[0].Sides = append(spec.Scenarios[0].Sides, []string{team})
		}
		for i := range entrants {
			spec.Entrants = append(spec.Entrants, series.Entrant{Name: fmt.Sprint(i), Bot: "idle"})
		}
		require.NoError(t, series.Check(&spec, m))
		f, err := series.Freeze(spec, m, series.Game{}, nil)
		require.NoError(t, err)
		trials, err := f.Schedule()
		require.NoError(t, err)

		sat, seatings := map[string]int{}, map[string]bool{}
		for _, trial := range trials {
			seated := map[string]bool{}
			for _, side := range trial.Sides {
				sat[side.Entrant+side.Teams[0]]++
				seated[side.Entrant] = true
			}
			require.Len(t, seated, sides)
			seatings[fmt.Sprint(trial.Sides)] = true
		}
		require.Len(t, seatings, len(trials))
		require.Len(t, sat, entrants*sides)
		for _, times := range sat {
			require.Equal(t, len(trials)/entrants, times)
		}
	})
}

func FuzzSpec(f *testing.F) {
	m := tally(f)
	f.Add(gauntlet)
	f.Add(edited("gauntlet", "live", `"seeds": [1, 2]`, `"seedRange": {"from": 1, "count": 2}`))
	f.Add(`{"entrants": [null, {"policies": {"lead": null}}], "scenarios": [null, {"sides": [[]], "options": null}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		frozen, err := freeze(m, text, nil)
		if err == nil {
			var trials []series.Trial
			if trials, err = frozen.Schedule(); err == nil {
				require.NotEmpty(t, trials)
				return
			}
		}
		require.True(t, fault.Is(err, fault.Invalid), "%v", err)
	})
}
