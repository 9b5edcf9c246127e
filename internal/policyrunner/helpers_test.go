package policyrunner_test

import (
	"bytes"
	"context"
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
	policy       policyrunner.Artifact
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

func js(code string) policyrunner.Artifact { return policyrunner.Artifact{Runtime: "js", Code: code} }
