package bundle_test

import (
	"encoding/base64"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/seatline/seatline/internal/policyrunner/bundle"
)

func build(entry string) (bundle.Script, *bundle.Problem) {
	return bundle.Build(bundle.Request{
		Modules: map[string]string{"src/main.ts": entry, "src/near.js": `export default "near"`}, Entry: "src/main.ts", Exports: []string{"think"},
	})
}

// onDisk makes a working folder with files that no build may see. These tests run with the disk within reach.
func onDisk(t *testing.T) (dir string) {
	dir = t.TempDir()
	t.Chdir(dir)
	require.NoError(t, os.WriteFile("secret.js", []byte(`export default "SECRET"`), 0o600))
	require.NoError(t, os.WriteFile("secret.map", []byte(foreignMap), 0o600))
	return filepath.ToSlash(dir)
}

const foreignMap = `{"version":3,"sources":["SECRET"],"names":[],"mappings":"AAAA"}`

func TestNoImportLeavesTheModules(t *testing.T) {
	dir := onDisk(t)
	for _, line := range []string{
		`import "../../secret.js"`, `import "./a/../../../secret.js"`, `export * from "../../secret.js"`,
		`import "` + dir + `/secret.js"`, `import "file://` + dir + `/secret.js"`, `import "secret.js"`, `import "node:fs"`,
		`import "..\\..\\secret.js"`, `import "data:text/javascript,1"`, `import "#secret"`, `import "module:src/near.js"`,
		`import "./near.js" with {type: "json"}`, `import("./near.js", {with: {type: "bytes"}})`,
		`import("./near.js")`, `import(name)`, `import("./" + name)`, "import(`./${name}.js`)", `import("./*.js")`,
		`if (0) import("./" + name)`, `import(yes ? "./" + name : "./near.js")`, `import("./" + name, {with: {type: "text"}})`,
		`require("./near.js")`, `require(name)`, `require("./" + name)`, `\u0072equire("./" + name)`,
		`try { require("./" + name) } catch {}`, `try { require("fs") } catch {}`, `(require as any)!("./" + name)`,
		`import near = require("./near.js"); near()`, `const enum E { P = "./" }; require(E.P + name)`,
	} {
		_, problem := build("\n" + line)
		if assert.NotNil(t, problem, line) {
			assert.True(t, problem.Forbidden, "%s: %+v", line, problem)
			assert.Equal(t, "src/main.ts", problem.File, line)
			assert.Equal(t, 2, problem.Line, line)
		}
	}
}

func TestWhatIsLetThroughReadsNothing(t *testing.T) {
	dir := onDisk(t)
	for _, code := range []string{
		`module.require("./" + name)`, `var module; module["require"]("./" + name)`, `(0, require)("./" + name)`, `require?.("./" + name)`,
		"//# sourceMappingURL=file://" + dir + "/secret.map", "//@ sourceMappingURL=secret.map",
		"/*# sourceMappingURL=data:application/json;base64," + base64.StdEncoding.EncodeToString([]byte(foreignMap)) + " */",
	} {
		script, problem := build("globalThis.kept = 1;\n" + code)
		require.Nil(t, problem, code)
		assert.NotContains(t, strings.ToLower(string(script.Code)+string(script.SourceMap)), "secret", code)
		assert.Contains(t, string(script.SourceMap), "src/main.ts", code)
	}
}

func TestAnImportFindsAModuleOrNothing(t *testing.T) {
	onDisk(t)
	step := rapid.SampledFrom([]string{".", "..", "", "src", "near.js", "secret.js", "secret", "%2e%2e", `..\\`, "*", "C:"})
	rapid.Check(t, func(t *rapid.T) {
		specifier := strings.Join(rapid.SliceOfN(step, 1, 6).Draw(t, "steps"), "/")
		script, problem := build(`export { default as think } from "` + specifier + `"`)
		if problem == nil {
			assert.Contains(t, string(script.Code), `"near"`)
		} else {
			assert.Equal(t, "src/main.ts", problem.File)
		}
	})
}

func TestImportsResolveAsInTypeScript(t *testing.T) {
	script, problem := bundle.Build(bundle.Request{
		Entry: "main.ts", Exports: []string{"think"},
		Modules: map[string]string{
			"main.ts": `import { A } from "./absent"; import type { B } from "./game"; import { type C } from "../far";
				import a from "./a"; import b from "./b.js"; import c from "./c"; import d from "./kit/d.js"; import e from "./kit/e.js";
				export const think: A | B | C = [a, b, c, d, e]`,
			"a.ts": `export default "A!"`, "b.ts": `export default "B!"`, "c/index.js": `export default "C!"`, "kit/d.js": `export default "mine!"`,
		},
		Library: map[string]string{"kit/d.js": `export default "theirs!"`, "kit/e.js": `export default "E!"`},
	})
	require.Nil(t, problem)
	assert.Regexp(t, `(?s)A!.*B!.*C!.*mine!.*E!`, string(script.Code))
	assert.NotContains(t, string(script.Code), "theirs!")
}

func TestProblemsAreWhereTheAuthorSeesThem(t *testing.T) {
	for code, want := range map[string]bundle.Problem{
		`const s = "€€€" +;`:                   {Message: `Unexpected ";"`, Line: 1, Column: 18},
		"function f() {\n":                     {Message: "Unexpected end of file", Line: 2, Column: 1},
		`import "./far"`:                       {Message: `there is no JavaScript or TypeScript module named "src/far"`, Line: 1, Column: 8},
		`import { no } from "./near.js"; no()`: {Message: `No matching export in "src/near.js" for import "no"`, Line: 1, Column: 10},
	} {
		want.File = "src/main.ts"
		_, got := build(code)
		assert.Equal(t, &want, got)
	}
}

func TestTheBundleDoesNotDependOnWhereItIsMade(t *testing.T) {
	const code = `export { default as think } from "./near.js"`
	first, problem := build(code)
	require.Nil(t, problem)
	onDisk(t)
	require.NoError(t, os.WriteFile("tsconfig.json", []byte("not JSON"), 0o600))
	second, _ := build(code)
	assert.Equal(t, first, second)
}

func TestGatherFollowsImportsAsFarAsTheyParse(t *testing.T) {
	all := map[string]string{"a.ts": `import "./lib/b"; import "./gone"`, "lib/b.js": `import "../c.ts"`, "c.ts": `(`, "unused.ts": ``}
	found := bundle.Gather("a.ts", func(name string) (string, bool) {
		text, ok := all[name]
		return text, ok
	})
	assert.Equal(t, []string{"a.ts", "c.ts", "lib/b.js"}, slices.Sorted(maps.Keys(found)))
}

func TestIsScript(t *testing.T) {
	for text, want := range map[string]bool{
		"function think() {}": true, "with (Math) think = () => [`\nexport x`]": true,
		"let a;export{a as think}": false, `import "./a.js"`: false, "export function think( {": false,
	} {
		assert.Equal(t, want, bundle.IsScript(text), text)
	}
}
