package surface_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/format"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/surface"
)

func writeFiles(t *testing.T, files map[string]string) (dir string) {
	dir = t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	}
	return dir
}

func run(t *testing.T, dir string, stdin []byte, name string, args ...string) []byte {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), name, args...)
	cmd.Dir, cmd.Stdin, cmd.Stderr = dir, bytes.NewReader(stdin), &stderr
	out, err := cmd.Output()
	require.NoError(t, err, "%s%s", out, &stderr)
	return out
}

func TestGoTypesCompileAndRoundTrip(t *testing.T) {
	m := awkward(t)
	source, err := surface.GoTypes(m, "main")
	require.NoError(t, err)
	formatted, err := format.Source(source)
	require.NoError(t, err)
	assert.Equal(t, string(formatted), string(source))

	program, err := os.ReadFile("testdata/roundtrip.go.txt")
	require.NoError(t, err)
	dir := writeFiles(t, map[string]string{"go.mod": "module roundtrip\n\ngo 1.26\n", "types.go": string(source), "main.go": string(program)})
	observations, intents := examples(m, 200)
	var got struct {
		Observations, Intents, ZeroObservation, ZeroIntent, NilRows, Filled json.RawMessage
		Kinds, Errors                                                       []string
	}
	input := encode(t, map[string]any{"observations": observations, "intents": intents})
	require.NoError(t, json.Unmarshal(run(t, dir, input, "go", "run", "."), &got))

	assert.JSONEq(t, string(encode(t, observations)), string(got.Observations))
	assert.JSONEq(t, string(encode(t, intents)), string(got.Intents))
	for i, intent := range intents {
		assert.Equal(t, intent.(map[string]any)["kind"], got.Kinds[i])
	}
	assert.Contains(t, got.Errors[0], `unknown kind "fly"`)
	assert.Contains(t, got.Errors[1], "has no Value")

	passes := func(n *manifest.Node, value json.RawMessage) {
		_, violation := n.Clean(nil, value)
		assert.Nil(t, violation, "%s", value)
	}
	passes(m.Observation, got.ZeroObservation)
	passes(m.Observation, got.Filled)
	passes(m.MatchData, got.NilRows)
	assert.NotContains(t, string(got.ZeroObservation), "signals", "a game leaves the board to the service")
	assert.Contains(t, string(got.Observations), `"inbox":[{`)
	assert.Contains(t, got.Kinds, "signal")
	assert.Contains(t, string(got.Filled), `"unitId":0`, "an optional zero is not left out")
	assert.JSONEq(t, `{"kind":"move","x":0}`, string(got.ZeroIntent))
}

func TestGoTypesOfAnyNodePassVetOnGo124(t *testing.T) {
	files := map[string]string{"go.mod": "module nodes\n\ngo 1.24\n"}
	node := rapid.Custom(func(t *rapid.T) map[string]any { return drawNode(t, 3) })
	for seed := range 30 {
		// The view can be any node, and a field that is named after a variant's suffix collides with it.
		drawn := string(encode(t, node.Example(seed)))
		m := awkward(t, `"view": {"t": "obj", "fields": {"tick": {"t": "int", "min": 0, "max": 1000000}}}`, `"view": `+drawn,
			`{"score":`, `{"a": `+drawn+`, "aVariant": `+drawn+`, "aItem": `+drawn+`, "score":`)
		source, err := surface.GoTypes(m, "nodes")
		require.NoError(t, err)
		files[fmt.Sprintf("p%d/types.go", seed)] = string(source)
	}
	run(t, writeFiles(t, files), nil, "go", "vet", "./...")
}

func TestGoTypesRefusesABadPackageName(t *testing.T) {
	for _, pkg := range []string{"", "_", "func", "my-game", "a\nb"} {
		_, err := surface.GoTypes(awkward(t), pkg)
		assert.True(t, fault.Is(err, fault.Invalid), pkg)
	}
}
