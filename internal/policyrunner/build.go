package policyrunner

import (
	"cmp"
	"context"
	"encoding/base64"

	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/policyrunner/bundle"
)

// Build turns an artifact into the program that Load takes. The runtime is JavaScript unless the artifact says
// otherwise. A policy's fault is an *Error, and any other error is ours.
func (e *Engine) Build(ctx context.Context, m *manifest.Manifest, a Artifact) (p Program, err error) {
	a.Runtime = cmp.Or(a.Runtime, JS)
	if failure := cmp.Or(checkRuntime(m, a.Runtime), a.checkForm()); failure != nil {
		return Program{}, failure
	}
	switch {
	case a.Runtime == WASM:
		p, err = decodeWASM(a.Code)
	case a.From != "":
		p, err = e.buildStarter(ctx, m, a.From, a.Knobs)
	case a.Entry != "":
		p, err = e.bundleModules(ctx, bundle.Request{Modules: a.Modules, Library: SkillScripts(m), Entry: a.Entry, Exports: policyExports})
	case len(a.Include) > 0:
		p, err = joinIncludes(m, a.Include, a.Code)
	default:
		p = Program{Runtime: JS, Code: []byte(a.Code)}
	}
	if err != nil {
		return Program{}, err
	}
	if failure := p.check(m); failure != nil {
		return Program{}, failure
	}
	if p.Runtime == WASM {
		return e.buildModule(ctx, m, p)
	}
	return p, nil
}

func decodeWASM(code string) (Program, error) {
	binary, err := base64.StdEncoding.DecodeString(code)
	if err != nil {
		return Program{}, newError(BadModule, "the code of a WASM policy must be standard base64")
	}
	return Program{Runtime: WASM, Code: binary}, nil
}
