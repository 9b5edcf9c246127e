package pattern

import (
	"slices"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// alphabet groups the code points that a pattern cannot tell apart, which keeps its table narrow.
type alphabet struct {
	classes []class
	ascii   [utf8.RuneSelf]int32
	starts  []rune  // where each run of code points begins
	runs    []int32 // the class of each run
}

type class struct {
	sets    string // one byte for each set of the pattern: 1 if this class is in it
	sample  rune
	latin   uint32 // which of a to z it has, in either case
	foreign int    // how many other letters it has, counted as far as foreignLetters
}

func (a *alphabet) classOf(r rune) int32 {
	i, exact := slices.BinarySearch(a.starts, r)
	if !exact {
		i--
	}
	return a.runs[i]
}

func (a *alphabet) split(sets []set, boundaries bool, b *budget) bool {
	if boundaries {
		sets = append(sets, word)
	}
	// Cutting at "0", "A" and "a" offers Shortest a readable sample; the surrogates get a run of their own.
	cuts := []rune{0, '0', 'A', 'a', utf8.RuneSelf, 0xd800, 0xe000, unicode.MaxRune + 1}
	for _, s := range sets {
		for _, sp := range s {
			cuts = append(cuts, sp.lo, sp.hi+1)
		}
	}
	slices.Sort(cuts)
	cuts = slices.Compact(cuts)
	if !b.spend(len(cuts)*len(sets) + len(a.ascii)) {
		return false
	}
	known := map[string]int32{}
	key := make([]byte, len(sets))
	for i, lo := range cuts[:len(cuts)-1] {
		if utf16.IsSurrogate(lo) {
			continue // never in UTF-8
		}
		clear(key)
		for j, s := range sets {
			if s.has(lo) {
				key[j] = 1
			}
		}
		id, ok := known[string(key)]
		if !ok {
			id = int32(len(a.classes))
			known[string(key)] = id
			a.classes = append(a.classes, class{sets: string(key), sample: lo})
		}
		a.classes[id].add(span{lo, cuts[i+1] - 1})
		a.starts, a.runs = append(a.starts, lo), append(a.runs, id)
	}
	for c := range a.ascii {
		a.ascii[c] = a.classOf(rune(c))
	}
	return true
}

func (c *class) add(run span) {
	if plainer(run.lo, c.sample) {
		c.sample = run.lo
	}
	if run.lo >= utf8.RuneSelf {
		c.foreign += letters.countIn(run, foreignLetters)
		return
	}
	for r := run.lo; r <= run.hi; r++ {
		if unicode.IsLetter(r) {
			c.latin |= 1 << (unicode.ToLower(r) - 'a')
		}
	}
}

// plainer prefers a visible character to one that is not, and then the lower.
func plainer(a, b rune) bool {
	visible := func(r rune) bool { return r != ' ' && unicode.IsPrint(r) }
	if visible(a) != visible(b) {
		return visible(a)
	}
	return a < b
}
