package form

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/seatline/seatline/internal/manifest"
)

const (
	maxSegments = 5
	maxLine     = 120
)

func named(values []string) []Option {
	options := make([]Option, len(values))
	for i, value := range values {
		options[i] = Option{Value: value, Label: Words(value)}
	}
	return options
}

func (r *reader) choice(c *Control, options []Option, optional bool) string {
	c.Kind, c.Options = Segments, options
	if optional {
		c.Options = append([]Option{{Label: "Not set"}}, options...)
	}
	if len(c.Options) > maxSegments {
		c.Kind = Select
	}
	if chosen := c.chooseOne(r.posted.Get(c.Name)); chosen != "" {
		return quote(chosen)
	}
	return ""
}

// tick makes c a single checkbox.
func (r *reader) tick(c *Control, reveals []*Control) bool {
	c.Options = []Option{{Value: "true", Label: c.Label, Detail: c.Doc, Reveals: reveals}}
	c.Kind, c.Quiet, c.Doc = Checks, true, ""
	return len(c.Choose(r.posted.Get(c.Name))) > 0
}

// typed reads a node that is written in one box.
func (r *reader) typed(c *Control, n *manifest.Node) string {
	c.Value = strings.ReplaceAll(r.posted.Get(c.Name), "\r\n", "\n")
	if n.Type != manifest.Str {
		c.Value = strings.TrimSpace(c.Value)
	}
	text, wanted := quote(c.Value), ""
	bounds := "from " + decimal(n.Min) + " to " + decimal(n.Max)
	switch n.Type {
	case manifest.Int:
		text, wanted, c.InputMode = number(c.Value), "a whole number "+bounds, "numeric"
	case manifest.Num:
		text, wanted, c.InputMode = number(strings.Replace(c.Value, ",", ".", decimalCommas(c.Value))), "a number "+bounds, "decimal"
	case manifest.Ints:
		items := strings.FieldsFunc(c.Value, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
		for i := range items {
			items[i] = number(items[i])
		}
		text, wanted = "["+strings.Join(items, ",")+"]", fmt.Sprintf("up to %d whole numbers %s, with commas between them", n.MaxItems, bounds)
	case manifest.ID:
		wanted = "an id such as " + n.Prefix + "_12"
	default:
		if wanted = fmt.Sprintf("up to %d characters", n.MaxLength); n.Pattern != "" {
			wanted += " that match " + n.Pattern
		}
		if n.MaxLength > maxLine || strings.Contains(c.Value, "\n") {
			c.Kind = Area
		}
	}
	if c.InputMode != "" && n.Min < 0 {
		c.InputMode = "text" // a phone's number pad has no minus
	}
	c.Hint = strings.ToUpper(wanted[:1]) + wanted[1:] + "."
	clean, violation := n.Clean(nil, []byte(text))
	if violation != nil {
		c.Problem = "Enter " + wanted + "."
		return ""
	}
	return string(clean)
}

// decimalCommas is 1 for "0,5", as many phones type it, and 0 for "1,000", which could mean either.
func decimalCommas(typed string) int {
	if _, fraction, _ := strings.Cut(typed, ","); len(fraction) == len("000") {
		return 0
	}
	return 1
}

// number is the JSON for what was typed, or JSON that no node accepts.
func number(typed string) string {
	value, err := strconv.ParseFloat(typed, 64)
	if err != nil || math.IsInf(value, 0) || math.IsNaN(value) {
		return "null"
	}
	return decimal(value)
}

func decimal(value float64) string { return jsontext.Float(value).String() }

// quote replaces what is not UTF-8.
func quote(text string) string {
	quoted, _ := jsontext.AppendQuote(nil, text)
	return string(quoted)
}
