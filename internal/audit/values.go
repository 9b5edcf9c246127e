package audit

import (
	"maps"
	"slices"
	"strings"

	"github.com/seatline/seatline/internal/manifest/pattern"
)

const (
	// longestString is one past the longest str, and longestID past the longest id.
	longestString, longestID = 100_001, 32
	// maxValueBytes leaves room for two values in a request.
	maxValueBytes = 450_000
)

// shape is the part of JSON Schema that the service writes.
type shape struct {
	Type       string            `json:"type"`
	Enum       []string          `json:"enum"`
	Pattern    string            `json:"pattern"`
	MaxLength  *int              `json:"maxLength"`
	Minimum    *float64          `json:"minimum"`
	Maximum    *float64          `json:"maximum"`
	MaxItems   *int              `json:"maxItems"`
	Items      *shape            `json:"items"`
	AnyOf      []*shape          `json:"anyOf"`
	Properties map[string]*shape `json:"properties"`
	Required   []string          `json:"required"`
}

// variant is a value with one place in it at, or past, a bound. Which of the two it is, the validator says.
type variant struct {
	path, what string
	// make is put off, since a large schema has more variants than are sent. It is nil for one too large to send.
	make func() any
}

func (v variant) String() string { return v.path + " " + v.what }

// The variants that other code tells apart.
const (
	atSmallest = "at its smallest"
	atMinimum  = "at its minimum"
	atMaximum  = "at its maximum"
	atFullest  = "at its most items"
	tooFull    = "with an item too many"
	marked     = "as marked text"
	asNull     = "as null"
)

// varier makes the variants of a schema, the same on every run but for the mark.
type varier struct {
	mark     string
	patterns map[patternKey]*pattern.Pattern
	all      []variant
}

type patternKey struct {
	source string
	limit  int
}

// variants starts from base, or if that is nil from the smallest value.
func variants(s *shape, base any, path, mark string) []variant {
	v := &varier{mark: mark, patterns: map[patternKey]*pattern.Pattern{}}
	v.vary(s, base, path, func(value any) any { return value })
	return v.all
}

// vary lists the variants of one place. Within puts a value of that place into the whole.
func (v *varier) vary(s *shape, base any, path string, within func(any) any) {
	if s == nil {
		return
	}
	later := func(what string, value func() any) {
		v.all = append(v.all, variant{path, what, func() any { return within(value()) }})
	}
	add := func(what string, value any) { later(what, func() any { return value }) }
	add(asNull, nil)
	if s.Type == "boolean" {
		add("as a number", 1)
	} else {
		add("as a boolean", true)
	}
	for _, branch := range s.AnyOf {
		v.vary(branch, nil, path+branch.tag(), within)
	}
	switch {
	case s.AnyOf != nil:
	case len(s.Enum) > 0:
		add(atMinimum, s.Enum[0])
		add(atMaximum, s.Enum[len(s.Enum)-1])
		add("in capitals", strings.ToUpper(s.Enum[0]))
		add(marked, v.mark)
	case s.Type == "string":
		v.varyText(s, later)
	case s.Type == "integer" || s.Type == "number":
		varyNumber(s, add)
	case s.Type == "boolean":
		add(atMinimum, false)
		add(atMaximum, true)
	case s.Type == "array":
		item := v.smallest(s.Items)
		if items, _ := base.([]any); len(items) > 0 {
			item = items[0]
		}
		add(atSmallest, []any{})
		for extra, what := range []string{atFullest, tooFull} {
			if s.MaxItems != nil && (*s.MaxItems < 0 || *s.MaxItems > maxValueBytes/(len(encode(item))+1)) {
				v.all = append(v.all, variant{path: path, what: what})
			} else if s.MaxItems != nil {
				later(what, func() any { return slices.Repeat([]any{item}, *s.MaxItems+extra) })
			}
		}
		v.vary(s.Items, item, path+"[]", func(value any) any { return within([]any{value}) })
	case s.Type == "object":
		members, given := base.(object)
		if !given {
			members = v.smallest(s).(object)
		}
		add(atSmallest, members)
		later("with an unknown member", func() any { return with(members, v.mark, v.mark) })
		for _, name := range s.Required {
			later("without "+name, func() any { rest := maps.Clone(members); delete(rest, name); return rest })
		}
		for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
			v.vary(s.Properties[name], members[name], path+"."+name, func(value any) any { return within(with(members, name, value)) })
		}
	}
}

func with(members object, name string, value any) object {
	changed := object{}
	maps.Copy(changed, members)
	changed[name] = value
	return changed
}

// tag names a branch of a union, whose first required member is its tag.
func (s *shape) tag() string {
	if s == nil || len(s.Required) == 0 || s.Properties[s.Required[0]] == nil {
		return ""
	}
	return "(" + strings.Join(s.Properties[s.Required[0]].Enum, "|") + ")"
}
