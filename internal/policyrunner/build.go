package policyrunner

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"

	"github.com/seatline/seatline/internal/manifest"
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
	case a.From != "", a.Entry != "", len(a.Include) > 0:
		p, err = e.Bundle(ctx, a.Modules, a.Entry, nil)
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

// Bundle joins modules into one classic script, whose globals are the named exports of the entry.
func (e *Engine) Bundle(context.Context, map[string]string, string, []string) (Program, error) {
	return Program{}, errors.ErrUnsupported
}
