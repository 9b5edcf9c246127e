// Package knobs checks a starter's settings against the JSON Schema that the starter exports.
//
// A schema can refer to nothing outside itself. It can still take any time to apply, so the service calls this
// package in a child process.
package knobs

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

const schemaURL = "starter:knobs"

// Fill gives knobs, a JSON object, with the schema's top-level defaults for the members that it lacks and with
// its keys sorted, if that passes the schema. An error is built from the schema, and never quotes the knobs.
func Fill(schema, knobs []byte) ([]byte, error) {
	document, compiled, err := compile(schema)
	if err != nil {
		return nil, fmt.Errorf("the starter's knobs are not a usable JSON Schema: %w", err)
	}
	given, _ := jsonschema.UnmarshalJSON(bytes.NewReader(knobs)) // What is not JSON is no object either.
	values, ok := given.(map[string]any)
	if !ok {
		return nil, errors.New("knobs must be a JSON object")
	}
	for name, value := range defaults(compiled) {
		if _, set := values[name]; !set {
			values[name] = value
		}
	}
	if err := compiled.Validate(values); err != nil {
		return nil, describe(document, err)
	}
	return json.Marshal(values)
}

// Defaults gives the schema's top-level defaults as a JSON object, whether or not that passes the schema.
func Defaults(schema []byte) ([]byte, error) {
	_, compiled, err := compile(schema)
	if err != nil {
		return nil, err
	}
	return json.Marshal(defaults(compiled))
}

func compile(schema []byte) (document any, compiled *jsonschema.Schema, err error) {
	if document, err = jsonschema.UnmarshalJSON(bytes.NewReader(schema)); err != nil {
		return nil, nil, err
	}
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{}) // The default one opens files.
	if err := compiler.AddResource(schemaURL, document); err != nil {
		return nil, nil, err
	}
	compiled, err = compiler.Compile(schemaURL)
	return document, compiled, err
}

func defaults(schema *jsonschema.Schema) map[string]any {
	values := map[string]any{}
	for name, property := range schema.Properties {
		if property.Default == nil && property.Ref != nil {
			property = property.Ref
		}
		if property.Default != nil {
			values[name] = *property.Default
		}
	}
	return values
}
