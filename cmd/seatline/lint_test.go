package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/manifest"
)

// lintEdited lints the maze game's manifest after replacing each old text with its new one.
func lintEdited(t *testing.T, oldNew ...string) (string, error) {
	t.Helper()
	m, err := readManifest("../../perf/bfs/manifest.json")
	require.NoError(t, err)
	path := filepath.Join(t.TempDir(), "manifest.json")
	require.NoError(t, os.WriteFile(path, []byte(strings.NewReplacer(oldNew...).Replace(string(m.JSON))), 0o600))
	var out strings.Builder
	err = (&lintCmd{File: path}).lint(&out)
	return out.String(), err
}

func TestLintPassesACleanManifest(t *testing.T) {
	out, err := lintEdited(t)
	require.NoError(t, err)
	require.Equal(t, "ok: maze version \"1\", 1 role, 1 intent, 0 warnings\n", out)
}

func TestLintWarnsOfFreeTextAndPasses(t *testing.T) {
	out, err := lintEdited(t, "[.#]", "[a-z ]")
	require.NoError(t, err)
	require.Contains(t, out, "warning: observation.grid[]: ")
	require.Contains(t, out, "1 warning\n")
}

func TestLintFailsWithEveryProblem(t *testing.T) {
	out, err := lintEdited(t, `"tickRate":20`, `"tickRate":0`, `"burst":64`, `"burst":"64"`)
	require.Empty(t, out)
	require.ErrorContains(t, err, "manifest.json is not a valid manifest:\n"+
		"tickRate: 0 is out of range. Fix: write an integer from 1 to 1000\n"+
		`control.intents.burst: it is the string "64", not an integer. Fix: write an integer`)
}

func TestLintRefusesWhatItCannotRead(t *testing.T) {
	_, err := lintEdited(t, "Maze", strings.Repeat("x", manifest.MaxBytes))
	require.ErrorContains(t, err, "larger than 2 MiB")
	_, err = readManifest(filepath.Join(t.TempDir(), "absent.json"))
	require.ErrorIs(t, err, os.ErrNotExist)
}
