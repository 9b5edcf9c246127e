package results

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
)

// absent stands in a table for what was not measured.
const absent = "–"

// plain keeps anyone's text on one line, with nothing in it that steers a terminal, reorders a page or is illegal in XML.
func plain(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r), unicode.Is(unicode.Noncharacter_Code_Point, r):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// number is exact, and empty for nil.
func number(x *float64) string {
	switch {
	case x == nil:
		return ""
	case *x != 0 && (math.Abs(*x) < 1e-6 || math.Abs(*x) >= 1e21):
		return strconv.FormatFloat(*x, 'e', -1, 64)
	}
	return strconv.FormatFloat(*x, 'f', -1, 64)
}

// brief keeps two decimals, or three digits of a fraction.
func brief(x float64) string {
	if math.Abs(x) < 1 {
		return strconv.FormatFloat(x, 'g', 3, 64)
	}
	return number(new(math.Round(x*100) / 100))
}

func percent(x float64) string { return fmt.Sprintf("%.1f%%", x*100) }

// String is such as "62.5% (48.4–74.8)".
func (e *Estimate) String() string {
	switch {
	case e == nil:
		return absent
	case e.Low == nil:
		return percent(e.Value)
	}
	return fmt.Sprintf("%s (%.1f–%.1f)", percent(e.Value), *e.Low*100, *e.High*100)
}

func (r Record) line() string { return fmt.Sprintf("%d–%d–%d", r.Wins, r.Draws, r.Losses) }

func (d Distribution) meanAndSD() string {
	if d.SD == nil {
		return brief(d.Mean)
	}
	return brief(d.Mean) + " ± " + brief(*d.SD)
}
