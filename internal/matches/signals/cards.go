package signals

import (
	"reflect"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/seatline/seatline/internal/manifest"
)

// recipients are the sender's teammates that a signal names, and that have a card for it.
func recipients(m *manifest.Manifest, from, kind string, signal jsontext.Value) (roles []string) {
	var params map[string]any
	_ = json.Unmarshal(signal, &params) // the guard has passed it
	for _, role := range m.Roles.Values {
		named := params["to"] == role || params["to"] == manifest.Everyone
		if role != from && named && slices.ContainsFunc(m.Signals.Cards[role], func(c manifest.Card) bool { return c.Kind == kind && fits(c.Where, params) }) {
			roles = append(roles, role)
		}
	}
	return roles
}

// fits reports whether each param that a card's "where" names has that value, or one of those values.
// Whatever else "where" holds is there to be read.
func fits(where []byte, params map[string]any) bool {
	var wanted map[string]any
	_ = json.Unmarshal(where, &wanted)
	for name, want := range wanted {
		have, isParam := params[name]
		is := func(value any) bool { return reflect.DeepEqual(value, have) }
		if choices, _ := want.([]any); isParam && !is(want) && !slices.ContainsFunc(choices, is) {
			return false
		}
	}
	return true
}
