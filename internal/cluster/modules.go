package cluster

import (
	"context"
	"errors"

	"github.com/seatline/seatline/internal/hosted"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/policyrunner"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/tenants"
)

// moduleRequest carries its manifest, which is stored only once the module has passed.
type moduleRequest struct {
	Manifest []byte
	Source   tenants.ModuleSource
}

// builtModule has the module's own fault as a value, since the hop keeps only an error's text.
type builtModule struct {
	Program policyrunner.Program
	Failure *policyrunner.Error
}

var buildModule = Define("buildModule", func(ctx context.Context, w *Worker, _ Address, req moduleRequest) (builtModule, error) {
	m, err := manifest.Parse(req.Manifest)
	if err != nil {
		return builtModule{}, err
	}
	program := policyrunner.Program{Runtime: req.Source.Runtime, Code: req.Source.Code}
	if req.Source.Entry != "" {
		program, err = w.Engine.Bundle(ctx, req.Source.Modules, req.Source.Entry, hosted.Exports)
	}
	if err == nil {
		err = hosted.Check(w.Engine, m, program)
	}
	if failure, ok := errors.AsType[*policyrunner.Error](err); ok {
		return builtModule{Failure: failure}, nil
	}
	return builtModule{Program: program}, err
})

// ModuleBuilder builds and tries a tenant's modules on any worker, since an api runs no stranger's code.
func (r *Router) ModuleBuilder(t store.Tenant) tenants.Builder {
	return func(ctx context.Context, m *manifest.Manifest, source tenants.ModuleSource) (policyrunner.Program, error) {
		built, err := buildModule.Call(ctx, r, Address{Tenant: t}, moduleRequest{m.JSON, source})
		if built.Failure != nil {
			return policyrunner.Program{}, built.Failure
		}
		return built.Program, err
	}
}
