package manifest_test

import (
	"math"
	"testing"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/seatline/seatline/internal/manifest"
)

// The guard's second opinion is a strict JSON decoder and a JSON Schema validator, neither of them ours.
func validator(t require.TestingT, n *manifest.Node) *jsonschema.Schema {
	compiler := jsonschema.NewCompiler()
	require.NoError(t, compiler.AddResource("urn:node", jsonSchema(n)))
	schema, err := compiler.Compile("urn:node")
	require.NoError(t, err)
	return schema
}

func jsonSchema(n *manifest.Node) map[string]any {
	object := func(fields []manifest.Field, properties map[string]any, required ...any) map[string]any {
		for _, f := range fields {
			properties[f.Name] = jsonSchema(f.Node)
			if !f.Optional {
				required = append(required, f.Name)
			}
		}
		return map[string]any{"type": "object", "properties": properties, "required": append([]any{}, required...), "additionalProperties": false}
	}
	var choices []any
	switch n.Type {
	case manifest.Bool:
		return map[string]any{"type": "boolean"}
	case manifest.Int:
		return map[string]any{"type": "integer", "minimum": n.Min, "maximum": n.Max}
	case manifest.Num:
		return map[string]any{"type": "number", "minimum": n.Min, "maximum": n.Max}
	case manifest.ID:
		return map[string]any{"type": "string", "pattern": "^" + n.Prefix + `_\d{1,9}$`}
	case manifest.Str:
		return map[string]any{"type": "string", "maxLength": n.MaxLength, "pattern": n.Pattern}
	case manifest.Obj:
		return object(n.Fields, map[string]any{})
	case manifest.Enum:
		for _, v := range n.Values {
			choices = append(choices, v)
		}
		return map[string]any{"enum": choices}
	case manifest.Union:
		for _, v := range n.Variants {
			choices = append(choices, object(v.Fields, map[string]any{n.Tag: map[string]any{"const": v.Name}}, n.Tag))
		}
		return map[string]any{"oneOf": choices}
	default:
		return map[string]any{"type": "array", "maxItems": n.MaxItems, "items": jsonSchema(itemOf(n))}
	}
}

var codes = []string{"type", "enum", "range", "not_integer", "pattern", "too_long", "unknown_field", "missing_field", "tag"}

// requireAgreement holds the guard to the second opinion on one text, and returns their verdict.
func requireAgreement(t require.TestingT, n *manifest.Node, schema *jsonschema.Schema, src []byte) bool {
	var want, got any
	valid := json.Unmarshal(src, &want) == nil && schema.Validate(want) == nil
	clean, violation := n.Clean(nil, src)
	require.Equal(t, violation, n.Guard(src, nil))
	require.Equal(t, valid, violation == nil, "%q: %v", src, violation)
	if !valid {
		require.Contains(t, codes, violation.Code)
		require.LessOrEqual(t, utf8.RuneCountInString(violation.Expected), 200)
		return false
	}
	require.NoError(t, json.Unmarshal(clean, &got))
	require.Equal(t, want, got)
	again, _ := n.Clean(nil, clean)
	require.Equal(t, clean, again)
	return true
}

func TestGuardAgreesWithJSONSchema(t *testing.T) {
	junk := rapid.SampledFrom([]any{nil, true, -4.0, 0.5, 1001.0, math.Ldexp(1, 53), 2e30, "", "b", "u_", "12345", []any{}, map[string]any{}})
	rapid.Check(t, func(t *rapid.T) {
		n := node(t, drawSchema(t, 3))
		schema := validator(t, n)
		require.True(t, requireAgreement(t, n, schema, n.Smallest()))

		v := drawValue(t, n)
		src, err := json.Marshal(v, json.Deterministic(true),
			jsontext.Multiline(rapid.Bool().Draw(t, "indented")), jsontext.EscapeForHTML(rapid.Bool().Draw(t, "escaped")))
		require.NoError(t, err)
		require.True(t, requireAgreement(t, n, schema, src))

		src[rapid.IntRange(0, len(src)-1).Draw(t, "at")] = rapid.SampledFrom([]byte("{}[],:\"\\ 0-.e\x00\xff")).Draw(t, "byte")
		requireAgreement(t, n, schema, src)

		src, err = json.Marshal(damage(t, v, junk), json.Deterministic(true))
		require.NoError(t, err)
		requireAgreement(t, n, schema, src)
	})
}

func FuzzGuard(f *testing.F) {
	var nodes []*manifest.Node
	var schemas []*jsonschema.Schema
	for i, source := range append([]string{shapes, `{"t":"obj","fields":{"a":` + point + `,"a_long_name":` + ints + `,"eight":` + integer + "}}"}, leafSchemas...) {
		n := node(f, source)
		nodes, schemas = append(nodes, n), append(schemas, validator(f, n))
		f.Add(uint8(i), n.Smallest())
	}
	f.Add(uint8(0), []byte(` {"parts" : [{"s":"\\\"}\ud83d\ude00","n":-1.5e+0,"kind":"b"}], "k\u0069nd":"a"}`))
	f.Fuzz(func(t *testing.T, which uint8, src []byte) {
		i := int(which) % len(nodes)
		requireAgreement(t, nodes[i], schemas[i], src)
	})
}
