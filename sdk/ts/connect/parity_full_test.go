//go:build full

package kit_test

import (
	"bytes"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/require"

	kit "github.com/seatline/seatline/sdk/ts/connect"
)

// runner reads [function, ...arguments] lists, and writes what each returns, or the message that it throws.
const runner = `
import { readFileSync } from 'node:fs';
import * as kit from './src/index.js';
const functions = { ...kit, words: (name) => kit.WORDS[name] };
console.log(JSON.stringify(JSON.parse(readFileSync(0, 'utf8')).map(([name, ...args]) => {
  try { return functions[name](...args); } catch (error) { return error.message; }
})));`

var fragments = []string{
	"READ BEFORE PLAYING", "READ BEFORE PLAYING: ", "rules", "intent/moveTo", "Tag", ", ", " and ", ";", ". ", ":", " - ", "\n", "\n- ", "\r\n* ",
	"(", ")", "`", `"`, "'", "\\", "$&", "$1", "{role}", "{url}", "{json}", "{}", "-", " ", "\t", "\x00", "\u0085", "\u00a0", "\u2028", "\u202e",
	"\ufeff", "İ", "\u212a", "将棋", "🎲", "constructor", strings.Repeat("x", 29),
}

func TestGoAndTypeScriptGiveTheSameTexts(t *testing.T) {
	var calls [][]any
	var want []any
	expect := func(result any, call ...any) { calls, want = append(calls, call), append(want, result) }

	for name, words := range map[string]kit.Words{
		"scopes": kit.Scopes, "autonomy": kit.Autonomy, "whenAbsent": kit.WhenAbsent,
		"readiness": kit.Readiness, "drivers": kit.Drivers, "approvals": kit.Approvals,
	} {
		expect(words, "words", name)
		expect(words.Of("policy"), "wordFor", words, "policy")
	}
	expect(kit.Connection(true), "connectionWord", true)
	expect(kit.Connection(false), "connectionWord", false)
	expect(kit.Harnesses(kit.OAuth), "harnesses", kit.OAuth)
	expect(kit.Harnesses(kit.Token), "harnesses", kit.Token)

	random := rand.New(rand.NewPCG(4, 7))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	some := func(most int, from ...string) (picked []string) {
		for range random.IntN(most + 1) {
			picked = append(picked, pick(from...))
		}
		return picked
	}
	text := func(most int) string { return strings.Join(some(most, fragments...), "") }
	scopes := func() []string { return some(9, "act", "policy", "practice", "publish", "say", "other") }
	harnesses := append(kit.Harnesses(kit.OAuth), kit.Harnesses(kit.Token)...)
	for range 2000 {
		supported, granted, autonomy := scopes(), scopes(), pick("", "autonomous", "supervised", "per_move", "constructor")
		expect(kit.Presets(supported), "presets", supported)
		expect(kit.PresetFor(supported, granted, autonomy), "presetFor", supported, granted, autonomy)

		kickoff := kit.Kickoff{GameTitle: text(4), Skills: some(2, fragments...), Mandate: kit.Mandate{Autonomy: autonomy, Directive: text(2), Limits: text(1)}}
		for _, role := range some(3, fragments...) {
			kickoff.Roles = append(kickoff.Roles, kit.Role{Role: role, Doc: pick(fragments[:3]...) + text(20)})
		}
		expect(kit.KickoffPrompt(kickoff), "kickoffPrompt", kickoff)

		harness, options := harnesses[random.IntN(len(harnesses))].ID, kit.SetupOptions{
			MCPURL: "https://play.example/" + text(1), ServerName: text(6), Auth: kit.Auth(pick("", "", "oauth", "token")),
			Token: pick("", "token_1", text(1)), Channel: random.IntN(5) == 0,
		}
		if setup, err := kit.HarnessSetup(harness, options); err != nil {
			expect(err.Error(), "harnessSetup", harness, options)
		} else {
			expect(setup, "harnessSetup", harness, options)
		}
	}

	got := inTypeScript(t, calls)
	require.Len(t, got, len(want))
	for i := range want {
		expected, err := json.Marshal(want[i])
		require.NoError(t, err)
		require.JSONEq(t, string(expected), string(got[i]), "%+v", calls[i])
	}
}

func inTypeScript(t *testing.T, calls [][]any) (results []jsontext.Value) {
	built := t.TempDir()
	output, err := exec.CommandContext(t.Context(), "../../../tools/node_modules/.bin/tsc", "--outDir", built).CombinedOutput()
	require.NoError(t, err, "%s", output)
	require.NoError(t, os.WriteFile(filepath.Join(built, "package.json"), []byte(`{"type":"module"}`), 0o600))

	input, err := json.Marshal(calls)
	require.NoError(t, err)
	node := exec.CommandContext(t.Context(), "node", "--input-type=module", "-e", runner)
	node.Dir, node.Stdin, node.Stderr = built, bytes.NewReader(input), os.Stderr
	output, err = node.Output()
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(output, &results))
	return results
}
