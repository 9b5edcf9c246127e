package tag

import (
	"bytes"
	"regexp"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/examples/table/tabletest"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/policyrunner"
	"github.com/seatline/seatline/internal/surface"
)

const scriptHead = "// Made from maze.js and tactics.js: a policy as one plain script.\n"

const scriptThink = `
function think(obs) {
  // With no map there is nothing to plan on, but the game still finds the way to a gem.
  if (!width) return [obs.you.it ? { kind: "chase" } : { kind: "move", x: obs.gems[0].x, y: obs.gems[0].y }];
  return orders(obs, obs.you.it ? hunt(obs) : run(obs));
}
`

// A script cannot import, so it gets the modules' text. A bundler would drop the comments, which agents learn from.
func TestGeneratedScript(t *testing.T) {
	modules := scriptHead + "\n" + string(tabletest.Read(t, "skill/maze.js")) + "\n" + string(tabletest.Read(t, "skill/tactics.js"))
	tabletest.AssertFile(t, "skill/policy.js", []byte(regexp.MustCompile(`(?m)^(import .*\n|export )`).ReplaceAllString(modules, "")+scriptThink))
}

// The skill is edited as files in skill/, and copied into the manifest's JSON strings.
func TestGeneratedManifestAndTypes(t *testing.T) {
	tabletest.CheckManifest(t, Manifest, GameID, Version)
}

// The samples for `seatline policy try` are red's side of a real match, once every two seconds.
func TestGeneratedSamples(t *testing.T) {
	var observations []byte
	w := play(t, 1, builtIn(OpponentHard), builtIn(OpponentMedium), func(w *world) {
		if w.tick%40 == 0 && w.tick <= 480 {
			observations = append(append(observations, encode(t, w.Observe(red, -1, nil))...), '\n')
		}
	})
	tabletest.AssertFile(t, "observations.jsonl", observations)
	tabletest.AssertFile(t, "match-data.json", append(encode(t, w.MatchData(red)), '\n'))
}

func TestManifestCanGoLiveAsItIs(t *testing.T) {
	m := checked(t)
	assert.Empty(t, m.FreeText())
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
	for _, matchData := range [][]byte{tabletest.Read(t, "match-data.json"), nil} {
		runner := sandbox.Run(checked(t), policyrunner.Program{Runtime: "js", Code: tabletest.Read(t, "skill/policy.js")}, 0, matchData)
		t.Cleanup(runner.Close)
		var intents [][]byte
		for observation := range bytes.Lines(tabletest.Read(t, "observations.jsonl")) {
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
