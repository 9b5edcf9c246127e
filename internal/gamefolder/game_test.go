package gamefolder_test

import (
	"encoding/base64"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/seatline/seatline/internal/gamefolder"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/tenants/tenantstest"
)

const tips = "---\nname: tips\ndescription: Win: quickly.\n---\nPass."

var duel = string(tenantstest.Manifest("duel", "1", "zebra", "ant"))

// folder is a small game, after replacing files by name and text. An empty text removes one.
func folder(edits ...string) fstest.MapFS {
	files := fstest.MapFS{}
	for pair := range slices.Chunk(append([]string{"manifest.json", duel, "game.ts", "export {};"}, edits...), 2) {
		if files[pair[0]] = (&fstest.MapFile{Data: []byte(pair[1])}); pair[1] == "" {
			delete(files, pair[0])
		}
	}
	return files
}

func TestSkillFilesAreFoldedIntoTheManifest(t *testing.T) {
	inline := `"skills": [{"name": "old", "description": "d", "files": {"SKILL.md": "---\nname: old\n---\n"}}],`
	for declared, want := range map[string][]string{"": {"tips"}, `"skills": [],`: {"tips"}, inline: {"old", "tips"}} {
		text := "\ufeff" + strings.Replace(duel, `"skills": [],`, declared+`"starters": {"tips/lib/go.js": {"summary": "Go."}},`, 1)
		m, err := gamefolder.Manifest(folder("manifest.json", text, "skills/tips/SKILL.md", tips, "skills/tips/lib/go.js", "// <go>",
			"skills/tips/.SKILL.md.swp", "\xff", "skills/tips/SKILL.md~", "old", "skills/README.md", "no skill", "skills/.git/HEAD", "x"))
		require.NoError(t, err)
		require.Len(t, m.Skills, len(want))
		assert.Equal(t, want[0], m.Skills[0].Name)
		assert.Equal(t, manifest.Skill{
			Name: "tips", Description: "Win: quickly.", Files: []manifest.File{{Path: "SKILL.md", Text: tips}, {Path: "lib/go.js", Text: "// <go>"}},
		}, m.Skills[len(want)-1])
		assert.Equal(t, []string{"observation.zebra", "observation.ant"}, m.FreeText(), "the declared order is kept")
	}
}

func TestADescriptionMayBeQuotedOrSpanLines(t *testing.T) {
	for _, form := range []string{`"Win the duel."`, `'Win the duel.'`, ">-\n  Win the\n  duel.", "Win\r\n  the duel.\r"} {
		m, err := gamefolder.Manifest(folder("skills/tips/SKILL.md", "---\ndescription: "+form+"\nname: tips\n---\n"))
		require.NoError(t, err)
		assert.Equal(t, "Win the duel.", m.Skills[0].Description)
	}
}

func TestOnlyImportedFilesAreRead(t *testing.T) {
	game, err := gamefolder.Read(folder(
		"game.ts", `export * from "./a"; export * from "./b.js"; export * from "./lib"; import type { T } from "./types";
			import "./missing"; import "../outside.js"; import "lodash"; // import "./secret.js"`,
		"a.ts", `export { default } from "./lib/data.mjs"`, "b.ts", "export const broken = ;", "lib/index.js", `import "../a"`,
		"lib/data.mjs", "export default 1", "types.ts", "export type T = 1", "secret.js", "key", "lodash", "x", "game.test.ts", "test"))
	require.NoError(t, err)
	assert.Equal(t, "game.ts", game.Module.GetEntry())
	assert.Equal(t, []string{"a.ts", "b.ts", "game.ts", "lib/data.mjs", "lib/index.js"}, slices.Sorted(maps.Keys(game.Module.GetModules())))
}

func TestWebAssemblyIsSentInBase64(t *testing.T) {
	const binary = "\x00asm\x01\x00\x00\x00\xff"
	game, err := gamefolder.Read(folder("game.ts", "", "game.wasm", binary))
	require.NoError(t, err)
	assert.Equal(t, "wasm", game.Module.GetRuntime())
	assert.Equal(t, base64.StdEncoding.EncodeToString([]byte(binary)), game.Module.GetCode())
}

func TestABadFolderSaysWhatToMend(t *testing.T) {
	withSkill := func(text string) fstest.MapFS { return folder("manifest.json", text, "skills/tips/SKILL.md", tips) }
	for want, files := range map[string]fstest.MapFS{
		"no manifest.json\nthe folder has no game.ts": {},
		"has game.ts and game.js":                     folder("game.js", "x"),
		"game.ts is not UTF-8":                        folder("game.ts", "\xff\xfe"),
		"skills/tips/a.png is not UTF-8":              folder("skills/tips/SKILL.md", tips, "skills/tips/a.png", "\x89"),
		"skills/tips/SKILL.md must start":             folder("skills/tips/go.js", "x"),
		`names "tips", not "hints"`:                   folder("skills/hints/SKILL.md", tips),
		"larger than 2 MiB":                           folder("manifest.json", strings.Repeat(" ", manifest.MaxBytes+1)),
		"line 2":                                      withSkill("{\n,}"),
		"skills: ":                                    withSkill(strings.Replace(duel, `"skills": []`, `"skills": null`, 1)),
		"duplicate":                                   withSkill(strings.Replace(duel, `"topics": {},`, `"topics": {}, "topics": {},`, 1)),
		"tickRate":                                    withSkill("{}"),
	} {
		_, err := gamefolder.Read(files)
		assert.ErrorContains(t, err, want)
	}
}

func TestAStampChangesExactlyWhenTheContentDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.StringMatching(`[a-zé界]{1,64}`).Draw(t, "version")
		stamp := func(edits ...string) string {
			game, err := gamefolder.Read(folder(append([]string{"manifest.json", string(tenantstest.Manifest("duel", name))}, edits...)...))
			require.NoError(t, err)
			game, err = game.Stamped()
			require.NoError(t, err)
			return game.Manifest.Version
		}
		plain := stamp()
		kept, _, _ := strings.Cut(plain, "+")
		assert.True(t, kept != "" && strings.HasPrefix(name, kept), plain)
		assert.Equal(t, plain, stamp("notes.md", "unused"))
		assert.NotEqual(t, plain, stamp("game.ts", "export {} "))
		assert.NotEqual(t, plain, stamp("skills/tips/SKILL.md", tips))
	})
}

func TestARendererIsBundledAndItsEditsAreNewVersions(t *testing.T) {
	read := func(edits ...string) gamefolder.Game {
		game, err := gamefolder.Read(folder(edits...))
		require.NoError(t, err)
		game, err = game.Stamped()
		require.NoError(t, err)
		return game
	}
	plain, drawn := read(), read("renderer.ts", `export { render } from "./draw";`, "draw.ts", `export const render = (): string => "drawn";`)
	assert.Empty(t, plain.Module.GetRenderer())
	assert.Contains(t, drawn.Module.GetRenderer(), `"drawn"`)
	assert.NotEqual(t, plain.Manifest.Version, drawn.Manifest.Version)

	_, err := gamefolder.Read(folder("renderer.js", "export function render( {"))
	require.ErrorContains(t, err, "renderer.js:1:")
	_, err = gamefolder.Read(folder("renderer.js", "//", "renderer.ts", "//"))
	require.ErrorContains(t, err, "keep only one")
}
