package hosted

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/seatline/seatline/internal/commanders/settings"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/sdk/go/game"
)

// quote takes a name from the manifest or the link, none of which needs escaping.
func quote(name string) string { return `"` + name + `"` }

func seatJSON(seat game.Seat) string {
	return `{"team":"` + seat.Team + `","role":"` + seat.Role + `"}`
}

func listJSON(names []string) string {
	if len(names) == 0 {
		return "[]"
	}
	return marshal(names)
}

// marshal takes values of our own, which always marshal.
func marshal(value any) string {
	text, _ := json.Marshal(value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	return string(text)
}

// mandateJSON spells a mandate the same, whether it comes from a command or from the record.
func mandateJSON(m *manifest.Manifest, mandate game.Mandate) (string, error) {
	shown := settings.Mandate{Autonomy: mandate.Autonomy, WhenAbsent: mandate.WhenAbsent}
	var violation *manifest.Violation
	if shown.Directive, violation = m.Directive.Clean(nil, mandate.Directive); violation == nil && m.Limits != nil && len(mandate.Limits) > 0 {
		shown.Limits, violation = m.Limits.Clean(nil, mandate.Limits)
	}
	if violation != nil {
		return "", violation
	}
	text, err := json.Marshal(shown)
	return string(text), err
}

// decode reads a method's reply as what it must be, or fails the match.
func decode[T any](s *session, method string, reply []byte, must string) (value T) {
	if jsontext.Value(reply).Kind() == 'n' || json.Unmarshal(reply, &value) != nil {
		s.fail(badOutput(method, "it must return %s, and returned %.80s", must, reply))
	}
	return value
}

// guard fails the match unless a method's output fits one of the manifest's schemas.
func (s *session) guard(method, member string, schema *manifest.Node, output []byte) {
	if violation := schema.Guard(output, nil); violation != nil {
		s.fail(badOutput(method, "its result at tick %d does not fit the manifest's %s: %v", s.tick, member, violation))
	}
}
