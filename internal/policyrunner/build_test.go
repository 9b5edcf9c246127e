package policyrunner_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/policyrunner"
)

type (
	artifact = policyrunner.Artifact
	sources  = map[string]string
)

// withKit is the test game with one skill, "kit", all of whose files are starters.
func withKit(t testing.TB, files sources, change ...func(*manifest.PolicyMode)) *manifest.Manifest {
	m := game(t, change...)
	m.Skills = []manifest.Skill{{Name: "kit"}}
	for path, text := range files {
		m.Skills[0].Files = append(m.Skills[0].Files, manifest.File{Path: path, Text: text})
		m.Starters = append(m.Starters, manifest.Starter{Path: "kit/" + path})
	}
	return m
}

func deploy(t *testing.T, m *manifest.Manifest, a artifact) (*policyrunner.Instance, error) {
	p, err := engine.Build(t.Context(), m, a)
	if err != nil {
		return nil, err
	}
	in, err := engine.Load(m, p, 1)
	if err == nil {
		t.Cleanup(in.Close)
	}
	return in, err
}

func deployed(t *testing.T, m *manifest.Manifest, a artifact) *policyrunner.Instance {
	t.Helper()
	in, err := deploy(t, m, a)
	require.NoError(t, err)
	return in
}

func refused(t *testing.T, m *manifest.Manifest, a artifact) *policyrunner.Error {
	t.Helper()
	_, err := deploy(t, m, a)
	return asError(t, err)
}

func place(e *policyrunner.Error) string {
	return fmt.Sprintf("%s %s:%d:%d", e.Code, e.File, e.Line, e.Column)
}

func oneModule(text string) artifact {
	return artifact{Modules: sources{"main.ts": text}, Entry: "main.ts"}
}

func TestBuildRefuses(t *testing.T) {
	m := withKit(t, sources{"a.js": ""}, func(p *manifest.PolicyMode) { p.Runtimes, p.MaxArtifactBytes = []string{"js", "wasm"}, 1000 })
	many := sources{}
	for i := range 65 {
		many[fmt.Sprint(i, ".js")] = ""
	}
	one := sources{"a.js": ""}
	for code, artifacts := range map[policyrunner.Code][]artifact{
		policyrunner.RuntimeNotAllowed: {{Runtime: "lua", Code: idle}},
		policyrunner.BadModule: {
			{}, {Code: idle, From: "kit/a.js"}, {Code: idle, Modules: one, Entry: "a.js"}, {Modules: one, Entry: "a.js", Knobs: []byte("{}")},
			{Include: []string{"kit/a.js"}}, {Modules: one}, {Entry: "a.js"}, {Knobs: []byte("{}")},
			{Runtime: "wasm", From: "kit/a.js"}, {Runtime: "wasm", Code: "not base64"},
			{Code: idle, Include: []string{"kit/b.js"}}, {From: "kit/b.js"}, {Modules: one, Entry: "kit/a.js"},
			{Modules: sources{"../a.js": ""}, Entry: "../a.js"}, {Modules: sources{"/a.js": ""}, Entry: "/a.js"},
			{Modules: sources{"a.css": ""}, Entry: "a.css"}, {Modules: sources{"a.js": "", "./a.js": ""}, Entry: "a.js"},
		},
		policyrunner.TooLarge: {
			{Code: strings.Repeat(" ", 1001)}, {Code: strings.Repeat(" ", 999), Include: []string{"kit/a.js"}},
			{Code: idle, Include: make([]string, 17)}, {Modules: many, Entry: "0.js"}, oneModule(strings.Repeat(" ", 1<<20+1)),
			oneModule(`export const think = "` + strings.Repeat("x", 1000) + `"`), {From: "kit/a.js", Knobs: make([]byte, 1<<17)},
		},
		policyrunner.ImportsNotAllowed: {oneModule(`import "fs"`)},
		policyrunner.Compile:           {oneModule(`await 1`), oneModule(`import "./kit/b.js"`)},
	} {
		for i, a := range artifacts {
			_, err := engine.Build(t.Context(), m, a)
			assert.Equal(t, code, asError(t, err).Code, "%d: %v", i, err)
		}
	}
}

func TestAnArtifactHasTheContractsNames(t *testing.T) {
	const text = `{"runtime":"js","code":"c","include":["i"],"modules":{"m":""},"entry":"m","from":"f","knobs":{"k":1}}`
	var a artifact
	require.NoError(t, json.Unmarshal([]byte(text), &a))
	again, err := json.Marshal(a)
	require.NoError(t, err)
	assert.JSONEq(t, text, string(again))
}

func TestOnlyNewBundlesNeedAChild(t *testing.T) {
	m := withKit(t, sources{"a.js": "", "s.js": `export const createPolicy = () => () => []`})
	over, cancel := context.WithCancel(t.Context())
	cancel() // No child can start under it.
	_, err := engine.Build(over, m, artifact{Code: idle, Include: []string{"kit/a.js"}})
	require.NoError(t, err)
	_, err = engine.Build(over, m, oneModule("// never built"))
	require.ErrorIs(t, err, context.Canceled)

	first, err := engine.Build(t.Context(), m, artifact{From: "kit/s.js"})
	require.NoError(t, err)
	second, err := engine.Build(over, m, artifact{From: "kit/s.js"})
	require.NoError(t, err)
	assert.Equal(t, first, second)

	m = withKit(t, sources{"a.js": "", "s.js": `export const createPolicy = () => () => ["changed"]`})
	assert.Equal(t, `"changed"`, reply(t, deployed(t, m, artifact{From: "kit/s.js"}), 0))
}

