package knobs

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
)

// describe words each violation from the schema's side, because the library's own messages quote the value.
func describe(schema any, err error) error {
	root, ok := errors.AsType[*jsonschema.ValidationError](err)
	if !ok {
		return errors.New("the knobs do not fit the starter's schema")
	}
	declared := map[string]bool{}
	gatherNames(schema, declared)
	var lines []string
	var visit func(e *jsonschema.ValidationError)
	visit = func(e *jsonschema.ValidationError) {
		switch e.ErrorKind.(type) {
		case *kind.Schema, *kind.Group, *kind.Reference, *kind.AllOf:
			for _, cause := range e.Causes {
				visit(cause)
			}
		default:
			lines = append(lines, place(e.InstanceLocation, declared)+" "+demand(schema, e))
		}
	}
	visit(root)
	slices.Sort(lines) // The library walks maps.
	return errors.New(strings.Join(slices.Compact(lines), "; "))
}

func gatherNames(schema any, names map[string]bool) {
	switch node := schema.(type) {
	case []any:
		for _, item := range node {
			gatherNames(item, names)
		}
	case map[string]any:
		for name := range properties(node) {
			names[name] = true
		}
		for _, member := range node {
			gatherNames(member, names)
		}
	}
}

func properties(schema any) map[string]any {
	members, _ := child(schema, "properties").(map[string]any)
	return members
}

// place spells a location with declared names and small indices, and "?" for any other key.
func place(location []string, declared map[string]bool) string {
	path := "knobs"
	for _, token := range location {
		if declared[token] {
			path += "." + token
		} else if i, err := strconv.ParseUint(token, 10, 16); err == nil {
			path += fmt.Sprintf("[%d]", i)
		} else {
			path += ".?"
		}
	}
	return path
}

var unescapeToken = strings.NewReplacer("~1", "/", "~0", "~")

// demand quotes the keyword that was not met.
func demand(schema any, e *jsonschema.ValidationError) string {
	keywords := e.ErrorKind.KeywordPath()
	at, err := url.Parse(e.SchemaURL)
	if err != nil || len(keywords) == 0 {
		return "is not allowed by the schema"
	}
	for _, token := range strings.Split(at.Fragment, "/")[1:] {
		schema = child(schema, unescapeToken.Replace(token))
	}
	if keywords[0] == "additionalProperties" {
		return "has an unknown member: the known ones are [" + strings.Join(slices.Sorted(maps.Keys(properties(schema))), ", ") + "]"
	}
	wanted, _ := json.Marshal(child(schema, keywords[0])) // It came from JSON.
	return fmt.Sprintf("must meet %q: %.300s", keywords[0], wanted)
}

func child(node any, token string) any {
	switch node := node.(type) {
	case map[string]any:
		return node[token]
	case []any:
		if i, err := strconv.Atoi(token); err == nil && i >= 0 && i < len(node) {
			return node[i]
		}
	}
	return nil
}
