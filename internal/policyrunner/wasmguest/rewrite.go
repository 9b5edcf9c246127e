package wasmguest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/seatline/seatline/internal/policyrunner/fuel"
	"github.com/seatline/seatline/internal/policyrunner/wasm"
	"github.com/seatline/seatline/internal/policyrunner/wat"
)

// A rewritten module exports these in place of its own functions.
const (
	enterExport = "enter"
	deepExport  = "deep"
)

// What enter can be asked to do. The Spec's functions follow in order.
const (
	opStart = iota
	opAlloc
	opFirstFunc
)

// rewrite makes a checked, valid module safe to run.
func rewrite(m *wasm.Module, funcs []Func) error {
	hoistFuncRefs(m)
	wrapEscapingLog(m)
	priceJoins(m)
	canonicalizeNaNs(m)
	own := len(m.Globals)
	stack := limitStack(m)
	if err := addEnter(m, funcs, stack); err != nil {
		return err
	}
	for i := range m.Tables {
		if t := &m.Tables[i]; !t.HasMax || t.Max > maxTableEntries {
			t.Max, t.HasMax = maxTableEntries, true
		}
	}
	exposeState(m, own)
	// The allocator enforces the maximum instead, and so learns when the guest runs into it.
	m.Memories[0].HasMax = false
	return fuel.Meter(m)
}

func addGlobal(m *wasm.Module, g wasm.Global) uint32 {
	m.Globals = append(m.Globals, g)
	return uint32(len(m.Globals) - 1)
}

// hoistFuncRefs evaluates each ref.func once, because wazero keeps host memory for every one that it runs.
func hoistFuncRefs(m *wasm.Module) {
	globals := map[uint32]uint32{}
	for _, f := range m.Funcs {
		for i, in := range f.Body {
			if in.Op != wasm.RefFunc {
				continue
			}
			if _, ok := globals[in.Index]; !ok {
				globals[in.Index] = addGlobal(m, wasm.Global{Type: wasm.FuncRef, Init: in})
			}
			f.Body[i] = wasm.Instr{Op: wasm.GlobalGet, Index: globals[in.Index]}
		}
	}
}

// wrapEscapingLog keeps env.log out of tables, since only a direct call pays the price of leaving the sandbox.
func wrapEscapingLog(m *wasm.Module) {
	if len(m.Imports) == 0 {
		return
	}
	m.Funcs = append(m.Funcs, wasm.Func{Type: m.Imports[0].Type, Body: []wasm.Instr{
		{Op: wasm.LocalGet}, {Op: wasm.LocalGet, Index: 1}, {Op: wasm.Call}, {Op: wasm.End},
	}})
	m.EachFuncIndex(func(index *uint32, direct bool) {
		if *index == 0 && !direct {
			*index = uint32(len(m.Funcs))
		}
	})
}

// addEnter puts every way into the module behind one function, because wazero keeps a native stack for each export
// that is called. The start function moves there too, so that it runs like any other call.
func addEnter(m *wasm.Module, funcs []Func, stack stackGlobals) error {
	types := funcTypes(m)
	var src strings.Builder
	call := func(op int, index uint32, args, after string) {
		fmt.Fprintf(&src, `(if (i32.eq (local.get $op) (i32.const %d))
			(then (global.set %d (i32.const %d)) (call %d %s) %s))`, op, stack.left, stackSlots, index, args, after)
	}
	drops := func(index uint32) string { return strings.Repeat("(drop)", len(types[index].Results)) }

	src.WriteString("(func $enter (param $op i32) (param $a i32) (param $b i32) (result i64)")
	if m.Start != nil {
		call(opStart, *m.Start, "", "")
	}
	if index, ok := export(m, initializeExport, wasm.KindFunc); ok {
		call(opStart, index, "", drops(index))
	}
	alloc, _ := export(m, allocExport, wasm.KindFunc)
	call(opAlloc, alloc, "(local.get $a)", "(return (i64.extend_i32_u))")
	for i, f := range funcs {
		if index, ok := export(m, f.Name, wasm.KindFunc); ok {
			after := "(return)"
			if !f.Replies {
				after = drops(index)
			}
			call(opFirstFunc+i, index, "(local.get $a) (local.get $b)", after)
		}
	}
	src.WriteString("(i64.const 0))")

	m.Start, m.Exports = nil, []wasm.Export{
		{Name: memoryExport, Kind: wasm.KindMemory},
		{Name: enterExport, Kind: wasm.KindFunc, Index: uint32(len(types))},
		{Name: deepExport, Kind: wasm.KindGlobal, Index: stack.deep},
	}
	_, err := wat.Append(m, src.String(), nil)
	return err
}

// describe notes what the host needs to know of a module that it will never parse.
func describe(m *wasm.Module, spec Spec) description {
	d := description{MemoryBytes: int(m.Memories[0].Max) * wasm.PageSize, Ops: map[string]int{}, Sections: map[string][]byte{}}
	for i, f := range spec.Funcs {
		if _, ok := export(m, f.Name, wasm.KindFunc); ok {
			d.Ops[f.Name] = opFirstFunc + i
		}
	}
	for _, c := range m.Customs {
		if slices.Contains(spec.Sections, c.Name) {
			d.Sections[c.Name] = append(d.Sections[c.Name], c.Bytes...) // Linkers join sections of one name too.
		}
	}
	return d
}
