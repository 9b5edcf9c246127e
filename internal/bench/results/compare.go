package results

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/seatline/seatline/internal/bench/series"
)

const (
	maxDifferences = 12
	maxValueRunes  = 80
)

// Labelled is one series' results, and what to call them.
type Labelled struct {
	Label string
	*Summary
}

// CheckHash refuses results whose terms are not those that their comparisonHash was made from.
func (s *Summary) CheckHash() error {
	if hash := s.hash(); hash != s.Series.ComparisonHash {
		return invalid("its comparisonHash is %.80q, but its terms give %q: the file was edited", s.Series.ComparisonHash, hash)
	}
	return nil
}

func (s *Summary) hash() string {
	hash, _ := s.Series.Terms.Hash() // they were read from JSON
	return hash
}

// Compare shows results side by side. If any has other terms than the first, it refuses and says where they differ.
func Compare(all []Labelled) ([]Section, error) {
	var refusals []string
	for _, other := range all {
		if first := all[0]; other.hash() != first.hash() {
			refusals = append(refusals, fmt.Sprintf("%s and %s cannot be compared, since their comparisonHash differs:", plain(first.Label), plain(other.Label)))
			refusals = append(refusals, differences(first.Series.Terms, other.Series.Terms)...)
		} else if err := other.CheckHash(); err != nil {
			refusals = append(refusals, fmt.Sprintf("%s cannot be compared: %s", plain(other.Label), err))
		}
	}
	if len(refusals) > 0 {
		return nil, invalid("%s", strings.Join(refusals, "\n"))
	}
	return sideBySide(all), nil
}

// differences has a line for each place in which two terms differ, with its path and both values.
func differences(a, b series.Terms) (lines []string) {
	var walk func(path string, a, b any)
	walk = func(path string, a, b any) {
		objectA, isObjectA := a.(map[string]any)
		objectB, isObjectB := b.(map[string]any)
		listA, isListA := a.([]any)
		listB, isListB := b.([]any)
		switch {
		case reflect.DeepEqual(a, b):
		case isObjectA && isObjectB:
			both := maps.Clone(objectA)
			maps.Copy(both, objectB)
			for _, name := range slices.Sorted(maps.Keys(both)) {
				walk(path+"."+name, objectA[name], objectB[name])
			}
		case isListA && isListB && len(listA) != len(listB):
			lines = append(lines, fmt.Sprintf("  %s: %s %s against %d %s", plain(path), count(len(listA), "item"), quote(a), len(listB), quote(b)))
		case isListA && isListB:
			for i := range listA {
				walk(fmt.Sprintf("%s[%d]", path, i), listA[i], listB[i])
				// One seed says it: a thousand would hide the other parts.
				if _, isSeed := listA[i].(float64); isSeed && listA[i] != listB[i] {
					break
				}
			}
		default:
			lines = append(lines, fmt.Sprintf("  %s: %s against %s", plain(path), quote(a), quote(b)))
		}
	}
	walk("terms", untyped(a), untyped(b))
	if len(lines) > maxDifferences {
		lines = append(lines[:maxDifferences], fmt.Sprintf("  and %d more", len(lines)-maxDifferences))
	}
	return lines
}

func untyped(terms series.Terms) (value any) {
	data, _ := json.Marshal(terms) // they were read from JSON
	_ = json.Unmarshal(data, &value)
	return value
}

func quote(value any) string {
	if value == nil {
		return "nothing"
	}
	data, _ := json.Marshal(value, json.Deterministic(true))
	return shorten(plain(string(data)), maxValueRunes)
}

// sideBySide pools nothing. One entrant's rows are next to each other.
func sideBySide(all []Labelled) []Section {
	runs := newTable(4, "Results", "Series", "Verdict", "Trials")
	standings := newTable(2, "Entrant", "Results", "Score", "Win rate", "W–D–L", "Rating")
	var labels, metrics []string
	numbers := map[[2]string]string{}
	for _, r := range all {
		labels = append(labels, r.Label)
		runs.add(r.Label, r.Series.Name, r.Verdict(), r.Tally())
		for _, s := range r.Standings {
			standings.add(s.Entrant, r.Label, s.Score.String(), s.WinRate.String(), s.line(), s.Rating.String())
		}
		for _, n := range r.Numbers {
			metric := strings.TrimPrefix(n.Metric, reportPrefix) + " of " + n.Entrant
			metrics, numbers[[2]string{metric, r.Label}] = append(metrics, metric), n.meanAndSD()
		}
	}
	slices.SortStableFunc(standings.Rows, func(a, b []string) int { return cmp.Compare(a[0], b[0]) })
	slices.Sort(metrics)
	return filled([]Section{
		{Title: "Compared", Table: runs},
		{Title: "Standings, with 95% intervals", Table: standings},
		{Title: "The game's reports, as mean ± SD", Table: grid("Number", slices.Compact(metrics), labels, numbers)},
	})
}
