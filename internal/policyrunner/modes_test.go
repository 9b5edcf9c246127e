package policyrunner_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/policyrunner"
)

const steered = `const modes = { hunt: { doc: "Chase one.", params: { reach: { t: "int", min: 1, max: 9 } } }, rest: {} };
	const defaultDirective = { mode: "rest" };
	function think(obs, directive) { const seen = JSON.stringify(directive); directive.params.spoiled = true; return [JSON.parse(seen)] }`

func TestThinkGetsTheDirectiveOrTheDefault(t *testing.T) {
	runner := run(t, steered)
	assert.Equal(t, `{"mode":"rest","params":{}}`, reply(t, runner, 0))
	modes, err := policyrunner.ParseModes(runner.Modes())
	require.NoError(t, err)
	assert.Equal(t, runner.Modes(), modes.JSON)

	hunt, violation := modes.Directive("hunt", []byte(` {"reach": 3.0}`))
	require.Nil(t, violation)
	assert.Equal(t, `{"mode":"hunt","params":{"reach":3}}`, string(hunt))
	for range 2 {
		result, err := runner.Think(observation(0), hunt)
		require.NoError(t, err)
		assert.Equal(t, [][]byte{hunt}, result.Intents)
	}
	assert.Equal(t, `{"mode":"rest","params":{}}`, reply(t, runner, 0))

	result, err := runner.Think(observation(0), []byte(`{"mode":"hunt","params":{"reach":10}}`))
	require.ErrorAs(t, err, &violation)
	assert.Zero(t, result.Fuel, "an unchecked directive never reaches the policy")
}

func TestDirectivesAreGuarded(t *testing.T) {
	modes, err := policyrunner.ParseModes(load(t, steered).Modes())
	require.NoError(t, err)
	for _, c := range []struct{ mode, params, code, path string }{
		{"SECRET", "", "enum", "mode"},
		{"hunt", "", "missing_field", "params.reach"},
		{"hunt", `{"reach":0}`, "range", "params.reach"},
		{"rest", `{"SECRET":1}`, "unknown_field", "params.?"},
		{"rest", `null`, "type", "params"},
		{"rest", `{},"mode":"hunt"`, "type", "params"},
	} {
		directive, violation := modes.Directive(c.mode, []byte(c.params))
		require.NotNil(t, violation, c)
		assert.Nil(t, directive)
		assert.Equal(t, manifest.Violation{Code: c.code, Path: c.path, Expected: violation.Expected}, *violation)
		assert.NotContains(t, violation.Error(), "SECRET")
	}
}

func TestAPolicyWithoutModesGetsUndefined(t *testing.T) {
	for _, own := range []string{"", `const modes = ["attack"];`, `const modes = { attack() {} };`, `const modes = { a: { speed: 1n } };`, `let modes = {};`} {
		in := load(t, own+`const think = (obs, directive) => [typeof directive]`)
		assert.Nil(t, in.Modes(), own)
		result, err := in.Think(observation(0), []byte(`{"mode":"rest","params":{}}`))
		require.NoError(t, err)
		assert.Equal(t, `"undefined"`, string(result.Intents[0]))
	}
}

func TestAFaultyDeclarationFailsLoad(t *testing.T) {
	const rest = `, defaultDirective = { mode: "a" }`
	for declaration, path := range map[string]string{
		`modes = { a: {} }`:                "defaultDirective",
		`defaultDirective = { mode: "a" }`: "modes",
		`modes = {}` + rest:                "modes",
		`modes = { "a b": {} }` + rest:     `modes\["a b"\]`,
		`modes = { b: {} }` + rest:         "defaultDirective.mode",

		`modes = { a: { param: {} } }` + rest:                     "modes.a.param",
		`modes = { a: { params: { n: { t: "int" } } } }` + rest:   "modes.a.params.n.min",
		`modes = { a: { params: { on: { t: "bool" } } } }` + rest: "defaultDirective.params.on",
		`modes = { a: { doc: "x".repeat(4000) } }` + rest:         "modes",

		`modes = Object.fromEntries([..."abcdefghijklmnopq"].map(m => [m, {}]))` + rest: "modes",
	} {
		_, err := engine.Load(game(t), js("const "+declaration+idle), 1)
		assert.Regexp(t, `^bad_output: `+path+`: .+\. Fix: .+`, asError(t, err).Error())
	}
	for _, data := range []string{"", "null", "[]", `{"modes":{"a":{}},"defaultDirective":7}`, `{"modes":{"a":7},"defaultDirective":{}}`} {
		_, err := policyrunner.ParseModes([]byte(data))
		assert.NotContains(t, asError(t, err).Message, "manifest:", data)
	}
}
