package form

import (
	"slices"
	"strings"
	"unicode"
)

// Kind is how a control is drawn.
type Kind int

// The kinds of control.
const (
	Text Kind = iota
	Area
	Select
	// Segments are radios in a line, and Radios and Checks are cards.
	Segments
	Radios
	Checks
	// Group and Rows hold Children. Rows can be added and removed.
	Group
	Rows
)

// Control is one field. Its Name is also its id in the page.
type Control struct {
	Kind Kind
	Name string
	// Label and Doc are above it, and Hint and Problem below. Quiet leaves Label to screen readers.
	Label, Doc, Hint, Problem string
	Quiet                     bool

	Value, InputMode string
	Options          []Option
	Children         []*Control

	focus, full bool
}

// Option is one choice. What it Reveals is shown and read only while it is Chosen.
type Option struct {
	Value, Label, Detail string
	Badges               []string
	Chosen               bool
	Reveals              []*Control
}

// Choose marks the options that have these values, and returns those of them that exist.
func (c *Control) Choose(values ...string) (chosen []string) {
	for i, o := range c.Options {
		if c.Options[i].Chosen = slices.Contains(values, o.Value); c.Options[i].Chosen {
			chosen = append(chosen, o.Value)
		}
	}
	return chosen
}

// chooseOne is Choose for a control that needs an answer.
func (c *Control) chooseOne(value string) string {
	if len(c.Choose(value)) == 0 {
		c.Problem = "Choose one."
		return ""
	}
	return value
}

// walk visits the controls that are shown, or else all of them. Any may be nil.
func walk(controls []*Control, shownOnly bool, visit func(*Control)) {
	for _, c := range controls {
		if c == nil {
			continue
		}
		visit(c)
		walk(c.Children, shownOnly, visit)
		for _, o := range c.Options {
			if o.Chosen || !shownOnly {
				walk(o.Reveals, shownOnly, visit)
			}
		}
	}
}

// Problems returns the controls that the player must mend.
func Problems(controls ...*Control) (wrong []*Control) {
	walk(controls, true, func(c *Control) {
		if c.Problem != "" {
			wrong = append(wrong, c)
		}
	})
	return wrong
}

// forgive clears the problems of controls that the player has not answered yet.
func forgive(controls ...*Control) { walk(controls, false, func(c *Control) { c.Problem = "" }) }

func (c *Control) describedBy() string { return c.Name + ":hint " + c.Name + ":problem" }

// Words makes a label of a name in a manifest: "maxUnits" and "max_units" are "Max units".
func Words(name string) string {
	var out []rune
	letters := []rune(name)
	for i, r := range letters {
		startsWord := i > 0 && unicode.IsUpper(r) && unicode.IsLower(letters[i-1])
		switch {
		case r == '_':
			out = append(out, ' ')
		case startsWord && (i+1 == len(letters) || !unicode.IsLower(letters[i+1])):
			out = append(out, ' ', r)
		case startsWord:
			out = append(out, ' ', unicode.ToLower(r))
		default:
			out = append(out, r)
		}
	}
	if out = []rune(strings.TrimSpace(string(out))); len(out) == 0 {
		return name
	}
	return string(unicode.ToUpper(out[0])) + string(out[1:])
}
