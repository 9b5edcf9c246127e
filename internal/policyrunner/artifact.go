package policyrunner

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/seatline/seatline/internal/manifest"
)

// The runtimes that a manifest can allow.
const (
	JS   = "js"
	WASM = "wasm"
)

// Artifact is a policy as its author sent it, in one of three forms: Code (base64 for WASM) with optional Include,
// Modules with Entry, or From with optional Knobs.
type Artifact struct {
	Runtime string            `json:"runtime,omitempty"`
	Code    string            `json:"code,omitempty"`
	Include []string          `json:"include,omitempty"`
	Modules map[string]string `json:"modules,omitempty"`
	Entry   string            `json:"entry,omitempty"`
	From    string            `json:"from,omitempty"`
	Knobs   jsontext.Value    `json:"knobs,omitempty"`
}

// Program is what runs and what is stored: a classic script, or a WASM binary.
type Program struct {
	Runtime string `json:"runtime"`
	Code    []byte `json:"code"`
	// SourceMap leads from the script back to its author's files. It is empty when the script is the only one.
	SourceMap []byte `json:"sourceMap,omitempty"`
}

// checkForm refuses a mix of members that is none of the three forms.
func (a Artifact) checkForm() *Error {
	code, modules, starter := a.Code != "" || len(a.Include) > 0, len(a.Modules) > 0 || a.Entry != "", a.From != "" || len(a.Knobs) > 0
	var cause string
	switch {
	case code && modules, code && starter, modules && starter:
		cause = "this one mixes them"
	case !code && !modules && !starter:
		cause = "this one has no code"
	case code && a.Code == "":
		cause = "this one has include without code"
	case modules && (len(a.Modules) == 0 || a.Entry == ""):
		cause = "modules and entry go together"
	case starter && a.From == "":
		cause = "this one has knobs without from"
	case a.Runtime == WASM && (!code || len(a.Include) > 0):
		cause = "a WASM policy has only code"
	default:
		return nil
	}
	return newError(BadModule, "an artifact is {runtime, code, include?}, {runtime, modules, entry} or {from, knobs?}; %s", cause)
}

func checkRuntime(m *manifest.Manifest, runtime string) *Error {
	switch limits := m.Control.Policy; {
	case limits == nil:
		return newError(RuntimeNotAllowed, "this game takes no policies")
	case !slices.Contains(limits.Runtimes, runtime):
		return newError(RuntimeNotAllowed, `the runtime must be "%s"`, strings.Join(limits.Runtimes, `" or "`))
	}
	return nil
}

// check holds a program to the manifest's runtimes and size.
func (p Program) check(m *manifest.Manifest) *Error {
	if failure := checkRuntime(m, p.Runtime); failure != nil {
		return failure
	}
	most := m.Control.Policy.MaxArtifactBytes
	if len(p.Code) > most {
		return newError(TooLarge, "the code has %d bytes, and this game allows %d", len(p.Code), most)
	}
	// A map takes a few bytes for each token, and has the names of the files.
	if most = 4*most + 32<<10; len(p.SourceMap) > most {
		return newError(TooLarge, "the source map has %d bytes, and this game allows %d", len(p.SourceMap), most)
	}
	return nil
}
