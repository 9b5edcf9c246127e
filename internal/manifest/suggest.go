package manifest

import (
	"fmt"
	"strings"
)

// suggest words the fix for a name that is not among the known ones.
func (r *reader) suggest(name string, known []string, otherwise string) string {
	if r.count >= maxProblems {
		return "" // it would not be shown
	}
	const mostCompared, longestCompared = 64, 64
	best, bestDistance := "", min(3, 1+len(name)/3)
	for _, candidate := range known[:min(len(known), mostCompared)] {
		if max(len(name), len(candidate)) > longestCompared {
			continue
		}
		if d := distance(strings.ToLower(name), strings.ToLower(candidate)); d < bestDistance {
			best, bestDistance = candidate, d
		}
	}
	if best != "" {
		return "write " + quote(best) + ", if that is what you meant"
	}
	fix := "use one of " + listing(known, ", ", func(s *string) string { return quote(*s) })
	if otherwise != "" {
		fix += "; or " + otherwise
	}
	return fix
}

// distance is Levenshtein's.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}

const emptyObj = `{"t":"obj","fields":{}}`

// examples shows the form of the members whose name does not give it away.
var examples = map[string]string{
	"id":          `"my-game"`,
	"version":     `"1"`,
	"tickRate":    `20`,
	"teams":       `{"t":"enum","values":["red","blue"]}`,
	"roles":       `{"t":"enum","values":["lead"]} at the top level, or ["lead"] in an intent`,
	"errors":      `{"t":"enum","values":["blocked"]}`,
	"opponents":   `{"t":"enum","values":["easy"]}`,
	"roleDocs":    `{"lead":"What this role does."}`,
	"topics":      `{}`,
	"observation": emptyObj,
	"view":        emptyObj,
	"report":      emptyObj,
	"directive":   emptyObj,
	"event":       `{"t":"obj","fields":{"tick":{"t":"int","min":0,"max":1000000},"kind":{"t":"enum","values":["hit"]}}}`,
	"skills":      `[]`,
	"control":     `{"intents":{"perSecond":10,"burst":20}}`,
	"params":      `{}`,
	"fields":      `{}`,
	"item":        `{"t":"bool"}`,
	"maxLength":   `32`,
	"prefix":      `"u"`,
	"tag":         `"kind"`,
	"runtimes":    `["js"]`,
}

func addMember(name string) string {
	if example, ok := examples[name]; ok {
		return fmt.Sprintf("add %q, such as %s", name, example)
	}
	return fmt.Sprintf("add %q", name)
}
