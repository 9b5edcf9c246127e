package main

import (
	"context"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/policyrunner"
)

func runPolicyCommand(t *testing.T, args ...string) (stdout string, err error) {
	var out strings.Builder
	command, err := kong.Must(&cli{}, kong.Writers(&out, t.Output()), kong.BindTo(t.Context(), (*context.Context)(nil))).Parse(append([]string{"policy"}, args...))
	if err == nil {
		err = command.Run()
	}
	return out.String(), err
}

func projectOf(t *testing.T, files map[string]string) (dir string) {
	dir = t.TempDir()
	require.NoError(t, writeNewFiles(dir, files))
	return dir
}

// gameWithStarter writes the chase manifest with a role that cannot move, and a starter that has modes.
func gameWithStarter(t *testing.T) (path string) {
	data, err := os.ReadFile("../../perf/chase/manifest.json")
	require.NoError(t, err)
	var m map[string]any
	require.NoError(t, json.Unmarshal(data, &m))
	m["roles"] = map[string]any{"t": "enum", "values": []string{"lead", "turret"}}
	m["roleDocs"] = map[string]string{"lead": "Moves.", "turret": "Stays."}
	m["intents"].(map[string]any)["attack"].(map[string]any)["roles"] = []string{"lead", "turret"}
	m["starters"] = map[string]any{"kit/walk.js": map[string]any{"summary": "Walks.", "roles": []string{"lead"}}}
	m["skills"] = []any{map[string]any{"name": "kit", "description": "Starters.", "files": map[string]string{
		"SKILL.md":    "---\nname: kit\n---\n",
		"lib/step.js": `export const step = (dx, dy) => ({ kind: "move", dx, dy });`,
		"unused.js":   ``,
		"walk.js": `import { step } from "./lib/step.js";
			export const knobs = { properties: { dy: { enum: [-1, 1], default: -1 } } };
			export const modes = { walk: { params: { dx: { t: "int", min: -1, max: 1 } } } };
			export const createPolicy = ({ dy }) => ({
				defaultDirective: { mode: "walk", params: { dx: 0 } },
				think: (obs, { params }) => [step(params.dx, dy)],
			});`,
	}}}
	data, err = json.Marshal(m)
	require.NoError(t, err)
	return filepath.Join(projectOf(t, map[string]string{"manifest.json": string(data)}), "manifest.json")
}

func tryOnce(t *testing.T, game, policy, directive string) (string, error) {
	dir := projectOf(t, map[string]string{"one.jsonl": strings.Replace(tryObservation, "TICK", "0", 1)})
	var out strings.Builder
	cmd := policyTryCmd{Policy: policy, Manifest: game, Observations: filepath.Join(dir, "one.jsonl"), Directive: directive, JSON: true}
	err := cmd.run(t.Context(), &out)
	return out.String(), err
}

func TestANewProjectBuildsAndPlays(t *testing.T) {
	game, dir := gameWithStarter(t), filepath.Join(t.TempDir(), "mine")
	_, err := runPolicyCommand(t, "new", dir, "--manifest", game, "--role", "turret")
	require.NoError(t, err)
	types, err := os.ReadFile(filepath.Join(dir, "game.d.ts"))
	require.NoError(t, err)
	assert.Contains(t, string(types), "export type Intent = AttackIntent;")

	out, err := tryOnce(t, game, dir, "")
	require.NoError(t, err)
	assert.Regexp(t, `^{"intents":\[\].*first observation`, out)
	_, err = tryOnce(t, game, dir, `{"mode":"walk"}`)
	assert.ErrorContains(t, err, "declares modes")

	for want, args := range map[string][]string{
		"exists already":          {dir},
		"one of lead, turret":     {t.TempDir(), "--role", "cook"},
		"plays only lead":         {t.TempDir(), "--role", "turret", "--from", "kit/walk.js"},
		"starters: [kit/walk.js]": {t.TempDir(), "--from", "kit/unused.js"},
	} {
		_, err := runPolicyCommand(t, append([]string{"new", "--manifest", game}, args...)...)
		assert.ErrorContains(t, err, want)
	}
}

