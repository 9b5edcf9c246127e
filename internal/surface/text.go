package surface

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// oneLine joins a text's words with single spaces, which keeps a doc inside its bullet or comment.
func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool {
		// Go refuses a byte order mark even in a comment.
		return unicode.IsSpace(r) || unicode.IsControl(r) || r == '\uFEFF'
	}), " ")
}

// gist is the first sentence of a doc, in at most limit characters.
func gist(doc string, limit int) string {
	line := oneLine(doc)
	if end := strings.Index(line, ". "); end >= 0 {
		line = line[:end+1]
	}
	return clip(line, limit)
}

func clip(text string, limit int) string {
	if utf8.RuneCountInString(text) <= limit {
		return text
	}
	return string([]rune(text)[:limit-1]) + "…"
}

// join puts sep between the parts that are not empty.
func join(sep string, parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, sep)
}

func paragraphs(parts ...string) string {
	for i, part := range parts {
		parts[i] = strings.Trim(part, "\n")
	}
	return join("\n\n", parts...) + "\n"
}

// number writes a bound in full while it is a safe integer, and in its shortest form otherwise.
func number(v float64) string {
	if v > -1<<53 && v < 1<<53 && v == float64(int64(v)) {
		return strconv.FormatInt(int64(v), 10)
	}
	return strconv.FormatFloat(v, 'g', -1, 64)
}

// must unwraps an encoding of checked data, which only a bug in this package can fail.
func must[T any](v T, err error) T {
	if err != nil {
		panic("surface: " + err.Error())
	}
	return v
}
