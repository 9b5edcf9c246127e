package pattern

import "slices"

// step is a state of the nondeterministic automaton. Only opChoice uses other.
type step struct {
	op          op
	set         int
	next, other int32
}

// nfa is Thompson's construction, built from the end backwards so that no jump needs patching.
type nfa struct {
	*budget
	maxLength  int
	steps      []step
	boundaries bool // whether the pattern has \b or \B

	visited []int // the walk that last saw each step
	walks   int
}

func (n *nfa) add(s step) int32 {
	n.spend(1)
	n.steps = append(n.steps, s)
	return int32(len(n.steps) - 1)
}

// build returns the step that matches e and goes on to next. Past the budget its result means nothing.
func (n *nfa) build(e *expr, next int32) int32 {
	if !n.spend(1) {
		return next
	}
	switch e.op {
	case opSequence:
		for _, sub := range slices.Backward(e.subs) {
			next = n.build(sub, next)
		}
		return next
	case opChoice:
		entry := n.build(e.subs[0], next)
		for _, sub := range e.subs[1:] {
			entry = n.add(step{op: opChoice, next: entry, other: n.build(sub, next)})
		}
		return entry
	case opRepeat:
		return n.repeat(e, next)
	case opBoundary, opNoBoundary:
		n.boundaries = true
	}
	return n.add(step{op: e.op, set: e.set, next: next})
}

func (n *nfa) repeat(e *expr, next int32) int32 {
	entry := next
	// A count that no string within maxLength can pass is no bound, and need not be unrolled.
	if e.max == unbounded || e.max-e.min >= n.maxLength || e.subs[0].op == opChar && e.max >= n.maxLength {
		entry = n.add(step{op: opChoice, other: next})
		body := n.build(e.subs[0], entry)
		n.steps[entry].next = body
	} else {
		for i := e.min; i < e.max && n.spend(0); i++ {
			entry = n.add(step{op: opChoice, next: n.build(e.subs[0], entry), other: next})
		}
	}
	for i := 0; i < e.min && n.spend(0); i++ {
		entry = n.build(e.subs[0], entry)
	}
	return entry
}

// side is what lies on one side of a position in the text.
type side uint8

const (
	edge side = iota
	nonWord
	inWord
)

// reach follows every move that reads nothing, and returns the steps that read a character or accept.
func (n *nfa) reach(from []int32, before, after side) []step {
	n.walks++
	var found []step
	for stack := slices.Clone(from); len(stack) > 0; {
		i := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if n.visited[i] == n.walks {
			continue
		}
		n.visited[i] = n.walks
		n.spend(1)
		boundary := (before == inWord) != (after == inWord)
		switch s := n.steps[i]; {
		case s.op == opChar, s.op == opAccept:
			found = append(found, s)
		case s.op == opChoice:
			stack = append(stack, s.next, s.other)
		case s.op == opBegin && before == edge, s.op == opEnd && after == edge,
			s.op == opBoundary && boundary, s.op == opNoBoundary && !boundary:
			stack = append(stack, s.next)
		}
	}
	return found
}
