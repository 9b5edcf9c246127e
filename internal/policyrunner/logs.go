package policyrunner

import "slices"

// keptCalls is how many calls' worth of lines wait to be taken before the oldest go: enough for load, init and think.
const keptCalls = 3

type logs struct {
	maxLines int // for one call
	thisCall int
	lines    []string
}

func (l *logs) nextCall()     { l.thisCall = 0 }
func (l *logs) hasRoom() bool { return l.thisCall < l.maxLines }

func (l *logs) add(lines ...string) {
	l.thisCall += len(lines)
	l.lines = append(l.lines, lines...)
	if extra := len(l.lines) - keptCalls*l.maxLines; extra > 0 {
		l.lines = slices.Delete(l.lines, 0, extra)
	}
}

func (l *logs) take() (lines []string) {
	lines, l.lines = l.lines, nil
	return lines
}
