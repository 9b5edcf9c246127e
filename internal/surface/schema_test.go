package surface_test

import (
	"bytes"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/seatline/seatline/internal/surface"
)

// validator compiles a schema, which also checks it against the 2020-12 metaschema.
func validator(t require.TestingT, schema []byte) func(value []byte) error {
	read := func(data []byte) any {
		v, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
		require.NoError(t, err)
		return v
	}
	compiler := jsonschema.NewCompiler()
	require.NoError(t, compiler.AddResource("urn:test", read(schema)))
	compiled, err := compiler.Compile("urn:test")
	require.NoError(t, err)
	return func(value []byte) error { return compiled.Validate(read(value)) }
}

func TestJSONSchemaAgreesWithTheGuard(t *testing.T) {
	verdicts := map[bool]int{}
	rapid.Check(t, func(t *rapid.T) {
		fields := sized{probe: string(encode(t, drawNode(t, 3)))}.manifest(t).Observation.Fields
		node := fields[len(fields)-1].Node
		validate := validator(t, surface.JSONSchema(node))
		for range 30 {
			value := encode(t, values{t, true}.of(node))
			_, violation := node.Clean(nil, value)
			require.Equal(t, violation == nil, validate(value) == nil, "%s: the guard says %v", value, violation)
			verdicts[violation == nil]++
		}
	})
	assert.Greater(t, min(verdicts[true], verdicts[false]), 100, "the values must fall on both sides")
}

func TestJSONSchemaKeepsOrderAndDocs(t *testing.T) {
	m := awkward(t, `{"score": {"t": "int", "min": 0, "max": 100}}`,
		`{"z": {"t": "int", "min": 0, "max": 9007199254740991, "doc": "Last."}, "a": {"t": "opt", "item": {"t": "bool"}}}`)
	assert.Equal(t, `{"$schema":"https://json-schema.org/draft/2020-12/schema","type":"object","properties":{`+
		`"z":{"type":"integer","description":"Last.","minimum":0,"maximum":9007199254740991},"a":{"type":"boolean"}},`+
		`"required":["z"],"additionalProperties":false}`, string(surface.JSONSchema(m.Report)))
}

func TestIntentSchemasAgreeWithTheGuard(t *testing.T) {
	m := awkward(t)
	s := surface.New(m)
	byTopic := validator(t, []byte(topic(t, s, "schema/intent")))
	byTool := validator(t, tool(t, s, "game_act").InputSchema)
	rapid.Check(t, func(t *rapid.T) {
		in := rapid.SampledFrom(m.Intents).Draw(t, "kind")
		intent := encode(t, values{t, true}.object(in.Params, map[string]any{"kind": in.Kind}))
		_, _, violation := m.CleanIntent(nil, intent)
		valid := violation == nil
		require.Equal(t, valid, byTopic(intent) == nil, "%s", intent)
		// The tool leaves a signal's params to the guard.
		if valid || !in.IsSignal() {
			require.Equal(t, valid, byTool([]byte(`{"intents":[`+string(intent)+`]}`)) == nil, "%s", intent)
		}
	})
}
