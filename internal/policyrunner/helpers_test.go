package policyrunner_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/policyrunner"
)

var engine *policyrunner.Engine

func TestMain(m *testing.M) {
	var err error
	if engine, err = policyrunner.Open(context.Background(), policyrunner.Config{}); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	m.Run()
	engine.Close()
}

type workload struct {
	manifest     *manifest.Manifest
	policy       policyrunner.Program
	observations [][]byte
}

func perfFile(t testing.TB, path ...string) []byte {
	data, err := os.ReadFile(filepath.Join(append([]string{"..", "..", "perf"}, path...)...))
	require.NoError(t, err)
	return data
}

func readWorkload(t testing.TB, name string) workload {
	m, err := manifest.Parse(perfFile(t, name, "manifest.json"))
	require.NoError(t, err)
	return workload{m, js(string(perfFile(t, name, "policy.js"))), bytes.Fields(perfFile(t, name, "observations.jsonl"))}
}

func js(code string) policyrunner.Program {
	return policyrunner.Program{Runtime: "js", Code: []byte(code)}
}

// game is the chase workload's manifest with an observation of two optional fields, match data and two sections.
func game(t testing.TB, change ...func(*manifest.PolicyMode)) *manifest.Manifest {
	var members map[string]json.RawMessage
	require.NoError(t, json.Unmarshal(perfFile(t, "chase", "manifest.json"), &members))
	require.NoError(t, json.Unmarshal([]byte(`{
		"observation": {"t": "obj", "fields": {
			"n": {"t": "opt", "item": {"t": "int", "min": 0, "max": 9}},
			"__proto__": {"t": "opt", "item": {"t": "obj", "fields": {"polluted": {"t": "bool"}}}}}},
		"matchData": {"t": "obj", "fields": {"size": {"t": "int", "min": 0, "max": 9}}},
		"observationScope": {"sections": {"t": "enum", "values": ["map", "units"]}, "defaults": {"lead": []}}
	}`), &members))
	data, err := json.Marshal(members)
	require.NoError(t, err)
	m, err := manifest.Parse(data)
	require.NoError(t, err)
	for _, f := range change {
		f(m.Control.Policy)
	}
	return m
}

func quick(p *manifest.PolicyMode) { p.MsPerCall = 1 }

func load(t *testing.T, code string, change ...func(*manifest.PolicyMode)) *policyrunner.Instance {
	in, err := engine.Load(game(t, change...), js(code), 1)
	require.NoError(t, err)
	t.Cleanup(in.Close)
	return in
}

type thinker interface {
	Think(observation, directive []byte) (policyrunner.Result, error)
}

func observation(n int) []byte { return fmt.Appendf(nil, `{"n":%d}`, n) }

// reply is the intents of a call that must succeed, joined with commas.
func reply(t *testing.T, policy thinker, n int) string {
	t.Helper()
	result, err := policy.Think(observation(n), nil)
	require.NoError(t, err)
	return string(bytes.Join(result.Intents, []byte(",")))
}

func failure(t *testing.T, policy thinker, n int) *policyrunner.Error {
	t.Helper()
	result, err := policy.Think(observation(n), nil)
	require.Empty(t, result.Intents)
	return asError(t, err)
}

func asError(t *testing.T, err error) (failure *policyrunner.Error) {
	t.Helper()
	require.ErrorAs(t, err, &failure)
	return failure
}
