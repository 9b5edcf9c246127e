package policyrunner

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/seatline/seatline/internal/policyrunner/bundle"
)

const maxModules, maxModulesBytes = 64, 1 << 20

// policyExports are the names that the prelude looks for.
var policyExports = []string{"think", "init", "detail", "modes", "defaultDirective"}

var bundling = task[bundle.Request, Program]{"bundling", func(req bundle.Request) (Program, *Error) {
	script, problem := bundle.Build(req)
	if problem == nil {
		return Program{Runtime: JS, Code: script.Code, SourceMap: script.SourceMap}, nil
	}
	failure := newError(Compile, "%s", problem.Message)
	if problem.Forbidden {
		failure.Code = ImportsNotAllowed
	}
	failure.File, failure.Line, failure.Column = problem.File, problem.Line, problem.Column
	return Program{}, failure
}}

func init() { bundling.register() }

// Bundle joins JavaScript and TypeScript modules into one classic script. The named exports of the entry become
// its globals, and one that is missing is undefined. The modules' fault is an *Error, and any other error is ours.
func (e *Engine) Bundle(ctx context.Context, modules map[string]string, entry string, exports []string) (Program, error) {
	return e.bundleModules(ctx, bundle.Request{Modules: modules, Entry: entry, Exports: exports})
}

func (e *Engine) bundleModules(ctx context.Context, req bundle.Request) (Program, error) {
	if len(req.Modules) > maxModules {
		return Program{}, newError(TooLarge, "there are %d modules, and %d are allowed", len(req.Modules), maxModules)
	}
	named, size := make(map[string]string, len(req.Modules)), 0
	for _, given := range slices.Sorted(maps.Keys(req.Modules)) {
		name := strings.TrimPrefix(given, "./")
		if !bundle.ValidName(name) {
			return Program{}, newError(BadModule, `each module's name must be a relative path of up to %d bytes, with "/" and without "..", that ends in .js, .mjs, .ts or .mts`, bundle.MaxNameBytes)
		}
		if _, taken := named[name]; taken {
			return Program{}, newError(BadModule, `two modules have the same name but for "./"`)
		}
		named[name], size = req.Modules[given], size+len(req.Modules[given])
	}
	if size > maxModulesBytes {
		return Program{}, newError(TooLarge, "the modules have %d bytes, and %d are allowed", size, maxModulesBytes)
	}
	req.Modules, req.Entry = named, strings.TrimPrefix(req.Entry, "./")
	if _, ok := named[req.Entry]; !ok {
		return Program{}, newError(BadModule, "entry must be the name of one of the modules")
	}
	return bundling.run(ctx, e, req)
}
