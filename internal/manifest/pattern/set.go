package pattern

import (
	"cmp"
	"slices"
	"unicode"
)

// span is an inclusive range of code points.
type span struct{ lo, hi rune }

// set is a sorted list of spans that do not touch.
type set []span

var (
	digits     = set{{'0', '9'}}
	word       = set{{'0', '9'}, {'A', 'Z'}, {'_', '_'}, {'a', 'z'}}
	lineBreaks = set{{'\n', '\n'}, {'\r', '\r'}, {0x2028, 0x2029}}
	spaces     = merge(slices.Concat(fromTable(unicode.Zs), lineBreaks, set{{'\t', '\r'}, {0xfeff, 0xfeff}}))
	letters    = fromTable(unicode.L)
)

func merge(spans []span) set {
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.lo, b.lo) })
	var out set
	for _, s := range spans {
		if last := len(out) - 1; last >= 0 && s.lo <= out[last].hi+1 {
			out[last].hi = max(out[last].hi, s.hi)
		} else {
			out = append(out, s)
		}
	}
	return out
}

func fromTable(table *unicode.RangeTable) set {
	var spans []span
	add := func(lo, hi, stride rune) {
		if stride == 1 {
			spans = append(spans, span{lo, hi})
			return
		}
		for r := lo; r <= hi; r += stride {
			spans = append(spans, span{r, r})
		}
	}
	for _, r := range table.R16 {
		add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
	}
	for _, r := range table.R32 {
		add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
	}
	return merge(spans)
}

func (s set) complement() set {
	var out set
	var from rune
	for _, sp := range s {
		if sp.lo > from {
			out = append(out, span{from, sp.lo - 1})
		}
		from = sp.hi + 1
	}
	if from <= unicode.MaxRune {
		out = append(out, span{from, unicode.MaxRune})
	}
	return out
}

// from drops the spans that end before r.
func (s set) from(r rune) set {
	i, _ := slices.BinarySearchFunc(s, r, func(sp span, r rune) int { return cmp.Compare(sp.hi, r) })
	return s[i:]
}

func (s set) has(r rune) bool {
	rest := s.from(r)
	return len(rest) > 0 && rest[0].lo <= r
}

// countIn counts the members within a span, and may stop early once it has enough.
func (s set) countIn(within span, enough int) int {
	n := 0
	for _, sp := range s.from(within.lo) {
		if sp.lo > within.hi || n >= enough {
			break
		}
		n += int(min(sp.hi, within.hi)-max(sp.lo, within.lo)) + 1
	}
	return n
}
