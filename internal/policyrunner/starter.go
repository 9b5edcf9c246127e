package policyrunner

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/policyrunner/bundle"
	"github.com/seatline/seatline/internal/policyrunner/knobs"
)

// maxKnobsBytes bounds both a starter's schema and the values given for it.
const maxKnobsBytes = 64 << 10

//go:embed starter.js
var startStarter string

// askForKnobs ends a starter's script with the text of its schema. One that exports none takes no knobs.
const askForKnobs = `typeof createPolicy === "function" && JSON.stringify(knobs ?? {additionalProperties: false})`

type knobsRequest struct{ Schema, Knobs []byte }

var checkingKnobs = task[knobsRequest, string]{"checking the knobs", func(req knobsRequest) (string, *Error) {
	filled, err := knobs.Fill(req.Schema, req.Knobs)
	if err != nil {
		return "", newError(BadModule, "%v", err)
	}
	return string(filled), nil
}}

func init() { checkingKnobs.register() }

// buildStarter puts the knobs after the bundle, so that one bundle and its source map serve for any knobs.
func (e *Engine) buildStarter(ctx context.Context, m *manifest.Manifest, from string, given jsontext.Value) (Program, error) {
	switch {
	case len(given) > maxKnobsBytes:
		return Program{}, newError(TooLarge, "the knobs have %d bytes, and %d are allowed", len(given), maxKnobsBytes)
	case len(given) == 0:
		given = jsontext.Value("{}")
	case !given.IsValid():
		return Program{}, newError(BadModule, "knobs must be a JSON object, with no key twice")
	}
	p, schema, err := e.openStarter(ctx, m, from)
	if err != nil {
		return Program{}, err
	}
	filled, err := checkingKnobs.run(ctx, e, knobsRequest{schema, given})
	if err != nil {
		return Program{}, err
	}
	literal, err := json.Marshal(filled)
	p.Code = fmt.Appendf(p.Code, "(%s)(%s);\n", startStarter, literal)
	return p, err
}

// StarterKnobs gives the JSON Schema of a starter's knobs. Its errors are those of Build.
func (e *Engine) StarterKnobs(ctx context.Context, m *manifest.Manifest, from string) ([]byte, error) {
	if failure := checkRuntime(m, JS); failure != nil {
		return nil, failure
	}
	_, schema, err := e.openStarter(ctx, m, from)
	return schema, err
}

func (e *Engine) openStarter(ctx context.Context, m *manifest.Manifest, from string) (p Program, schema []byte, err error) {
	var names []string
	for _, starter := range m.Starters {
		names = append(names, starter.Path)
	}
	if !slices.Contains(names, from) {
		return p, nil, newError(BadModule, "from must be one of this game's starters: [%s]", strings.Join(names, ", "))
	}
	exports := append([]string{"createPolicy", "knobs"}, policyExports...)
	if p, err = bundling.run(ctx, e, bundle.Request{Library: SkillScripts(m), Entry: from, Exports: exports}); err != nil {
		return p, nil, err
	}
	failure := p.check(m)
	if failure == nil {
		schema, failure = e.readKnobs(m, p)
	}
	if failure != nil {
		return p, nil, failure
	}
	return p, schema, nil
}

// readKnobs runs a starter's module in the sandbox, because its schema is a value that code makes.
func (e *Engine) readKnobs(m *manifest.Manifest, p Program) (schema []byte, failure *Error) {
	in, failure := newScript(e.newInstance(m), p, 0)
	if failure != nil {
		return nil, failure
	}
	defer in.close()
	failure = in.turn(loadBudgets*in.budget(), func() *Error {
		result, failure := in.eval(string(p.Code) + askForKnobs)
		if failure != nil {
			return failure
		}
		var whole bool
		if schema, whole = in.vm.AppendText(nil, result, maxKnobsBytes); len(schema) == 0 {
			return newError(MissingExport, "a starter must export a function createPolicy, and a JSON Schema knobs if it has any")
		} else if !whole {
			return newError(TooLarge, "the starter's knobs schema is over %d bytes", maxKnobsBytes)
		}
		return nil
	})
	return schema, failure
}
