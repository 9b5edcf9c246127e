//go:build guests

// Package policies_test builds the example policies from source and plays them. Run it with ./test.
package policies_test

import (
	"bytes"
	"encoding/base64"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/examples/tag"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/policyrunner"
)

var languages = []string{"c", "rust", "zig", "assemblyscript"}

// rig is Tag's manifest and samples, and the sandbox.
type rig struct {
	engine       *policyrunner.Engine
	manifest     *manifest.Manifest
	matchData    []byte
	observations [][]byte
	reference    policyrunner.Program
}

func newRig(t testing.TB) *rig {
	m, err := manifest.Parse(tag.Manifest)
	require.NoError(t, err)
	engine, err := policyrunner.Open(t.Context(), policyrunner.Config{})
	require.NoError(t, err)
	t.Cleanup(engine.Close)
	return &rig{
		engine: engine, manifest: m,
		matchData:    read(t, "../tag/match-data.json"),
		observations: bytes.Fields(read(t, "../tag/observations.jsonl")),
		reference:    policyrunner.Program{Runtime: policyrunner.JS, Code: read(t, "testdata/policy.js")},
	}
}

func read(t testing.TB, path string) []byte {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return data
}

func encode(t testing.TB, value any) []byte {
	text, err := json.Marshal(value)
	require.NoError(t, err)
	return text
}

// build runs an example's own build script, and takes the result in as a deploy does.
func (r *rig) build(t testing.TB, language string) policyrunner.Program {
	file := filepath.Join(t.TempDir(), "policy.wasm")
	output, err := exec.CommandContext(t.Context(), "./"+language+"/build", file).CombinedOutput()
	require.NoError(t, err, "%s", output)
	require.Empty(t, string(output), "the build has warnings")
	artifact := policyrunner.Artifact{Runtime: policyrunner.WASM, Code: base64.StdEncoding.EncodeToString(read(t, file))}
	program, err := r.engine.Build(t.Context(), r.manifest, artifact)
	require.NoError(t, err)
	return program
}

func (r *rig) run(t testing.TB, p policyrunner.Program, matchData []byte) *policyrunner.Runner {
	runner := r.engine.Run(r.manifest, p, 1, matchData)
	t.Cleanup(runner.Close)
	return runner
}

func think(t testing.TB, policy *policyrunner.Runner, observation, directive []byte) [][]byte {
	result, err := policy.Think(observation, directive)
	require.NoError(t, err)
	require.Zero(t, result.Dropped)
	return result.Intents
}
