package manifest_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/seatline/seatline/internal/manifest"
)

func TestOneMistakeIsOneProblem(t *testing.T) {
	const intent = `{"roles":["pilot"],"params":{},"doc":""}`
	for _, c := range []struct{ old, new, path, says string }{
		{`"harbour"`, `"Harbour"`, "id", "lower-case"},
		{`"1.4.0"`, `1.4`, "version", "it is 1.4, not a string"},
		{`"Harbour"`, `"` + strings.Repeat("é", 201) + `"`, "title", "201 characters"},
		{`"tickRate": 20,`, ``, "tickRate", `add "tickRate", such as 20`},
		{`"tickRate": 20`, `"tickRate": 20.5`, "tickRate", "not an integer"},
		{`"tickRate": 20`, `"tickRate": 1e999`, "tickRate", "from 1 to 1000"},
		{`"tickRate": 20`, `"tickRate": 20, "tick\u0052ate": 30`, "tickRate", "duplicate"},
		{`"matchData"`, `"matchdata"`, "matchdata", `write "matchData"`},
		{`{"t": "enum", "values": ["pilot", "gunner"]}`, `["pilot"]`, "roles", "wrap it"},
		{`["pilot", "gunner"]`, `[]`, "roles.values", "at least one"},
		{`{"t": "enum", "values": ["north", "east"]}`, `{"t":"bool"}`, "teams.t", "must be an enum node"},
		{`"gunner": "Fires."`, `"guner": "Fires."`, "roleDocs.guner", `write "gunner"`},
		{`"tides"`, `"Tides"`, "topics.Tides", "lower-case"},
		{`"tides"`, `"events"`, "topics.events", "collides"},
		{`"tides"`, `"role/pilot"`, `topics["role/pilot"]`, "collides"},
		{`"tides"`, `"intent/move"`, `topics["intent/move"]`, "collides"},
		{`"tides"`, `"observation/signals"`, `topics["observation/signals"]`, "collides"},
		{`"tides"`, `"schema/view"`, `topics["schema/view"]`, "collides"},
		{`"move": {`, `"go\nnow":` + intent + `,"move": {`, `intents["go\nnow"]`, "not a valid name"},
		{`"move": {`, `"signal":` + intent + `,"move": {`, "intents.signal", "reserved"},
		{`"roles": ["pilot"]`, `"roles": ["cook"]`, "intents.move.roles[0]", `use one of "pilot", "gunner"`},
		{`"roles": ["pilot"]`, `"roles": []`, "intents.move.roles", "at least one"},
		{`"params": {"x"`, `"params": {"kind"`, "intents.move.params.kind", "reserved"},
		{`"params": {"x"`, `"params": {"t":"obj","x"`, "intents.move.params", "not a schema node"},
		{`"fog"`, `"phase"`, "observation.fields.phase", "reserved"},
		{`"fog"`, `"signals"`, "observation.fields.signals", "reserved"},
		{`"kind": {"t": "enum", "values": ["hit", "sunk"]}`, `"kind":{"t":"bool"}`, "event.fields.kind", "required enum field"},
		{`^[A-Z]{3}$`, `^[A-Z]{4}$`, "directive", "no default"},
		{`"maxSpend"`, `"a":{"t":"bool"},"b"`, "limits.fields.a", "must be optional"},
		{`{"t": "obj", "fields": {"players": {"t": "int", "min": 0, "max": 4}}}`, `null`, "lobby", "left out, not null"},
		{`["sea", "guns",`, `["all", "sea", "guns",`, "observationScope.sections.values", "reserved"},
		{`["guns"]`, `["deck"]`, "observationScope.defaults.gunner[0]", "not a declared section"},
		{`"skills": [`, `"skills": [{"name":"seatline-x","description":"x","files":{"SKILL.md":"---\nname: seatline-x\n---"}},`, "skills[0].name", "reserved"},
		{`"skills": [`, `"skills": [{"name":"harbour-reference","description":"x","files":{"SKILL.md":"---\nname: harbour-reference\n---"}},`, "skills[0].name", "reserved"},
		{`"skills": [`, `"skills": [{"name":"sailing","description":"x","files":{"SKILL.md":"---\nname: sailing\n---"}},`, "skills[1].name", "duplicate"},
		{`"SKILL.md"`, `"skill.md"`, `skills[0].files["SKILL.md"]`, "has no SKILL.md"},
		{`"SKILL.md"`, `"../x":"","SKILL.md"`, `skills[0].files["../x"]`, "relative path"},
		{`"---\nname`, `"name`, `skills[0].files["SKILL.md"]`, "does not start with front matter"},
		{`name: sailing`, `title: sailing`, `skills[0].files["SKILL.md"]`, "has no name"},
		{`name: sailing`, `name: rowing`, `skills[0].files["SKILL.md"]`, `names "rowing", not "sailing"`},
		{`"sailing/starters/trader.js"`, `"sailing/gone.js"`, `starters["sailing/gone.js"]`, "not a .js file"},
		{`"sailing/starters/trader.js"`, `"sailing/SKILL.md"`, `starters["sailing/SKILL.md"]`, "not a .js file"},
		{`"params": {"side"`, `"params": {"to"`, "signals.kinds.cover.params.to", "reserved"},
		{`{"t": "enum", "values": ["port", "starboard"]}`, `{"t":"list","max":1,"item":{"t":"str","maxLength":1}}`, "signals.kinds.cover.params.side", "no text"},
		{`{"kind": "cover"`, `{"kind": "rescue"`, "signals.cards.gunner[0].kind", "not a declared kind"},
		{`"intents": {"perSecond": 2.5, "burst": 8},`, ``, "control.intents", "required mode"},
		{`"stream"`, `"streams"`, "control.streams", "not a known mode"},
		{`"hz": 8`, `"hz": 21`, "control.policy.hz", "above tickRate"},
		{`"wasm"`, `"lua"`, "control.policy.runtimes[1]", `"js", "wasm"`},
		{`16777216`, `1024`, "control.policy.memoryBytes", "from 1048576 to 1073741824"},
		{`"maxSayChars": 280`, `"maxSayChars": 281`, "control.chat.maxSayChars", "to 280"},
	} {
		t.Run(c.path, func(t *testing.T) { requireProblem(t, edited(t, c.old, c.new), c.path, c.says) })
	}
}

