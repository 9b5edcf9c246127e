package results

import (
	"strings"
	"text/tabwriter"
)

// Section is one part of a report, as the Markdown, the terminal and the console all show it.
// Its title and note are ours. Its table and charts may hold anyone's text.
type Section struct {
	Title, Note string
	Table       Table
	Charts      []Chart
}

// Table has cells that are ready to read. Its first Labels columns name a row, and the others are figures.
type Table struct {
	Labels  int
	Columns []string
	Rows    [][]string
}

func newTable(labels int, columns ...string) Table {
	return Table{Labels: labels, Columns: plainAll(columns)}
}

func (t *Table) add(cells ...string) { t.Rows = append(t.Rows, plainAll(cells)) }

func plainAll(texts []string) []string {
	for i, text := range texts {
		texts[i] = plain(text)
	}
	return texts
}

// String lines the table up for a terminal.
func (t Table) String() string {
	var out strings.Builder
	w := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	for _, row := range append([][]string{t.Columns}, t.Rows...) {
		_, _ = w.Write([]byte(strings.Join(row, "\t") + "\n")) // a builder takes everything
	}
	_ = w.Flush()
	return out.String()
}
