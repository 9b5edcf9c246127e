package audit

import (
	"math"
	"math/rand/v2"
	"strings"

	"github.com/seatline/seatline/internal/manifest/pattern"
)

func varyNumber(s *shape, add func(string, any)) {
	past := func(what string, bound, direction float64) {
		value := math.Nextafter(bound, math.Inf(int(direction)))
		if s.Type == "integer" {
			value = bound + direction
		}
		if !math.IsInf(value, 0) {
			add(what, value)
		}
	}
	least := 1.0
	if s.Minimum != nil {
		least = *s.Minimum
		add(atMinimum, least)
		past("below its minimum", least, -1)
	}
	if s.Maximum != nil {
		add(atMaximum, *s.Maximum)
		past("above its maximum", *s.Maximum, 1)
	}
	if s.Type == "integer" {
		add("with a fraction", least+0.5)
	}
}

func (v *varier) varyText(s *shape, later func(string, func() any)) {
	later(marked, func() any { return v.mark })
	if s.Pattern != "" {
		later(atMinimum, func() any { return v.text(s, 0) })
		later("with a line end after it", func() any { return v.text(s, 0) + "\n" })
		later("with its last character again", func() any {
			text := []rune(" " + v.text(s, s.longest()))
			return string(append(text[1:], text[len(text)-1]))
		})
	}
	if s.Pattern != "" || s.MaxLength != nil {
		later(atMaximum, func() any { return v.text(s, s.longest()) })
		later("with a character too many", func() any { return v.text(s, s.longest()+1) })
	}
}

func (s *shape) longest() int {
	if s.MaxLength == nil {
		return longestID
	}
	return min(max(*s.MaxLength, 0), longestString-1)
}

// text is as near to a length as the pattern allows. With none, its characters are those that UTF-16 and bytes miscount.
func (v *varier) text(s *shape, length int) string {
	if s.Pattern == "" {
		return strings.Repeat("🎲", length)
	}
	key := patternKey{s.Pattern, max(length, s.longest())}
	p, known := v.patterns[key]
	if !known {
		p, _, _ = pattern.Compile(key.source, key.limit)
		v.patterns[key] = p
	}
	if p == nil {
		return ""
	}
	text, _ := p.Example(rand.New(rand.NewPCG(1, 1)), length)
	return text
}

func (v *varier) smallest(s *shape) any {
	switch {
	case s == nil:
		return object{}
	case len(s.AnyOf) > 0:
		return v.smallest(s.AnyOf[0])
	case len(s.Enum) > 0:
		return s.Enum[0]
	case s.Type == "string":
		return v.text(s, 0)
	case s.Type == "boolean":
		return false
	case s.Type == "array":
		return []any{}
	case s.Type == "object":
		members := object{}
		for _, name := range s.Required {
			members[name] = v.smallest(s.Properties[name])
		}
		return members
	case s.Minimum != nil:
		return *s.Minimum
	}
	return 1
}