func TestNodeProblems(t *testing.T) {
	for _, c := range []struct{ schema, path, says string }{
		{`"bool"`, "view", "not a schema node"},
		{`{"type":"bool"}`, "view.t", "no type"},
		{`{"t":"boot"}`, "view.t", `write "bool"`},
		{`{"t":"bool","max":1}`, "view.max", "not a known member"},
		{`{"t":"enum","values":["a","a"]}`, "view.values[1]", "duplicate"},
		{`{"t":"enum","values":["a b"]}`, "view.values[0]", "not a valid name"},
		{`{"t":"id","prefix":"U"}`, "view.prefix", "lower-case"},
		{`{"t":"str"}`, "view.maxLength", "missing"},
		{`{"t":"str","maxLength":100001}`, "view.maxLength", "to 100000"},
		{`{"t":"str","maxLength":9,"pattern":"^a|b$"}`, "view.pattern", "^(?:a|b)$"},
		{`{"t":"str","maxLength":9,"pattern":"^` + strings.Repeat("a", 255) + `$"}`, "view.pattern", "257 characters"},
		{`{"t":"int","min":2,"max":1}`, "view", "min (2) is above max (1)"},
		{`{"t":"int","min":0,"max":9007199254740992}`, "view.max", "out of range"},
		{`{"t":"num","min":-1e999,"max":1}`, "view.min", "out of range"},
		{`{"t":"list","max":1,"item":{"t":"opt","item":{"t":"bool"}}}`, "view.item", "only directly as a field"},
		{`{"t":"obj","fields":{"a":{"t":"opt","doc":"x","item":{"t":"bool"}}}}`, "view.fields.a.doc", "carries no doc"},
		{`{"t":"obj","fields":{"a-b":{"t":"bool"}}}`, "view.fields.a-b", "not a valid field name"},
		{`{"t":"obj","fields":{},"merge":"deep"}`, "view.merge", `not "replace"`},
		{`{"t":"union","tag":"k","variants":{}}`, "view.variants", "at least one"},
		{`{"t":"union","tag":"k","variants":{"a":{"t":"bool"}}}`, "view.variants.a", "a set of fields"},
		{`{"t":"union","tag":"k","variants":{"a":{"fields":{"k":{"t":"bool"}}}}}`, "view.variants.a.fields.k", "the union's tag"},
	} {
		t.Run(c.path, func(t *testing.T) { requireProblem(t, withView(t, c.schema), c.path, c.says) })
	}
}

