package pattern

// What it takes to write a sentence. Where words can be spaced, fewer letters make one.
const (
	spacedLetters  = 12
	joinedLetters  = 20
	englishShare   = 650 // thousandths of English text that the Latin letters on offer must cover
	foreignLetters = 20  // or this many letters of other scripts
)

// english is the rough share of each of a to z in English text, in thousandths.
var english = [26]int{82, 15, 28, 43, 127, 22, 20, 61, 70, 2, 8, 40, 24, 67, 75, 19, 1, 60, 63, 91, 28, 10, 24, 2, 20, 1}

// AdmitsSentence reports whether some match within maxLength has enough freely chosen letters for a
// sentence. It searches every path of the automaton, so no prefix, suffix or layout can hide them.
func (p *Pattern) AdmitsSentence() bool {
	need := joinedLetters
	free := make([]bool, len(p.accepts))
	for state := range free {
		row := p.row(int32(state))
		free[state] = p.offersAlphabet(row)
		if row[p.ascii[' ']] != dead {
			need = spacedLetters
		}
	}

	// Breadth first, so a later visit to a state matters only if it has more letters behind it.
	type visit struct {
		state           int32
		letters, length int
	}
	best := make([]int, len(p.accepts)) // one more than the most letters seen there
	for queue := []visit{{state: start}}; len(queue) > 0; queue = queue[1:] {
		v := queue[0]
		if v.letters == need && p.accepts[v.state] {
			return true
		}
		if v.length == p.maxLength {
			continue
		}
		for i, to := range p.row(v.state) {
			next := visit{to, v.letters, v.length + 1}
			if class := p.classes[i]; free[v.state] && (class.latin != 0 || class.foreign > 0) {
				next.letters = min(v.letters+1, need)
			}
			if to != dead && next.letters >= best[to] {
				best[to] = next.letters + 1
				queue = append(queue, next)
			}
		}
	}
	return false
}

// offersAlphabet reports whether the next character can be chosen from enough letters to write with.
func (p *Pattern) offersAlphabet(row []int32) bool {
	var latin uint32
	foreign, share := 0, 0
	for i, to := range row {
		if to != dead {
			latin |= p.classes[i].latin
			foreign += p.classes[i].foreign
		}
	}
	for i, s := range english {
		if latin&(1<<i) != 0 {
			share += s
		}
	}
	return share >= englishShare || foreign >= foreignLetters
}

// RoomForSentence is AdmitsSentence for a string that has no pattern.
func RoomForSentence(maxLength int) bool { return maxLength >= spacedLetters }
