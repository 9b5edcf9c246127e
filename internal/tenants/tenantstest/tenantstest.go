// Package tenantstest makes small manifests for tests that need a game to be registered.
package tenantstest

import (
	"fmt"
	"strings"
)

const template = `{
  "id": %q, "version": %q, "title": "Duel", "doc": "Outlast the other side.", "tickRate": 10,
  "teams": {"t": "enum", "values": ["west", "east"]},
  "roles": {"t": "enum", "values": ["lead"]},
  "errors": {"t": "enum", "values": ["blocked"]},
  "opponents": {"t": "enum", "values": ["easy"]},
  "roleDocs": {"lead": "Plays the side."},
  "topics": {},
  "intents": {"pass": {"roles": ["lead"], "params": {}, "doc": "Do nothing."}},
  "observation": {"t": "obj", "fields": {"tick": {"t": "int", "min": 0, "max": 1000}%s}},
  "view": {"t": "obj", "fields": {}},
  "report": {"t": "obj", "fields": {}},
  "event": {"t": "obj", "fields": {"tick": {"t": "int", "min": 0, "max": 1000}, "kind": {"t": "enum", "values": ["hit"]}}},
  "directive": {"t": "obj", "fields": {}},
  "skills": [],
  "control": {"intents": {"perSecond": 10, "burst": 10}}
}`

// Manifest returns a valid manifest whose observation has the named free-text fields.
func Manifest(game, version string, freeText ...string) []byte {
	var fields strings.Builder
	for _, name := range freeText {
		fmt.Fprintf(&fields, `, %q: {"t": "str", "maxLength": 200}`, name)
	}
	return fmt.Appendf(nil, template, game, version, fields.String())
}
