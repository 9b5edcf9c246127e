package manifest

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// maxExpected bounds a description, in characters.
const maxExpected = 200

// Describe says what n accepts in one line of at most 200 characters, such as "number (integer 0..63)".
func (n *Node) Describe() string {
	var text string
	switch n.Type {
	case Enum:
		text = listing(n.Values, " | ", func(v *string) string { return strconv.Quote(*v) })
	case ID:
		text = fmt.Sprintf(`string (id: "%s_" and 1-9 digits)`, n.Prefix)
	case Str:
		text = fmt.Sprintf("string (at most %d characters)", n.MaxLength)
		if n.Pattern != "" {
			text = fmt.Sprintf("string (at most %d characters, matching %s)", n.MaxLength, oneLine.Replace(n.Pattern))
		}
	case Int, Num:
		text = describeNumber(n)
	case Bool:
		text = "boolean"
	case List:
		text = fmt.Sprintf("array (at most %d) of %s", n.MaxItems, n.Item.Describe())
	case Ints:
		text = fmt.Sprintf("array (at most %d) of %s", n.MaxItems, describeNumber(n))
	case Obj:
		text = describeFields("", n.Fields)
	case Union:
		text = fmt.Sprintf("object with %s: %s", n.Tag, describeTag(n))
	}
	return clip(text, maxExpected)
}

var oneLine = strings.NewReplacer("\n", `\n`, "\r", `\r`)

// describeNumber describes an int, a num, or an item of ints.
func describeNumber(n *Node) string {
	bounds := formatNumber(n.Min) + ".." + formatNumber(n.Max)
	if n.Type == Num {
		return "number (" + bounds + ")"
	}
	return "number (integer " + bounds + ")"
}

func describeTag(n *Node) string {
	return listing(n.Variants, " | ", func(v *Variant) string { return strconv.Quote(v.Name) })
}

func describeFields(tag string, fields []Field) string {
	if tag != "" && len(fields) > 0 {
		tag += ", "
	}
	return "object {" + tag + listing(fields, ", ", func(f *Field) string {
		if f.Optional {
			return f.Name + "?"
		}
		return f.Name
	}) + "}"
}

// listing joins as many whole names as fit in a description, and counts the rest.
func listing[T any](items []T, separator string, name func(*T) string) string {
	const room = 130
	var b strings.Builder
	for i := range items {
		next := name(&items[i])
		if i > 0 {
			b.WriteString(separator)
			if b.Len()+len(next) > room {
				return fmt.Sprintf("%s… (%d more)", b.String(), len(items)-i)
			}
		}
		b.WriteString(next)
	}
	return b.String()
}

func formatNumber(f float64) string { return string(jsontext.AppendFloat(nil, f, 64)) }

// clip cuts text to at most limit characters, and marks the cut.
func clip(text string, limit int) string {
	count, cut := 0, 0
	for i := range text {
		if count++; count == limit {
			cut = i
		} else if count > limit {
			return text[:cut] + "…"
		}
	}
	return text
}