func TestAForkPlaysAsItsStarterDoes(t *testing.T) {
	game, dir, out := gameWithStarter(t), t.TempDir(), t.TempDir()
	_, err := runPolicyCommand(t, "new", dir, "--manifest", game, "--from", "kit/walk.js")
	require.NoError(t, err)
	assert.FileExists(t, filepath.Join(dir, "kit/lib/step.js"))
	assert.NoFileExists(t, filepath.Join(dir, "kit/unused.js"))

	policies := []string{dir, filepath.Join(projectOf(t, map[string]string{"a.json": `{"from":"kit/walk.js"}`}), "a.json")}
	for _, name := range []string{"built.js", "artifact.json"} {
		policies = append(policies, filepath.Join(out, name))
		summary, err := runPolicyCommand(t, "build", dir, "--manifest", game, "--out", filepath.Join(out, name))
		require.NoError(t, err)
		assert.Regexp(t, `^ok: js, \d+ of \d+ bytes, from 3 modules\nmodes: .*"walk"`, summary)
	}
	for _, policy := range policies {
		for directive, want := range map[string]string{``: `"dx":0,"dy":-1`, `{"mode":"walk","params":{"dx":1}}`: `"dx":1,"dy":-1`} {
			got, err := tryOnce(t, game, policy, directive)
			require.NoError(t, err)
			assert.Contains(t, got, want, policy)
		}
	}
	_, err = tryOnce(t, game, dir, `{"mode":"walk","params":{"dx":2}}`)
	assert.ErrorContains(t, err, "range at params.dx")
}

func TestBuildAndTryNameTheFileAtFault(t *testing.T) {
	game := gameWithStarter(t)
	dir := projectOf(t, map[string]string{
		"outside.js": "", "p/escapes.ts": `import "../outside.js"`, "p/throws.js": "\nnothing()",
		"p/policy.ts": `export { think } from "./lib/a"`, "p/lib/a.ts": "\n\nlet = = 1",
	})
	for policy, want := range map[string][2]string{
		"p": {"compile", "lib/a.ts"}, "p/escapes.ts": {"imports_not_allowed", "escapes.ts"}, "p/throws.js": {"threw", "throws.js"},
	} {
		out := filepath.Join(dir, "out.js")
		_, err := runPolicyCommand(t, "build", filepath.Join(dir, policy), "--manifest", game, "--out", out)
		assert.Regexp(t, `^`+want[0]+`: .*\(`+want[1]+`:\d+:\d+\)$`, err)
		assert.NoFileExists(t, out)
		line, err := tryOnce(t, game, filepath.Join(dir, policy), "")
		require.Error(t, err)
		assert.Regexp(t, `^{"error":"`+want[0]+`".*"file":"`+want[1]+`"`, line)
	}
}

func TestReadArtifact(t *testing.T) {
	dir := projectOf(t, map[string]string{
		"script.js": "\ufefffunction think() {}", "a.wasm": "\x00asm\xff", "typo.json": `{"form":"kit/walk.js"}`,
		"index.js": `export * from "./lib/a.js"`, "lib/a.ts": "", "lib/a.test.ts": `import "node:test"`,
	})
	for name, want := range map[string]policyrunner.Artifact{
		"script.js": {Runtime: "js", Code: "function think() {}"},
		"a.wasm":    {Runtime: "wasm", Code: "AGFzbf8="},
	} {
		got, err := readArtifact(filepath.Join(dir, name))
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
	folder, err := readArtifact(dir)
	require.NoError(t, err)
	assert.Equal(t, "index.js", folder.Entry)
	assert.Equal(t, []string{"index.js", "lib/a.ts"}, slices.Sorted(maps.Keys(folder.Modules)), "only what the entry leads to")

	for name, want := range map[string]string{"typo.json": "form", "lib": "has none of", "absent.ts": "absent.ts"} {
		_, err := readArtifact(filepath.Join(dir, name))
		assert.ErrorContains(t, err, want)
	}
}
