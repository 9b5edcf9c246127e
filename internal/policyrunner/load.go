package policyrunner

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/seatline/seatline/internal/manifest"
)

// Load starts a program and finds its functions. It trusts nothing about the program, which need not have come
// from Build. The seed is that of Math.random. The policy's own fault is an *Error; any other error is ours.
func (e *Engine) Load(m *manifest.Manifest, p Program, seed uint64) (*Instance, error) {
	if failure := p.check(m); failure != nil {
		return nil, failure
	}
	in := e.newInstance(m)
	var failure *Error
	switch p.Runtime {
	case JS:
		in.guest, failure = loadScript(in, p, seed)
	default: // A manifest can allow no other runtime.
		code, err := e.compile(context.Background(), m, p) // The child has its own deadline.
		if err != nil {
			return nil, guestFailure(err)
		}
		defer code.Close()
		in.guest, failure = loadModule(in, code)
	}
	if failure != nil {
		failure.Logs = in.TakeLogs()
		return nil, failure
	}
	return in, nil
}

// newInstance gives an instance that has yet to get its guest.
func (e *Engine) newInstance(m *manifest.Manifest) *Instance {
	limits := m.Control.Policy
	return &Instance{engine: e, manifest: m, limits: limits, pass: pass{lanes: e.lanes}, logs: logs{maxLines: limits.MaxLogLines}}
}

func readDetail(m *manifest.Manifest, text []byte) ([]string, *Error) {
	var declared, asked []string
	if m.ObservationScope != nil {
		declared = m.ObservationScope.Sections.Values
	}
	if string(text) == `"all"` {
		return slices.Clone(declared), nil
	}
	if json.Unmarshal(text, &asked) != nil || slices.ContainsFunc(asked, func(s string) bool { return !slices.Contains(declared, s) }) {
		return nil, newError(BadOutput, `detail must be "all" or an array of this game's sections: [%s]`, strings.Join(declared, ", "))
	}
	var sections []string
	for _, s := range declared {
		if slices.Contains(asked, s) {
			sections = append(sections, s)
		}
	}
	return sections, nil
}
