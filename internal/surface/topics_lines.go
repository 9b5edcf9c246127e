package surface

import (
	"fmt"
	"strings"
)

const (
	// linesBudget leaves three quarters of a briefing for the game's doc, the role's kinds and the skills.
	linesBudget = 6_000
	// A generated family with more members than this has one line even when all would fit.
	maxFamilyLines = 12
)

// family is a run of topics that can share one line. No declared topic can have its name.
type family struct{ name, about string }

var (
	roleFamily   = &family{"role/<role>", "how to play each role"}
	studioFamily = &family{"<topic>", "more of the studio's guides"}
	intentFamily = &family{"intent/<kind>", "each intent's params and roles"}
	fieldFamily  = &family{"observation/<field>", "each field of the observation"}
	typesFamily  = &family{"types/<role>", "TypeScript declarations for each role"}
	schemaFamily = &family{"schema/<name>", "JSON Schemas"}
)

// list chooses the briefing's lines. The studio's guides give way last, since only their summaries say what they hold.
func (c *catalog) list() {
	members := map[*family]int{}
	for _, t := range c.topics {
		members[t.family]++
	}
	generated := []*family{typesFamily, schemaFamily, fieldFamily, intentFamily, roleFamily}
	shown := map[*family]int{nil: members[nil], studioFamily: min(members[studioFamily], linesBudget/len(`{"name":"a","summary":""}`))}
	for _, f := range generated {
		if members[f] <= maxFamilyLines {
			shown[f] = members[f]
		}
	}
	lines, hidden := c.fold(shown)
	for _, f := range generated {
		if encodedLen(lines) > linesBudget {
			shown[f] = 0
			lines, hidden = c.fold(shown)
		}
	}
	for encodedLen(lines) > linesBudget && shown[studioFamily] > 0 {
		shown[studioFamily] = shown[studioFamily] * 7 / 8
		lines, hidden = c.fold(shown)
	}

	c.lines = lines
	for f, rest := range hidden {
		var index strings.Builder
		for _, line := range rest {
			index.WriteString("- " + join(": ", line.Name, oneLine(line.Summary)) + "\n")
		}
		c.texts[f.name] = paragraphs("# Topics: "+f.about, index.String())
	}
}

// fold gives the first shown[f] members of each family their own lines, and the rest one line together.
func (c *catalog) fold(shown map[*family]int) (lines []TopicLine, hidden map[*family][]TopicLine) {
	hidden = map[*family][]TopicLine{}
	seen, lineOf := map[*family]int{}, map[*family]int{}
	for _, t := range c.topics {
		if seen[t.family]++; seen[t.family] <= shown[t.family] {
			lines = append(lines, t.TopicLine)
			continue
		}
		if hidden[t.family] == nil {
			lineOf[t.family] = len(lines)
			lines = append(lines, TopicLine{Name: t.family.name})
		}
		hidden[t.family] = append(hidden[t.family], t.TopicLine)
	}
	for f, i := range lineOf {
		lines[i].Summary = fmt.Sprintf("%d topics: %s. Read this exact name for their list.", len(hidden[f]), f.about)
	}
	return lines, hidden
}
