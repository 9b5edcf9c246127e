package policyrunner

import (
	"bytes"
	"encoding/json"
	"unicode/utf8"
)

// splitOutput cuts a JSON array into its first keep elements, which share its bytes, and counts the rest.
// The text comes out of the sandbox, so nothing about it is taken on trust.
func splitOutput(text []byte, keep int) (intents [][]byte, dropped int, _ *Error) {
	if !json.Valid(text) || !utf8.Valid(text) {
		return nil, 0, refusal(notJSON)
	}
	if text = bytes.TrimSpace(text); text[0] != '[' {
		return nil, 0, refusal(notAnArray)
	}
	depth, start := 0, 1
	for i := 0; i < len(text); i++ {
		c := text[i]
		switch c {
		case '"':
			for i++; text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case '[', '{':
			if depth++; depth > maxOutputDepth {
				return nil, 0, newError(BadOutput, "the output nests more than %d deep", maxOutputDepth)
			}
		case ']', '}':
			depth--
		}
		if depth == 0 || depth == 1 && c == ',' {
			switch element := bytes.TrimSpace(text[start:i:i]); {
			case len(element) == 0: // the array is empty
			case len(intents) < keep:
				intents = append(intents, element)
			default:
				dropped++
			}
			start = i + 1
		}
	}
	return intents, dropped, nil
}
