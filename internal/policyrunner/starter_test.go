package policyrunner_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/policyrunner"
)

var starters = sources{
	"lib/scale.js": "export const scale = (n, by) =>\n  n.valueOf() * by",
	"plain.js": `import { scale } from "./lib/scale.js";
		export const detail = ["units"];
		export const knobs = { type: "object", properties: { by: { type: "integer", maximum: 2 + 3, default: 2 } } };
		export const createPolicy = (knobs) => (obs) => [scale(obs.n || null, knobs.by), knobs];`,
	"object.js": `class Policy {
			modes = { calm: {} }; defaultDirective = { mode: "calm" }; detail = "all";
			init(data) { this.size = data.size }
			think(obs, directive) { return [this.size, directive.mode] }
		}
		export const createPolicy = () => new Policy();`,
	"nothing.js":  `export function createPolicy() {}`,
	"throws.js":   "export function createPolicy() {\n  throw new Error('no');\n}",
	"loops.js":    `for (;;);`,
	"unusable.js": `export const knobs = { type: 7 }, createPolicy = () => () => []`,
	"huge.js":     `export const knobs = { title: "x".repeat(1e5) }, createPolicy = () => () => []`,
}

func TestAStarterGetsItsKnobsWithDefaults(t *testing.T) {
	m := withKit(t, starters)
	in := deployed(t, m, artifact{From: "kit/plain.js"})
	assert.Equal(t, `6,{"by":2}`, reply(t, in, 3))
	assert.Equal(t, []string{"units"}, in.Detail())
	assert.Regexp(t, `^threw kit/lib/scale.js:2:`, place(failure(t, in, 0)))

	in = deployed(t, m, artifact{From: "kit/plain.js", Knobs: []byte(`{"by": 5, "__proto__": "\");throw 1//"}`)})
	assert.Equal(t, `15,{"__proto__":"\");throw 1//","by":5}`, reply(t, in, 3), "knobs are data")
}

func TestAStarterMayBeAnObject(t *testing.T) {
	in := deployed(t, withKit(t, starters), artifact{From: "kit/object.js"})
	require.NoError(t, in.Init([]byte(`{"size":4}`)))
	assert.Equal(t, `4,"calm"`, reply(t, in, 0))
	assert.Equal(t, []string{"map", "units"}, in.Detail())
}

func TestAStarterIsForkedByImportingIt(t *testing.T) {
	fork := oneModule(`import { createPolicy } from "./kit/plain.js"; export const think = createPolicy({ by: 9 })`)
	assert.Equal(t, `27,{"by":9}`, reply(t, deployed(t, withKit(t, starters), fork), 3))
	fork.Modules["kit/lib/scale.js"] = `export const scale = (n, by) => n + by`
	assert.Equal(t, `12,{"by":9}`, reply(t, deployed(t, withKit(t, starters), fork), 3))
}

func TestFaultyStartersAndKnobs(t *testing.T) {
	m := withKit(t, starters, quick)
	for _, c := range []struct{ from, knobs, want string }{
		{"plain.js", `{"by": 777}`, `^bad_module: knobs.by must meet "maximum": 5$`},
		{"plain.js", `{"by": 1, "by": 2}`, `^bad_module: .*no key twice`},
		{"plain.js", `[]`, `^bad_module: knobs must be a JSON object$`},
		{"object.js", `{"any": 1}`, `^bad_module: knobs has an unknown member`},
		{"lib/scale.js", "", `^missing_export: .*createPolicy`},
		{"nothing.js", "", `^missing_export: .*think`},
		{"throws.js", "", `^threw: Error: no \(kit/throws.js:2:`},
		{"loops.js", "", `^timeout`},
		{"unusable.js", "", `^bad_module: .*not a usable JSON Schema`},
		{"huge.js", "", `^too_large`},
	} {
		assert.Regexp(t, c.want, refused(t, m, artifact{From: "kit/" + c.from, Knobs: []byte(c.knobs)}).Error())
	}
	m.Starters = nil
	assert.Equal(t, policyrunner.BadModule, refused(t, m, artifact{From: "kit/plain.js"}).Code, "a skill file is not yet a starter")
}
