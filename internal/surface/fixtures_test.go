package surface_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/manifest"
)

func parse(t require.TestingT, text string) *manifest.Manifest {
	m, err := manifest.Parse([]byte(text))
	require.NoError(t, err)
	return m
}

// awkward parses testdata/awkward.json after replacing each old text, which must occur, with a new one.
func awkward(t require.TestingT, oldNew ...string) *manifest.Manifest {
	data, err := os.ReadFile("testdata/awkward.json")
	require.NoError(t, err)
	text := string(data)
	for i := 0; i < len(oldNew); i += 2 {
		require.Contains(t, text, oldNew[i])
		text = strings.Replace(text, oldNew[i], oldNew[i+1], 1)
	}
	return parse(t, text)
}

// withoutSignals are the edits that take the signals out of the awkward manifest.
var withoutSignals = []string{
	`"signals": {"kinds": {"help": {"roles": ["scout"], "params": {}, "doc": "Ask for help."}}, "cards": {"lead": [{"kind": "help"}]}},`, "",
	",\n    " + `"signals": {"perSecond": 1, "burst": 2, "maxOpen": 2, "ttlTicks": 100, "keepTicks": 100}`, "",
}

// sized describes a manifest by how many it has of each thing. A zero count means one.
type sized struct {
	kinds, roles, fields, events, values, sections, topics, bots int
	// With any starters, the game has every mode that has a tool.
	starters int
	// nameLen pads each name with pad, or with x.
	nameLen  int
	pad      string
	doc      string
	noPolicy bool
	// probe is the schema of one more observation field, and skill the text of one more skill file.
	probe, skill string
}

func (z sized) names(prefix string, n int) []string {
	list := make([]string, max(n, 1))
	for i := range list {
		list[i] = fmt.Sprint(prefix, i)
		pad := "x"
		if z.pad != "" && prefix != "field" && prefix != "guide" && prefix != "starter" {
			pad = z.pad
		}
		list[i] += strings.Repeat(pad, max(0, z.nameLen-len(list[i])))
	}
	return list
}

func (z sized) manifest(t require.TestingT) *manifest.Manifest {
	type object = map[string]any
	enum := func(prefix string, n int) object { return object{"t": "enum", "values": z.names(prefix, n)} }
	obj := func(fields object) object { return object{"t": "obj", "fields": fields} }
	doc := z.doc + "Text."
	cell := object{"t": "int", "min": 0, "max": 63, "doc": doc}

	roles := z.names("role", z.roles)
	roleDocs, defaults, intents, fields, topics := object{}, object{}, object{}, object{}, object{}
	for _, role := range roles {
		roleDocs[role], defaults[role] = doc, []string{}
	}
	for i, kind := range z.names("kind", z.kinds) {
		params := object{"x": cell, "y": cell}
		if i == 0 {
			params["item"] = enum("value", z.values)
		}
		intents[kind] = object{"roles": []string{roles[i%len(roles)]}, "doc": doc, "params": params}
	}
	for _, name := range z.names("field", z.fields) {
		fields[name] = cell
	}
	if z.probe != "" {
		fields["probe"] = json.RawMessage(z.probe)
	}
	for _, name := range z.names("guide", z.topics) {
		topics[name] = object{"summary": strings.Repeat("s", 160), "text": doc}
	}
	control := object{"intents": object{"perSecond": 100, "burst": 100}}
	if !z.noPolicy {
		control["policy"] = object{"runtimes": []string{"js"}, "hz": 20, "msPerCall": 5, "memoryBytes": 1 << 24,
			"maxArtifactBytes": 100000, "maxIntentsPerCall": 4, "maxLogLines": 10, "maxLogLineBytes": 100}
	}
	files := object{"SKILL.md": "---\nname: notes\ndescription: Notes.\n---\n", "long.md": "#" + z.skill}
	m := object{
		"id": "sized", "version": "1", "title": strings.Repeat("🎲", 200), "doc": doc, "tickRate": 20,
		"teams": enum("team", 2), "roles": enum("role", z.roles), "errors": enum("error", 1), "opponents": enum("bot", z.bots),
		"roleDocs": roleDocs, "topics": topics, "intents": intents, "control": control,
		"observation": obj(fields), "view": obj(object{}), "report": obj(object{}), "directive": obj(object{}),
		"event":  obj(object{"tick": cell, "kind": enum("event", z.events)}),
		"skills": []object{{"name": "notes", "description": "Notes.", "files": files}},
	}
	if z.starters > 0 {
		starters := object{}
		for _, name := range z.names("starter", z.starters) {
			files[name+".js"], starters["notes/"+name+".js"] = "//", object{"summary": doc}
		}
		m["starters"], m["matchOptions"] = starters, obj(object{})
		control["policy"].(object)["runtimes"] = []string{"js", "wasm"}
		control["sequence"], control["chat"] = object{"maxSteps": 1000, "maxTicksAhead": 100000, "minSpacingTicks": 1}, object{"maxTellChars": 500, "maxSayChars": 280}
		control["practice"], control["pool"] = object{"maxTicks": 10_000_000, "concurrent": 1}, object{"maxPublishedPerPrincipal": 1}
	}
	if z.sections > 0 {
		m["observationScope"] = object{"sections": enum("section", z.sections), "defaults": defaults}
	}
	return parse(t, string(encode(t, m)))
}

func encode(t require.TestingT, v any) []byte {
	data, err := json.Marshal(v)
	require.NoError(t, err)
	return data
}

// samples are manifests from the smallest to ones that overflow every budget.
func samples(t require.TestingT) map[string]*manifest.Manifest {
	return map[string]*manifest.Manifest{
		"small":      sized{kinds: 4, fields: 6, events: 4}.manifest(t),
		"no policy":  sized{noPolicy: true}.manifest(t),
		"wasm only":  awkward(t, `["js", "wasm"]`, `["wasm"]`),
		"every mode": awkward(t),
		"long docs":  sized{kinds: 2, doc: strings.Repeat("é", 1900)}.manifest(t),
		"200 kinds":  sized{kinds: 200, nameLen: 48}.manifest(t),
		"huge enum":  sized{values: 1000, nameLen: 48}.manifest(t),
		"huge":       sized{kinds: 2000, roles: 60, fields: 250, events: 500, sections: 60, topics: 200, nameLen: 48, pad: "<"}.manifest(t),
	}
}
