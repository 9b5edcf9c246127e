package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const typesManifest = "../../perf/chase/manifest.json"

func runTypes(t *testing.T, args ...string) (stdout string, err error) {
	var out strings.Builder
	command, err := kong.Must(&cli{}, kong.Writers(&out, t.Output())).Parse(append([]string{"types"}, args...))
	if err == nil {
		err = command.Run()
	}
	return out.String(), err
}

func TestTypesPrintsTypeScriptByDefault(t *testing.T) {
	stdout, err := runTypes(t, typesManifest)
	require.NoError(t, err)
	assert.Contains(t, stdout, "export type Intent = MoveIntent | AttackIntent;")
}

func TestTypesWritesAGoFileAndKeepsItOnError(t *testing.T) {
	dir := t.TempDir()
	out, broken := filepath.Join(dir, "types.go"), filepath.Join(dir, "broken.json")
	require.NoError(t, os.WriteFile(broken, []byte(`{}`), 0o600))

	stdout, err := runTypes(t, typesManifest, "--lang", "go", "--package", "chase", "--out", out)
	require.NoError(t, err)
	assert.Empty(t, stdout)
	for _, args := range [][]string{
		{broken},
		{filepath.Join(dir, "missing.json")},
		{typesManifest, "--lang", "rust"},
		{typesManifest, "--lang", "go", "--package", "my-game"},
	} {
		_, err := runTypes(t, append(args, "--out", out)...)
		assert.Error(t, err, args)
	}

	source, err := os.ReadFile(out)
	require.NoError(t, err)
	assert.Contains(t, string(source), "\npackage chase\n")
}