func TestSyntaxProblemsNameTheHabit(t *testing.T) {
	for source, says := range map[string]string{
		" \n":                       "line 1, column 1: the file is empty",
		"\xff\xfe{\x00}\x00":        "line 1, column 1: the file is UTF-16",
		"{\x00}\x00":                "line 1, column 1: the file is UTF-16",
		"{\n  \"é\": 1,\n}":         "line 2, column 9: JSON allows no trailing comma",
		"{\"a\":[1, ]}":             "line 1, column 8: JSON allows no trailing comma",
		"{\"a\":1,\r\n  // why\n}":  "line 2, column 3: JSON allows no comments",
		"{\"a\":[1 /* why */]}":     "line 1, column 9: JSON allows no comments",
		"{}\n// end":                "line 2, column 1: JSON allows no comments",
		"{}{}":                      "line 1, column 3: there is more text",
		"{'a':1}":                   "line 1, column 2: JSON strings take straight double quotes",
		"{\"a\":\"caf\xe9 au\"}":    "line 1, column 10: the file is not valid UTF-8",
		"{\"a\":\"one\ntwo\"}":      "line 1, column 10: a string holds a raw line break",
		"{\"a\":[":                  "line 1, column 7: the file ends in the middle",
		"{\"a\":NaN}":               "line 1, column 6: JSON has no NaN",
		"{a:1}":                     "line 1, column 2: this is not JSON",
		"```json\n{}\n```":          "line 1, column 1: the JSON is inside a Markdown code fence",
		"[]":                        "it is an array, not an object",
		strings.Repeat("[", 10_000): "nested more than 192 levels",
	} {
		t.Run(says, func(t *testing.T) { requireProblem(t, source, "manifest", says) })
	}
}

func TestAllProblemsComeAtOnce(t *testing.T) {
	var paths []string
	for _, p := range problems(t, edited(t, `"title"`, `"doc":"","title"`, `"max": 63`, `"max": -1`, `"policy"`, `"polic"`)) {
		paths = append(paths, p.Path)
	}
	require.Equal(t, []string{"doc", "intents.move.params.x", "control.polic", "control.practice", "control.pool"}, paths)
}

func TestLimits(t *testing.T) {
	nested := func(depth int) string {
		return strings.Repeat(`{"t":"union","tag":"k","variants":{"v":{"fields":{"f":{"t":"opt","item":`, depth-1) +
			`{"t":"enum","values":["a"]}` + strings.Repeat("}}}}}", depth-1)
	}
	require.Equal(t, manifest.Union, node(t, nested(manifest.MaxDepth)).Type)
	require.ErrorContains(t, problems(t, withView(t, nested(manifest.MaxDepth+1))), "nested more than 32 deep")

	padding := strings.Repeat(" ", manifest.MaxBytes-len(full))
	parse(t, full+padding)
	requireProblem(t, full+padding+" ", "manifest", "larger than 2 MiB")
	requireProblem(t, edited(t, `["port"]`, "["+strings.Repeat("1e20,", 100_000)+"0]"), "manifest", "larger than 2 MiB")

	flood := problems(t, edited(t, `["north",`, "["+strings.Repeat("0,", 1500)))
	require.Len(t, flood, 1001)
	require.Equal(t, "there are 500 more problems", flood[1000].Cause)

	var texts strings.Builder
	for i := range 1001 {
		fmt.Fprintf(&texts, `"f%d":{"t":"str","maxLength":80},`, i)
	}
	requireProblem(t, edited(t, `"fog"`, texts.String()+`"fog"`), "manifest", "1001 fields of free text")

	var fields []string
	for i := range 20 {
		fields = append(fields, fmt.Sprintf(`"f%d":{"t":"str","maxLength":100000,"pattern":"^a{%d}$"}`, i, 50_000+i))
	}
	require.ErrorContains(t, problems(t, withView(t, `{"t":"obj","fields":{`+strings.Join(fields, ",")+`}}`)), "patterns together")
}

// Damage to the structure reaches the checks that byte-level fuzzing seldom gets to.
func TestDamagedManifestsGetProblems(t *testing.T) {
	junk := rapid.SampledFrom([]any{nil, true, -1.0, 0.5, "", "opt", "obj", "\n", []any{}, []any{nil}, map[string]any{}})
	rapid.Check(t, func(rt *rapid.T) {
		var root any
		require.NoError(rt, json.Unmarshal([]byte(full), &root))
		for range rapid.IntRange(1, 4).Draw(rt, "changes") {
			root = damage(rt, root, junk)
		}
		source, err := json.Marshal(root)
		require.NoError(rt, err)
		if m, err := manifest.Parse(source); err != nil {
			requireUseful(t, problems(t, string(source)))
		} else {
			require.Equal(rt, m, parse(rt, string(m.JSON)))
		}
	})
}
