package results

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// sheet is one CSV file. A cell is a string, which is anyone's text, or a number; a nil pointer is an empty cell.
type sheet struct {
	name    string
	columns []string
	rows    [][]any
}

func newSheet(name, columns string) *sheet {
	return &sheet{name: name, columns: strings.Fields(columns)}
}

// add takes cells, and slices of them.
func (s *sheet) add(cells ...any) {
	row := make([]any, 0, len(s.columns))
	for _, cell := range cells {
		if several, ok := cell.([]any); ok {
			row = append(row, several...)
		} else {
			row = append(row, cell)
		}
	}
	s.rows = append(s.rows, row)
}

func (s *sheet) csv() []byte {
	var out bytes.Buffer
	w, line := csv.NewWriter(&out), make([]string, len(s.columns))
	for i, name := range s.columns {
		line[i] = cell(name)
	}
	_ = w.Write(line) // a buffer takes everything
	for _, row := range s.rows {
		for i, value := range row {
			line[i] = cell(value)
		}
		_ = w.Write(line)
	}
	w.Flush()
	return out.Bytes()
}

func cell(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case string:
		return defuse(value)
	case float64:
		return number(&value)
	case *float64:
		return number(value)
	}
	return fmt.Sprint(value)
}

// defuse puts an apostrophe wherever a spreadsheet could see a formula begin. That is also after a semicolon,
// at which many locales split cells, and at the full-width forms of the signs.
func defuse(text string) string {
	parts := strings.Split(plain(text), ";")
	for i, part := range parts {
		start := strings.TrimLeftFunc(norm.NFKC.String(part), func(r rune) bool { return unicode.IsSpace(r) || r == '"' })
		if strings.IndexAny(start, "=+-@") == 0 {
			parts[i] = "'" + part
		}
	}
	return strings.Join(parts, ";")
}
