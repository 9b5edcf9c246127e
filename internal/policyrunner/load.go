package policyrunner

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/policyrunner/quickjs"
)

// Artifact is a policy as its author sent it.
type Artifact struct{ Runtime, Code string }

// Load runs a policy's script and finds its functions. The seed is that of Math.random. An error is an *Error.
func (e *Engine) Load(m *manifest.Manifest, a Artifact, seed uint64) (*Instance, error) {
	limits := m.Control.Policy
	switch {
	case limits == nil || !slices.Contains(limits.Runtimes, "js"):
		return nil, newError(RuntimeNotAllowed, "this game takes no JavaScript policies, and no other runtime is available")
	case a.Runtime != "js":
		return nil, newError(RuntimeNotAllowed, `the runtime must be "js"`)
	case len(a.Code) > limits.MaxArtifactBytes:
		return nil, newError(TooLarge, "the code has %d bytes, and this game allows %d", len(a.Code), limits.MaxArtifactBytes)
	}
	in := &Instance{engine: e, manifest: m, limits: limits, pass: pass{lanes: e.lanes}, logs: logs{maxLines: limits.MaxLogLines}}
	var err error
	in.vm, err = e.js.NewVM(quickjs.Options{MemoryBytes: limits.MemoryBytes, Seed: seed, Print: in.print, OnRefill: in.pass.refilled})
	if errors.Is(err, quickjs.ErrClosed) {
		return nil, in.stopped(err, 0)
	} else if err != nil {
		return nil, newError(MemoryLimit, "the service has no memory for another policy")
	}
	if failure := in.turn(loadBudgets*in.budget(), func() *Error { return in.load(a.Code) }); failure != nil {
		failure.Logs = in.TakeLogs()
		in.Close()
		return nil, failure
	}
	return in, nil
}

func (in *Instance) load(code string) *Error {
	result := in.vm.Eval(code, ScriptName)
	if result == quickjs.Exception {
		failure := in.thrown()
		// A running script can throw a SyntaxError too. Only compiling alone tells the two apart.
		if failure.Code == Threw && in.vm.Compile(code, ScriptName) == quickjs.Exception {
			failure.Code = Compile
		}
		return failure
	}
	in.vm.Release(result)
	detail, failure := in.call(exportBind, quickjs.Undefined)
	if failure == nil {
		in.detail, failure = readDetail(in.manifest, detail)
	}
	return failure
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
