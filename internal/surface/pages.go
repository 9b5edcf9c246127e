package surface

import (
	"encoding/json"
	"unicode/utf8"
)

// Encoded sizes are bytes with HTML escaped, which no client's way of counting exceeds.
const (
	maxResult      = 24_000
	maxPageChars   = 8_000
	maxPageEncoded = 22_000
)

// Pages cuts a topic into one or more pages that join to the whole, at line ends where it can.
func Pages(text string) []string {
	var pages []string
	for {
		page := firstPage(text, maxPageChars, maxPageEncoded-len(`""`))
		pages = append(pages, page)
		if text = text[len(page):]; text == "" {
			return pages
		}
	}
}

// firstPage returns a prefix within both limits. It gives up at most half a page to end at a line end.
func firstPage(text string, maxChars, maxEncoded int) string {
	chars, encoded, lineEnd := 0, 0, 0
	for i, r := range text {
		chars++
		encoded += encodedRuneLen(r)
		if chars > maxChars || encoded > maxEncoded {
			if lineEnd > i/2 {
				return text[:lineEnd]
			}
			return text[:i]
		}
		if r == '\n' {
			lineEnd = i + 1
		}
	}
	return text
}

func encodedRuneLen(r rune) int {
	switch {
	case r == '"', r == '\\', r == '\n', r == '\r', r == '\t':
		return len(`\n`)
	case r < ' ', r == '<', r == '>', r == '&', r == '\u2028', r == '\u2029', r == utf8.RuneError:
		return len(`\u0000`)
	default:
		return utf8.RuneLen(r)
	}
}

func encodedLen(v any) int { return len(must(json.Marshal(v))) }
