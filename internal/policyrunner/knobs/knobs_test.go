package knobs_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/policyrunner/knobs"
)

const schema = `{"type": "object", "additionalProperties": false, "required": ["reach"],
	"$defs": {"mood": {"enum": ["calm", "bold"], "default": "calm"}},
	"properties": {
		"reach": {"type": "integer", "maximum": 9, "default": 3},
		"mood": {"$ref": "#/$defs/mood"},
		"route": {"items": {"type": "string", "pattern": "^[a-c]$"}},
		"weights": {"additionalProperties": {"type": "number"}, "propertyNames": {"maxLength": 6}},
		"a/b c": {"anyOf": [{"type": "boolean"}, {"const": 1}]}}}`

func TestDefaultsFillWhatIsLeftOut(t *testing.T) {
	for given, want := range map[string]string{
		`{}`:                           `{"mood":"calm","reach":3}`,
		`{"route": ["a"], "reach": 0}`: `{"mood":"calm","reach":0,"route":["a"]}`,
	} {
		filled, err := knobs.Fill([]byte(schema), []byte(given))
		require.NoError(t, err)
		assert.Equal(t, want, string(filled))
	}
}

func TestErrorsQuoteOnlyTheSchema(t *testing.T) {
	for given, want := range map[string]string{
		`"SECRET"`:                      `knobs must be a JSON object`,
		`{"reach": 777}`:                `knobs.reach must meet "maximum": 9`,
		`{"route": ["a", "SECRET"]}`:    `knobs.route[1] must meet "pattern": "^[a-c]$"`,
		`{"SECRET": 1}`:                 `knobs has an unknown member: the known ones are [a/b c, mood, reach, route, weights]`,
		`{"weights": {"SECRET": "x"}}`:  `knobs.weights.? must meet "type": "number"`,
		`{"a/b c": "SECRET"}`:           `knobs.a/b c must meet "anyOf": [{"type":"boolean"},{"const":1}]`,
		`{"reach": "SECRET","mood": 7}`: `knobs.mood must meet "enum": ["calm","bold"]; knobs.reach must meet "type": "integer"`,
	} {
		_, err := knobs.Fill([]byte(schema), []byte(given))
		assert.EqualError(t, err, want)
	}
	_, err := knobs.Fill([]byte(schema), []byte(`{"weights": {"SECRET too long": 1}}`))
	require.Error(t, err)
	assert.NotContains(t, err.Error(), "SECRET")
}

func TestASchemaCannotReachAFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "open.json")
	require.NoError(t, os.WriteFile(path, []byte(`{}`), 0o600))
	for _, keyword := range []string{"$ref", "$schema"} {
		_, err := knobs.Fill([]byte(`{"`+keyword+`": "file://`+filepath.ToSlash(path)+`"}`), []byte(`{}`))
		assert.ErrorContains(t, err, "not a usable JSON Schema", keyword)
	}
	_, err := knobs.Fill([]byte(`{"$schema": "http://json-schema.org/draft-07/schema#"}`), []byte(`{}`))
	assert.NoError(t, err, "the standard drafts are built in")
}
