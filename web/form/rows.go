package form

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/seatline/seatline/internal/manifest"
)

// A list posts the numbers of its rows. A row keeps its number, so removing another renames no field.
const (
	rowsSuffix   = ":rows"
	addButton    = "add-row"
	removeButton = "remove-row"
)

// Edit reports whether the player pressed Add or Remove. Then the form is to be shown again, and not saved.
func Edit(posted url.Values) bool { return posted.Has(addButton) || posted.Has(removeButton) }

func rowName(list string, row int) string { return list + "." + strconv.Itoa(row) }

func rowOf(name string) string {
	return name[strings.LastIndexByte(name, '.')+1:]
}

func (r *reader) rows(c *Control, n *manifest.Node) string {
	c.Kind, c.Hint = Rows, fmt.Sprintf("Up to %d.", n.MaxItems)
	var rows []int
	for _, text := range r.posted[c.Name+rowsSuffix] {
		row, err := strconv.ParseUint(text, 10, 16)
		if err != nil {
			continue
		}
		if rowName(c.Name, int(row)) == r.posted.Get(removeButton) {
			c.focus = true
		} else {
			rows = append(rows, int(row))
		}
	}
	slices.Sort(rows)
	rows = slices.Compact(rows)
	added := r.posted.Get(addButton) == c.Name && len(rows) < n.MaxItems
	if added {
		rows = append(rows, slices.Max(append(rows, -1))+1)
	}

	var items []string
	for i := 0; i < len(rows) && r.parts <= maxRead; i++ {
		row, value := r.node(n.Item, rowName(c.Name, rows[i]), fmt.Sprintf("%s %d", c.Label, i+1))
		// The hint would be the same under every row.
		if row.Kind <= Select && row.Hint != "" {
			c.Hint, row.Hint = fmt.Sprintf("Up to %d, each %s", n.MaxItems, strings.ToLower(row.Hint[:1])+row.Hint[1:]), ""
		}
		row.Quiet = row.Quiet || row.Kind <= Segments && row.Doc == ""
		row.focus = row.focus || added && i == len(rows)-1
		if c.Children = append(c.Children, row); value != "" {
			items = append(items, value)
		}
	}
	if c.full = len(rows) >= n.MaxItems; len(rows) > n.MaxItems {
		c.Problem = fmt.Sprintf("Keep at most %d.", n.MaxItems)
	}
	return "[" + strings.Join(items, ",") + "]"
}
