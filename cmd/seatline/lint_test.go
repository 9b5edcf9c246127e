package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/lint"
	"github.com/seatline/seatline/internal/manifest"
)

// lintEdited lints the maze game's manifest after replacing each old text with its new one.
func lintEdited(t *testing.T, oldNew ...string) (string, error) {
	t.Helper()
	return lintWith(t, nil, oldNew...)
}

func lintWith(t *testing.T, flags []string, oldNew ...string) (string, error) {
	t.Helper()
	m, err := readManifest("../../perf/bfs/manifest.json")
	require.NoError(t, err)
	path := filepath.Join(t.TempDir(), "manifest.json")
	require.NoError(t, os.WriteFile(path, []byte(strings.NewReplacer(oldNew...).Replace(string(m.JSON))), 0o600))
	return runLint(t, append(flags, path)...)
}

func runLint(t *testing.T, args ...string) (string, error) {
	t.Helper()
	var command lintCmd
	_, err := kong.Must(&command).Parse(args)
	require.NoError(t, err)
	var out strings.Builder
	err = command.lint(&out)
	return out.String(), err
}

func TestLintPassesACleanManifest(t *testing.T) {
	out, err := runLint(t, "../../examples/tag/manifest.json", "--observations", "../../examples/tag/observations.jsonl", "--price", "1.5")
	require.NoError(t, err)
	require.Regexp(t, `(?s)^observation  worst case .*from \d+ observations in .*tool list .*at 12 polls a minute, 3 bytes a token and \$1.5 a million.*ok: tag .* 0 warnings\n$`, out)
}

func TestLintPrintsJSONWhetherOrNotTheManifestIsValid(t *testing.T) {
	var report lint.Report
	out, err := lintWith(t, []string{"--json"}, "[.#]", "[a-z ]")
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal([]byte(out), &report))
	require.Equal(t, []any{true, "free-text", "schema"}, []any{report.OK, report.Findings[0].Code, report.Observation.Source})

	out, err = lintWith(t, []string{"--json"}, `"tickRate":20`, `"tickRate":0`)
	require.Error(t, err)
	require.JSONEq(t, `{"ok":false,"findings":[
		{"severity":"error","code":"invalid","path":"tickRate","cause":"0 is out of range","fix":"write an integer from 1 to 1000"}]}`, out)
}

func TestLintWarnsOfFreeTextAndPasses(t *testing.T) {
	out, err := lintEdited(t, "[.#]", "[a-z ]")
	require.NoError(t, err)
	require.Contains(t, out, "warning: observation.grid[]: ")
	require.Contains(t, out, " [free-text]\n")
	require.Contains(t, out, "seeded values made from the schema")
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
