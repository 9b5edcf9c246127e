package tag

import (
	"bytes"
	"flag"
	"os"
	"regexp"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/policyrunner"
	"github.com/seatline/seatline/internal/surface"
)

var update = flag.Bool("update", false, "rewrite the files that are made from others")

const stale = "run go generate ./examples/tag"

func assertFile(t *testing.T, path string, want []byte) {
	if *update {
		require.NoError(t, os.WriteFile(path, want, 0o644))
	}
	got, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.True(t, bytes.Equal(want, got), "%s is stale; %s", path, stale)
}

const scriptHead = "// Made from maze.js and tactics.js: a policy as one plain script.\n"

const scriptThink = `
function think(obs) {
  // With no map there is nothing to plan on, but the game still finds the way to a gem.
  if (!width) return [obs.you.it ? { kind: "chase" } : { kind: "move", x: obs.gems[0].x, y: obs.gems[0].y }];
  return orders(obs, obs.you.it ? hunt(obs) : run(obs));
}
`

func read(t testing.TB, path string) []byte {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return data
}

// A script cannot import, so it gets the modules' text. A bundler would drop the comments, which agents learn from.
func TestGeneratedScript(t *testing.T) {
	modules := scriptHead + "\n" + string(read(t, "skill/maze.js")) + "\n" + string(read(t, "skill/tactics.js"))
	assertFile(t, "skill/policy.js", []byte(regexp.MustCompile(`(?m)^(import .*\n|export )`).ReplaceAllString(modules, "")+scriptThink))
}

// The skill is edited as files in skill/, and copied into the manifest's JSON strings.
func TestGeneratedManifestHoldsTheSkill(t *testing.T) {
	var want []byte
	for line := range bytes.Lines(Manifest) {
		for _, file := range checked(t).Skills[0].Files {
			key := []byte(`"` + file.Path + `": `)
			if indent, rest, found := bytes.Cut(line, key); found {
				quoted, err := jsontext.AppendQuote(nil, read(t, "skill/"+file.Path))
				require.NoError(t, err)
				line = bytes.Join([][]byte{indent, key, quoted, rest[bytes.LastIndexByte(rest, '"')+1:]}, nil)
			}
		}
		want = append(want, line...)
	}
	assertFile(t, "manifest.json", want)
}

// The samples for `seatline policy try` are red's side of a real match, once every two seconds.
func TestGeneratedSamples(t *testing.T) {
	var observations []byte
	w := play(t, 1, builtIn(OpponentHard), builtIn(OpponentMedium), func(w *world) {
		if w.tick%40 == 0 && w.tick <= 480 {
			observations = append(append(observations, encode(t, w.Observe(red, -1, nil))...), '\n')
		}
	})
	assertFile(t, "observations.jsonl", observations)
	assertFile(t, "match-data.json", append(encode(t, w.MatchData(red)), '\n'))
}

func TestTypesAreCurrent(t *testing.T) {
	want, err := surface.GoTypes(checked(t), "tag")
	require.NoError(t, err)
	got, err := os.ReadFile("types.go")
	require.NoError(t, err)
	assert.Equal(t, string(want), string(got), stale)
}

func TestManifestCanGoLiveAsItIs(t *testing.T) {
	m := checked(t)
	assert.Empty(t, m.FreeText())
	assert.Empty(t, m.Warnings())
	assert.Equal(t, GameID, m.ID)
	assert.Equal(t, Version, m.Version)
	assert.Equal(t, tickRate, m.TickRate)
	policy := m.Control.Policy
	assert.GreaterOrEqual(t, m.Control.Intents.PerSecond, policy.Hz*float64(policy.MaxIntentsPerCall)+10, "the agent needs room beside its policy")
}

// Every model turn pays for the list.
func TestTheToolListIsSmall(t *testing.T) {
	var list []map[string]any
	for _, tool := range surface.New(checked(t)).Tools {
		list = append(list, map[string]any{"name": tool.Name, "description": tool.Description, "inputSchema": jsontext.Value(tool.InputSchema)})
	}
	assert.Less(t, len(encode(t, list)), 11_500)
}

func TestEveryOutputFitsItsSchema(t *testing.T) {
	m := checked(t)
	fits := func(schema *manifest.Node, value any) {
		text, err := json.Marshal(value)
		require.NoError(t, err)
		_, violation := schema.Clean(nil, text)
		require.Nil(t, violation, "%s", text)
	}
	kinds := map[EventKind]bool{}
	for seed := range int64(5) {
		w := play(t, seed, builtIn(OpponentHard), builtIn(OpponentEasy), func(w *world) {
			fits(m.Observation, w.Observe(red, -1, nil))
			fits(m.Observation, w.Observe(blue, -1, nil))
			for _, event := range append(w.Events(red, int64(w.tick-1)), w.Events(blue, int64(w.tick-1))...) {
				fits(m.Event, event)
				kinds[event.(Event).Kind] = true
			}
		})
		fits(m.MatchData, w.MatchData(red))
		fits(m.Report, w.Report("red"))
	}
	assert.Len(t, kinds, len(m.Event.Field("kind").Node.Values), "every kind of event happens")
}

func TestThePolicyPlaysTheSamplesWithOrWithoutTheMap(t *testing.T) {
	sandbox, err := engine()
	require.NoError(t, err)
	for _, matchData := range [][]byte{read(t, "match-data.json"), nil} {
		runner := sandbox.Run(checked(t), policyrunner.Program{Runtime: "js", Code: read(t, "skill/policy.js")}, 0, matchData)
		t.Cleanup(runner.Close)
		var intents [][]byte
		for observation := range bytes.Lines(read(t, "observations.jsonl")) {
			result, err := runner.Think(observation, nil)
			require.NoError(t, err)
			intents = append(intents, result.Intents...)
		}
		require.NotEmpty(t, intents)
		for _, intent := range intents {
			_, _, violation := checked(t).CleanIntent(nil, intent)
			assert.Nil(t, violation, "%s", intent)
		}
	}
}
