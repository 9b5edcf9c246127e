package pattern

import (
	"math"
	"math/rand/v2"
	"unicode/utf8"
)

const (
	never   = -1
	endless = math.MaxInt32
)

// measure finds, for each state, the fewest and the most characters that can follow it in a match.
func (p *Pattern) measure() {
	before := make([][]int32, len(p.accepts))
	p.near, p.far = make([]int32, len(p.accepts)), make([]int32, len(p.accepts))
	var live []int32
	for state := range int32(len(p.accepts)) {
		for _, to := range p.row(state) {
			before[to] = append(before[to], state)
		}
		if p.near[state] = never; p.accepts[state] {
			p.near[state], live = 0, append(live, state)
		}
	}
	open := make([]int, len(p.accepts)) // steps to live states whose far is not known yet
	for i := 0; i < len(live); i++ {
		for _, from := range before[live[i]] {
			if open[from]++; p.near[from] == never {
				p.near[from], live = p.near[live[i]]+1, append(live, from)
			}
		}
	}
	var known []int32
	for _, state := range live {
		if open[state] == 0 {
			known = append(known, state)
		}
	}
	for i := 0; i < len(known); i++ {
		for _, from := range before[known[i]] {
			p.far[from] = max(p.far[from], p.far[known[i]]+1)
			if open[from]--; open[from] == 0 {
				known = append(known, from)
			}
		}
	}
	for _, state := range live {
		if open[state] > 0 { // it leads to a loop
			p.far[state] = endless
		}
	}
	p.width = p.widest()
}

// Example returns a match of about length characters, within maxLength. It is false if there is no match.
func (p *Pattern) Example(random *rand.Rand, length int) (string, bool) {
	p.measured.Do(p.measure)
	if p.near[start] == never || int(p.near[start]) > p.maxLength {
		return "", false
	}
	var text []rune
	for state := int32(start); !p.accepts[state] || len(text) < length; {
		wanted, room := length-len(text)-1, p.maxLength-len(text)-1
		best, bestMiss, ties := -1, math.MaxInt, 0
		for class, to := range p.row(state) {
			near, far := int(p.near[to]), int(p.far[to])
			if near == never || near > room {
				continue
			}
			miss := max(0, near-wanted, wanted-far)
			if miss < bestMiss {
				bestMiss, ties = miss, 0
			}
			if miss == bestMiss {
				if ties++; random.IntN(ties) == 0 {
					best = class
				}
			}
		}
		if best < 0 {
			break // only a state that accepts can have no way on
		}
		text, state = append(text, p.classes[best].sample), p.row(state)[best]
	}
	return string(text), true
}

// Longest bounds a match: its characters, and the bytes that one of them takes in a JSON string.
func (p *Pattern) Longest() (characters, width int) {
	p.measured.Do(p.measure)
	return min(p.maxLength, int(p.far[start])), p.width
}

func (p *Pattern) widest() (width int) {
	used := make([]bool, len(p.classes))
	for i, to := range p.next {
		used[i%len(used)] = used[i%len(used)] || p.near[to] != never
	}
	for i, lo := range p.starts {
		hi := rune(utf8.MaxRune)
		if i+1 < len(p.starts) {
			hi = p.starts[i+1] - 1
		}
		switch {
		case !used[p.runs[i]]:
		case lo < ' ':
			width = max(width, len(`\u0000`))
		case hi < utf8.RuneSelf && (lo <= '"' && '"' <= hi || lo <= '\\' && '\\' <= hi):
			width = max(width, len(`\"`))
		default:
			width = max(width, utf8.RuneLen(hi), utf8.RuneLen(lo))
		}
	}
	return width
}