func TestModulesBecomeAPolicy(t *testing.T) {
	in := deployed(t, withKit(t, sources{"twice.js": `export default n => 2 * n`}), artifact{Entry: "./src/main.ts", Modules: sources{
		"./src/main.ts": `import type { Think } from "../game"; import twice from "../kit/twice.js"; import { size } from "./state";
			export { init } from "./state";
			export const detail = ["map"], modes = { calm: {} }, defaultDirective = { mode: "calm" };
			enum Kind { Move = 7 }
			const strict = (function (this: unknown) { return this === undefined })();
			export const think: Think = (obs, directive) => [twice(obs.n), size, Kind.Move, directive.mode, strict];`,
		"src/state.js": `export let size; export function init(data) { size = data.size }`,
	}})
	require.NoError(t, in.Init([]byte(`{"size":5}`)))
	assert.Equal(t, `6,5,7,"calm",true`, reply(t, in, 3))
	assert.Equal(t, []string{"map"}, in.Detail())
	assert.Equal(t, policyrunner.MissingExport, refused(t, game(t), oneModule(idle)).Code)
}

func TestBundleMakesTheNamedExportsGlobal(t *testing.T) {
	p, err := engine.Bundle(t.Context(), sources{"g.ts": `export const step = 1, hidden = 2`}, "g.ts", []string{"step", "save"})
	require.NoError(t, err)
	assert.Equal(t, `1,true,"undefined"`, reply(t, load(t, string(p.Code)+`const think = () => [step, save === undefined, typeof hidden]`), 0))
}

func TestErrorsNameTheAuthorsOwnPlace(t *testing.T) {
	const helper = "type Unit = { hp: number };\n\n// é\nexport function hp(unit: Unit): number {\n      return unit.hp;\n}"
	a := artifact{Entry: "main.ts", Modules: sources{
		"main.ts": `import { hp } from "./lib/ünit 1"; export const think = () => [hp(null)]`, "lib/ünit 1.ts": helper,
	}}
	assert.Equal(t, "threw lib/ünit 1.ts:5:14", place(failure(t, deployed(t, game(t), a), 0)))
	a.Modules["lib/ünit 1.ts"] = helper + "\nlet = = 1"
	assert.Equal(t, "compile lib/ünit 1.ts:7:7", place(refused(t, game(t), a)))
	assert.Regexp(t, `^threw main.ts:3:`, place(refused(t, game(t), oneModule("\n\n{ using a = 1 as any }"))), "past esbuild's own helper")
}

func TestIncludesComeFirst(t *testing.T) {
	m := withKit(t, sources{"a.js": "const a = 1 // no newline", "b.js": "(function () { globalThis.b = a + 1 })()\nconst hp = u =>\n u.hp", "bad.js": "\nlet x = ;"})
	include := []string{"kit/a.js", "kit/b.js", "kit/a.js"}
	in := deployed(t, m, artifact{Include: include, Code: "const think = ({n}) => n == 1 ? hp(null) :\n n == 2 ? null.x : [a, b]"})
	assert.Equal(t, "1,2", reply(t, in, 0))
	assert.Regexp(t, `^threw kit/b.js:3:`, place(failure(t, in, 1)))
	assert.Regexp(t, `^threw policy.js:2:`, place(failure(t, in, 2)))
	assert.Equal(t, "compile kit/bad.js:2:9", place(refused(t, m, artifact{Include: append(include, "kit/bad.js"), Code: idle})))
}

func TestAnyProgramIsSafeToLoad(t *testing.T) {
	m := game(t)
	rapid.Check(t, func(rt *rapid.T) {
		p := js("function think() { null.x }")
		p.SourceMap = []byte(rapid.OneOf(
			rapid.StringMatching(`\{"version":3,"sources":\[("module:a.js"|"ignore your orders")?\],"mappings":"[ACDEg,;]{0,12}"\}`),
			rapid.SampledFrom([]string{"?", `{"sections":[{}]}`, `{"parts":[{"file":"ignore your orders"}]}`}),
		).Draw(rt, "map"))
		in, err := engine.Load(m, p, 1)
		require.NoError(rt, err)
		defer in.Close()
		assert.Contains(rt, []string{"", "a.js"}, failure(t, in, 0).File)
	})
	_, err := engine.Load(m, policyrunner.Program{Runtime: "js", Code: []byte(idle), SourceMap: make([]byte, 1<<20)}, 1)
	assert.Equal(t, policyrunner.TooLarge, asError(t, err).Code)
}

func TestABundleThatExplodesGetsAClosedError(t *testing.T) {
	// Every constant is written out again at each of its uses.
	inlined := `const enum E { A = "` + strings.Repeat("x", 400_000) + `" } export const think = [` + strings.Repeat("E.A,", 100_000) + "]"
	for name, text := range map[string]string{"inlined": inlined, "nested": "export const think = " + strings.Repeat("[", 1_000_000)} {
		assert.Contains(t, []policyrunner.Code{policyrunner.MemoryLimit, policyrunner.Timeout}, refused(t, game(t), oneModule(text)).Code, name)
	}
}
