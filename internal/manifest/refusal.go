package manifest

import (
	"slices"
	"strconv"
	"strings"
)

// The closed set of a Violation's codes.
const (
	codeType         = "type"
	codeEnum         = "enum"
	codeRange        = "range"
	codeNotInteger   = "not_integer"
	codePattern      = "pattern"
	codeTooLong      = "too_long"
	codeUnknownField = "unknown_field"
	codeMissingField = "missing_field"
	codeTag          = "tag"
)

const (
	unknownKey = "?"
	wellFormed = "well-formed JSON"
)

// refusal is a violation on its way out. Its path is gathered while the guard unwinds, so success pays nothing for it.
type refusal struct {
	code, expected string
	path           []segment // innermost first
}

// segment is a field, or else an item of a list.
type segment struct {
	field string
	item  int
}

// refuse, inField and inItem return false, for the walk to pass on.
func (g *guard) refuse(code, expected string) bool {
	g.refusal = refusal{code: code, expected: expected}
	return false
}

func (g *guard) inField(name string) bool {
	g.refusal.path = append(g.refusal.path, segment{field: name})
	return false
}

func (g *guard) inItem(i int) bool {
	g.refusal.path = append(g.refusal.path, segment{item: i})
	return false
}

// violation finishes the refusal. Given the name of the root's type, Expected starts with the type that was missed.
func (r *refusal) violation(typeName string) *Violation {
	var path, lookup strings.Builder
	for _, s := range slices.Backward(r.path) {
		if s.field == "" {
			path.WriteString("[" + strconv.Itoa(s.item) + "]")
			lookup.WriteString("[number]")
			continue
		}
		if path.Len() > 0 {
			path.WriteByte('.')
		}
		path.WriteString(s.field)
		if s.field != unknownKey {
			lookup.WriteString(`["` + s.field + `"]`)
		}
	}
	expected := r.expected
	if typeName != "" {
		expected = clip(typeName+lookup.String(), maxExpected/2) + ": " + expected
	}
	return &Violation{Code: r.code, Path: path.String(), Expected: clip(expected, maxExpected)}
}
