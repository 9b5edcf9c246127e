package settings

import (
	"net/url"
	"strings"

	"github.com/seatline/seatline/internal/manifest/diff"
	"github.com/seatline/seatline/web/console"
)

// link is the URL of one of the section's pages, with parameters given as name and value.
func link(v *console.Visit, page string, pairs ...string) string {
	query := url.Values{}
	for i := 0; i+1 < len(pairs); i += 2 {
		query.Set(pairs[i], pairs[i+1])
	}
	return v.Path(section, page) + "?" + query.Encode()
}

func counted(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return console.Count(n) + " " + many
}

var tones = map[diff.Kind]string{diff.Added: "good", diff.Removed: "bad", diff.Changed: "info"}

// excerpt is as much of a change as a page shows, and the number of lines after that.
func excerpt(c diff.Change) (lines []string, more int) {
	const maxLines, maxLine = 60, 2000
	lines = c.Lines()
	more = max(0, len(lines)-maxLines)
	for i, line := range lines {
		if len(line) > maxLine {
			lines[i] = strings.ToValidUTF8(line[:maxLine], "") + "…"
		}
	}
	return lines[:len(lines)-more], more
}
