package manifest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

const whiteSpace = " \t\r\n"

// explainSyntax names the habit behind a JSON error where it can, since "invalid character" helps nobody.
func explainSyntax(data []byte, err error, offset int) Problem {
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		offset, err = min(int(syntax.ByteOffset), len(data)), syntax.Err
	}
	before, rest := bytes.TrimRight(data[:offset], whiteSpace), data[offset:]
	afterComma := bytes.TrimLeft(bytes.TrimPrefix(rest, []byte(",")), whiteSpace)
	next, size := utf8.DecodeRune(rest)
	switch {
	case startsWith(data, "\xff\xfe", "\xfe\xff", "{\x00", "\x00{"):
		return problemAt(data, 0, "the file is UTF-16 or UTF-32, not UTF-8", "save it as UTF-8")
	case errors.Is(err, io.EOF):
		return problemAt(data, 0, "the file is empty", "write the manifest as one JSON object")
	case errors.Is(err, io.ErrUnexpectedEOF):
		return problemAt(data, len(data), "the file ends in the middle of the JSON", "close every string, array and object")
	case errors.Is(err, errTooDeep):
		return problemAt(data, offset, err.Error(), "flatten the data")
	case startsWith(afterComma, "//", "/*", "#"):
		return problemAt(data, len(data)-len(afterComma), commentCause, commentFix)
	case next == ',' && startsWith(afterComma, "}", "]"):
		return problemAt(data, offset, "JSON allows no trailing comma", "remove the comma")
	case bytes.HasSuffix(before, []byte(",")) && startsWith(rest, "}", "]"):
		return problemAt(data, len(before)-1, "JSON allows no trailing comma", "remove the comma")
	case next == utf8.RuneError && size == 1:
		return problemAt(data, offset, "the file is not valid UTF-8", "save it as UTF-8")
	case startsWith(rest, "'", "“", "”", "‘", "’"):
		return problemAt(data, offset, "JSON strings take straight double quotes", `replace the quote with "`)
	case startsWith(rest, "```"):
		return problemAt(data, offset, "the JSON is inside a Markdown code fence", "remove the lines with ```")
	case startsWith(rest, "NaN", "Infinity"):
		return problemAt(data, offset, "JSON has no NaN or Infinity", "write a finite number")
	case startsWith(rest, "\n", "\r", "\t"):
		return problemAt(data, offset, "a string holds a raw line break or tab", `close the string, or write \n or \t`)
	default:
		return problemAt(data, offset, "this is not JSON: "+err.Error(), "correct the JSON at that place")
	}
}

const (
	commentCause = "JSON allows no comments"
	commentFix   = `remove the comment, or move its text into a "doc"`
)

func explainTrailing(data []byte, end int) Problem {
	rest := bytes.TrimLeft(data[end:], whiteSpace)
	if startsWith(rest, "//", "/*", "#") {
		return problemAt(data, len(data)-len(rest), commentCause, commentFix)
	}
	return problemAt(data, len(data)-len(rest), "there is more text after the manifest's JSON", "keep one JSON object in the file")
}

func problemAt(data []byte, offset int, cause, fix string) Problem {
	before := data[:offset]
	line := 1 + bytes.Count(before, []byte("\n"))
	column := 1 + utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:])
	return Problem{Path: wholeFile, Cause: fmt.Sprintf("line %d, column %d: %s", line, column, cause), Fix: fix}
}

func startsWith(data []byte, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if bytes.HasPrefix(data, []byte(prefix)) {
			return true
		}
	}
	return false
}
