package pattern

import (
	"encoding/binary"
	"slices"
)

// subset is a state of the deterministic automaton: all the steps that the text so far can have reached.
type subset struct {
	steps  []int32
	before side
}

func (s subset) appendKey(key []byte) []byte {
	key = append(key, byte(s.before))
	for _, i := range s.steps {
		key = binary.AppendUvarint(key, uint64(i))
	}
	return key
}

// determinise fills the table by the subset construction, and fails when the budget runs out.
func (p *Pattern) determinise(n *nfa, entry int32) bool {
	n.visited = make([]int, len(n.steps))
	states := []subset{dead: {}, start: {steps: []int32{entry}, before: edge}}
	known := map[string]int32{}
	var key []byte
	for i := 0; i < len(states); i++ {
		from := states[i]
		atEnd := n.reach(from.steps, from.before, edge)
		p.accepts = append(p.accepts, slices.ContainsFunc(atEnd, func(s step) bool { return s.op == opAccept }))
		ahead := [...][]step{nonWord: n.reach(from.steps, from.before, nonWord), inWord: nil}
		if n.boundaries {
			ahead[inWord] = n.reach(from.steps, from.before, inWord)
		}
		for _, class := range p.classes {
			to := subset{before: nonWord}
			if n.boundaries && word.has(class.sample) {
				to.before = inWord
			}
			if !n.spend(1 + len(ahead[to.before])) {
				return false
			}
			for _, s := range ahead[to.before] {
				if s.op == opChar && class.sets[s.set] == 1 {
					to.steps = append(to.steps, s.next)
				}
			}
			slices.Sort(to.steps)
			to.steps = slices.Compact(to.steps)
			key = to.appendKey(key[:0])
			id := known[string(key)]
			if id == dead && len(to.steps) > 0 {
				id = int32(len(states))
				known[string(key)] = id
				states = append(states, to)
			}
			p.next = append(p.next, id)
		}
	}
	return true
}
