// Package guesttest builds small guests for tests, so that they need no toolchain.
package guesttest

import (
	"maps"
	"slices"

	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/policyrunner/wasm"
	"github.com/seatline/seatline/internal/policyrunner/wat"
)

// Alloc is an alloc that always offers the same place, above the texts.
const Alloc = "(func $alloc (param $length i32) (result i32) 32768)"

const prelude = `(macro reply (%address %length)
	(i64.or (i64.shl (i64.extend_i32_u %address) (i64.const 32)) (i64.extend_i32_u %length)))`

// Module assembles the functions in src, in package wat's dialect, and exports each under its name. The module has
// one page of memory that can grow to 16, a mutable i32 as global 0, and env.log as $log.
// Each text is in memory at $NAME, with its length as $NAME.length, and (reply address length) packs a reply.
func Module(t require.TestingT, src string, texts map[string]string) *wasm.Module {
	m := &wasm.Module{
		Types:    []wasm.FuncType{{Params: []wasm.ValType{wasm.I32, wasm.I32}}},
		Imports:  []wasm.Import{{Module: "env", Name: "log"}},
		Memories: []wasm.Limits{{Min: 1, Max: 16, HasMax: true}},
		Globals:  []wasm.Global{{Type: wasm.I32, Mutable: true, Init: wasm.Instr{Op: wasm.I32Const}}},
		Exports:  []wasm.Export{{Name: "memory", Kind: wasm.KindMemory}},
	}
	given, address := wat.Symbols{"$log": 0}, int64(1024)
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		text := []byte(texts[name])
		m.Data = append(m.Data, wasm.Data{Active: true, Offset: wasm.Instr{Op: wasm.I32Const, Value: address}, Bytes: text})
		given["$"+name], given["$"+name+".length"] = address, int64(len(text))
		address += int64(len(text))
	}
	symbols, err := wat.Append(m, prelude+src, given)
	require.NoError(t, err)
	for _, name := range slices.Sorted(maps.Keys(symbols)) {
		if _, ok := given[name]; !ok {
			m.Exports = append(m.Exports, wasm.Export{Name: name[1:], Index: uint32(symbols[name])})
		}
	}
	return m
}
