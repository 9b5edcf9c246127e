package manifest

import "strings"

// Problem is one thing wrong with a manifest. Path is "manifest" when it concerns the whole file.
type Problem struct {
	Path  string `json:"path"`
	Cause string `json:"cause"`
	Fix   string `json:"fix"`
}

func (p Problem) String() string { return p.Path + ": " + p.Cause + ". Fix: " + p.Fix }

// Problems is the error that Parse returns.
type Problems []Problem

// Error has one line for each problem.
func (ps Problems) Error() string {
	lines := make([]string, len(ps))
	for i, p := range ps {
		lines[i] = p.String()
	}
	return strings.Join(lines, "\n")
}
