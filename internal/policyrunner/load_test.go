package policyrunner_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/policyrunner"
)

const idle = "\nfunction think() { return []; }"

func TestLoadFindsFunctionsHoweverTheyAreDeclared(t *testing.T) {
	for _, code := range []string{
		`function init(d) { size = d.size } function think() { return [size] } var detail = ["units"]`,
		`var init = d => { size = d.size }, think = () => [size], detail = ["units", "units"]`,
		`"use strict"; let size, init = d => { size = d.size }; const think = () => [size], detail = ["units"]`,
		"\ufeff" + `Object.assign(globalThis, {init(d) { size = d.size }, think: () => [size], detail: ["units"]})`,
	} {
		in := load(t, code)
		require.NoError(t, in.Init([]byte(`{"size":4}`)))
		assert.Equal(t, "4", reply(t, in, 0), code)
		assert.Equal(t, []string{"units"}, in.Detail(), code)
	}
	assert.Equal(t, []string{"map", "units"}, load(t, `const detail = "all"`+idle).Detail())
	assert.Empty(t, load(t, idle).Detail())
}

func TestLoadRefuses(t *testing.T) {
	for code, want := range map[string]policyrunner.Error{
		"function think( {":                        {Code: policyrunner.Compile, Line: 1},
		"\n\n  let a = ;":                          {Code: policyrunner.Compile, Line: 3, Column: 11},
		"export function think() {}":               {Code: policyrunner.Compile, Line: 1},
		"\nJSON.parse('{')" + idle:                 {Code: policyrunner.Threw, Line: 2},
		"require('fs')" + idle:                     {Code: policyrunner.Threw, Line: 1},
		"":                                         {Code: policyrunner.MissingExport},
		"const think = 3":                          {Code: policyrunner.MissingExport},
		"const init = 3" + idle:                    {Code: policyrunner.MissingExport},
		"const detail = ['fog']" + idle:            {Code: policyrunner.BadOutput},
		"const detail = 'map'" + idle:              {Code: policyrunner.BadOutput},
		"const detail = () => 1" + idle:            {Code: policyrunner.BadOutput},
		"for (;;);" + idle:                         {Code: policyrunner.Timeout},
		"new ArrayBuffer(1 << 28)" + idle:          {Code: policyrunner.MemoryLimit},
		"//" + strings.Repeat("x", 200_000) + idle: {Code: policyrunner.TooLarge},
	} {
		_, err := engine.Load(game(t, quick), js(code), 1)
		got := asError(t, err)
		assert.Equal(t, want.Code, got.Code, "%.40s: %v", code, got)
		assert.Equal(t, want.Line, got.Line, "%.40s: %v", code, got)
		assert.NotEmpty(t, got.Message)
		if want.Column > 0 {
			assert.Equal(t, want.Column, got.Column)
			assert.Equal(t, policyrunner.ScriptName, got.File)
		}
	}
}

func TestOnlyADeclaredRuntimeLoads(t *testing.T) {
	none := game(t)
	none.Control.Policy = nil
	for m, runtime := range map[*manifest.Manifest]string{
		game(t, func(p *manifest.PolicyMode) { p.Runtimes = []string{"js"} }):   "wasm",
		game(t, func(p *manifest.PolicyMode) { p.Runtimes = []string{"wasm"} }): "js",
		none: "js",
	} {
		_, err := engine.Load(m, policyrunner.Program{Runtime: runtime, Code: []byte(idle)}, 1)
		assert.Equal(t, policyrunner.RuntimeNotAllowed, asError(t, err).Code)
	}
}

func TestAFailedLoadKeepsItsLog(t *testing.T) {
	_, err := engine.Load(game(t), js(`log("got here"); throw "no"`), 1)
	assert.Equal(t, &policyrunner.Error{Code: policyrunner.Threw, Message: "no", Logs: []string{"got here"}}, err)
}

func TestLoadingAndInitGetTenBudgets(t *testing.T) {
	in := load(t, `function work() { for (let i = 0; i < 3e5; i++); return [] } work(); const init = work, think = work`, quick)
	require.NoError(t, in.Init(nil))
	assert.Equal(t, policyrunner.Timeout, failure(t, in, 0).Code)
}

func TestInit(t *testing.T) {
	in := load(t, `let seen = "nothing"; function init(data) { seen = typeof data; if (data) throw new Error("no") } const think = () => [seen]`)
	var violation *manifest.Violation
	require.ErrorAs(t, in.Init([]byte(`{"size":10}`)), &violation)
	assert.Equal(t, `"nothing"`, reply(t, in, 0))
	require.NoError(t, in.Init(nil))
	assert.Equal(t, `"undefined"`, reply(t, in, 0))
	assert.Equal(t, "Error: no", asError(t, in.Init([]byte(`{"size":1}`))).Message)
	assert.NoError(t, load(t, idle).Init([]byte(`{"size":1}`)))
}

func TestClosingTheEngineKillsItsInstances(t *testing.T) {
	own, err := policyrunner.Open(t.Context(), policyrunner.Config{})
	require.NoError(t, err)
	in, err := own.Load(game(t), js(idle), 1)
	require.NoError(t, err)
	own.Close()
	assert.Contains(t, failure(t, in, 0).Message, "closed")
	assert.True(t, in.Killed())
	in.Close()
	_, err = own.Load(game(t), js(idle), 1)
	assert.Contains(t, asError(t, err).Message, "closed")
}
