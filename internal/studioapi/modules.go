package studioapi

import (
	"encoding/base64"

	v1 "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/policyrunner"
	"github.com/seatline/seatline/internal/tenants"
)

// moduleSource returns nil for a request that has no module.
func moduleSource(module *v1.Module) (source *tenants.ModuleSource, err error) {
	if module == nil {
		return nil, nil
	}
	source = &tenants.ModuleSource{Runtime: module.GetRuntime(), Code: []byte(module.GetCode()), Modules: module.GetModules(), Entry: module.GetEntry()}
	if source.Runtime == policyrunner.WASM {
		if source.Code, err = base64.StdEncoding.DecodeString(module.GetCode()); err != nil {
			return nil, fault.New(fault.Invalid, `module.code must be standard base64 when the runtime is "wasm"`)
		}
	}
	return source, tenants.CheckRenderer(module.GetRenderer())
}

func moduleProblem(failure *policyrunner.Error) *v1.ModuleProblem {
	return &v1.ModuleProblem{
		Code: string(failure.Code), Message: failure.Message, File: failure.File, Line: int32(failure.Line), Column: int32(failure.Column),
	}
}
