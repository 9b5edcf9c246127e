package results

import (
	"bytes"
	"fmt"
	"strings"
)

// markup is all that can begin a construct within a line, in CommonMark or on GitHub. A colon or a full stop
// matters only where it would turn a bare address into a link.
var markup = func() *strings.Replacer {
	pairs := []string{"://", `\://`, "www.", `www\.`}
	for _, r := range "\\`*_[]<>&|~#$!@" {
		pairs = append(pairs, string(r), `\`+string(r))
	}
	return strings.NewReplacer(pairs...)
}()

func escape(text string) string { return markup.Replace(plain(text)) }

func (s *Summary) markdown() []byte {
	var out bytes.Buffer
	frozen := s.Series
	fmt.Fprintf(&out, "# %s\n\n**%s.** %s.\n\n", escape(frozen.Name), s.Verdict(), s.Tally())
	for _, problem := range s.Problems {
		fmt.Fprintf(&out, "- %s\n", escape(problem))
	}
	if !s.Passed {
		out.WriteString("\n")
	}
	fmt.Fprintf(&out, "Game %s, version %s, on the track %s. Compare only with results whose comparisonHash is also %s.\n",
		escape(frozen.Terms.Game.ID), escape(frozen.GameVersion), escape(frozen.Terms.Track), escape(frozen.ComparisonHash))
	for _, section := range s.Sections() {
		fmt.Fprintf(&out, "\n## %s\n\n%s\n\n", section.Title, section.Note)
		table := section.Table
		writeRow(&out, table.Columns)
		out.WriteString("|" + strings.Repeat("---|", table.Labels) + strings.Repeat("--:|", len(table.Columns)-table.Labels) + "\n")
		for _, row := range table.Rows {
			writeRow(&out, row)
		}
		for _, chart := range section.Charts {
			fmt.Fprintf(&out, "\n![%s](%s)\n", escape(chart.title), chart.file())
		}
	}
	return out.Bytes()
}

func writeRow(out *bytes.Buffer, cells []string) {
	for _, cell := range cells {
		out.WriteString("| " + escape(cell) + " ")
	}
	out.WriteString("|\n")
}
