package pattern

import (
	"slices"
	"sync"
	"unicode/utf8"
)

// Pattern is a compiled pattern for strings up to a length. It is safe for concurrent use.
type Pattern struct {
	alphabet
	maxLength int
	next      []int32 // next[state*len(classes)+class]
	accepts   []bool

	measured  sync.Once
	near, far []int32 // see measure
	width     int
}

// The two states that every automaton has.
const (
	dead  = 0
	start = 1
)

// Error says why a pattern is refused, and what to write instead.
type Error struct{ Cause, Fix string }

func (e *Error) Error() string { return e.Cause }

// MaxWork bounds the steps spent on compiling one pattern, and so the size of its automaton.
const MaxWork = 1 << 20

// budget counts the steps spent on one pattern.
type budget struct{ spent int }

func (b *budget) spend(steps int) bool {
	b.spent += steps
	return b.spent <= MaxWork
}

// Compile compiles a pattern for strings of at most maxLength code points.
// It also returns the steps spent, even on failure, so that a caller can bound their sum.
func Compile(source string, maxLength int) (*Pattern, int, *Error) {
	var b budget
	tree, sets, err := parse(source, &b)
	if err != nil {
		return nil, b.spent, err
	}
	p := &Pattern{maxLength: maxLength}
	n := &nfa{budget: &b, maxLength: maxLength}
	entry := n.build(tree, n.add(step{op: opAccept}))
	if !p.split(sets, n.boundaries, &b) || !p.determinise(n, entry) {
		return nil, b.spent, &Error{
			"the pattern needs too large an automaton",
			"simplify it: use * or + in place of large counts, and let maxLength bound the length",
		}
	}
	return p, b.spent, nil
}

// Match reports whether the whole of s matches. The caller has checked that s is UTF-8 within maxLength.
func (p *Pattern) Match(s []byte) bool {
	state, row := int32(start), p.row(start)
	for i := 0; i < len(s); {
		var class int32
		if c := s[i]; c < utf8.RuneSelf {
			class = p.ascii[c]
			i++
		} else {
			r, size := utf8.DecodeRune(s[i:])
			class = p.classOf(r)
			i += size
		}
		// Most steps stay where they are, and as a branch those need not wait for the step before.
		if to := row[class]; to != state {
			state, row = to, p.row(to)
		}
	}
	return p.accepts[state]
}

// row gives the state that follows this one for each class.
func (p *Pattern) row(state int32) []int32 {
	width := len(p.classes)
	return p.next[int(state)*width:][:width]
}

// Shortest returns a shortest match, and false if there is none within maxLength.
func (p *Pattern) Shortest() (string, bool) {
	type arrival struct {
		from int32
		by   rune
	}
	arrivals := make([]arrival, len(p.accepts))
	for queue := []int32{start}; len(queue) > 0; queue = queue[1:] {
		state := queue[0]
		if p.accepts[state] {
			var text []rune
			for ; state != start; state = arrivals[state].from {
				text = append(text, arrivals[state].by)
			}
			slices.Reverse(text)
			return string(text), len(text) <= p.maxLength
		}
		for class, to := range p.row(state) {
			switch a, by := &arrivals[to], p.classes[class].sample; {
			case to == dead:
			case a.from == dead:
				*a = arrival{state, by}
				queue = append(queue, to)
			case a.from == state && plainer(by, a.by):
				a.by = by
			}
		}
	}
	return "", false
}
