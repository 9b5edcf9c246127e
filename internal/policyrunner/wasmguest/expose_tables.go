package wasmguest

import (
	"slices"

	"github.com/seatline/seatline/internal/policyrunner/wasm"
)

// A function reference is an address in this process, so it is never stored and never taken from a saved state.
// Every one that a guest can hold exists before its code first runs. catalogueExport copies them all to a table of
// ours, where the first entry stays null, and a state names a reference by its place there.
const (
	catalogueExport = "catalogue"
	originExport    = "origin" // (place) -> funcref
	originsExport   = "origins"
	// These are numbered, for each table that can change.
	sizeExport = "size"
	growExport = "grow" // (by) -> the old size, or -1
	getExport  = "get"  // (index) -> funcref
	setExport  = "set"  // (index, place)
)

var oneFuncRef = []wasm.ValType{wasm.FuncRef}

func i32(n uint32) wasm.Instr { return wasm.Instr{Op: wasm.I32Const, Value: int64(n)} }

func (x *exposer) addTable(size uint32) uint32 {
	x.m.Tables = append(x.m.Tables, wasm.Table{Type: wasm.FuncRef, Limits: wasm.Limits{Min: size, Max: size, HasMax: true}})
	return uint32(len(x.m.Tables) - 1)
}

func changesTables(f wasm.Func) bool {
	return slices.ContainsFunc(f.Body, func(in wasm.Instr) bool {
		return in.Op == wasm.TableSet || in.Op == wasm.TableGrow || in.Op == wasm.TableFill || in.Op == wasm.TableCopy || in.Op == wasm.TableInit
	})
}

// tables exposes the tables and the mutable globals that hold references. Compilers seldom change either, and then
// this adds nothing.
func (x *exposer) tables(globals []uint32) {
	if len(globals) == 0 && !slices.ContainsFunc(x.m.Funcs, changesTables) {
		return
	}
	standIns := x.addTable(uint32(len(globals)))
	for i, global := range globals {
		x.spill = append(x.spill, i32(uint32(i)), with(wasm.GlobalGet, global), with(wasm.TableSet, standIns))
		x.fill = append(x.fill, i32(uint32(i)), with(wasm.TableGet, standIns), with(wasm.GlobalSet, global))
	}
	origins := x.catalogue()
	first, second := with(wasm.LocalGet, 0), with(wasm.LocalGet, 1)
	for i, t := range x.m.Tables[:origins] {
		table := uint32(i)
		x.export(numbered(sizeExport, i), wasm.FuncType{Results: oneI32}, with(wasm.TableSize, table))
		x.export(numbered(growExport, i), wasm.FuncType{Params: oneI32, Results: oneI32},
			wasm.Instr{Op: wasm.RefNull, Value: wasm.BlockType(t.Type)}, first, with(wasm.TableGrow, table))
		if t.Type == wasm.FuncRef {
			x.export(numbered(getExport, i), wasm.FuncType{Params: oneI32, Results: oneFuncRef}, first, with(wasm.TableGet, table))
			x.export(numbered(setExport, i), wasm.FuncType{Params: twoI32}, first, second, with(wasm.TableGet, origins), with(wasm.TableSet, table))
		}
	}
	x.export(originsExport, wasm.FuncType{Results: oneI32}, with(wasm.TableSize, origins))
	x.export(originExport, wasm.FuncType{Params: oneI32, Results: oneFuncRef}, first, with(wasm.TableGet, origins))
}

func (x *exposer) catalogue() (origins uint32) {
	origins = uint32(len(x.m.Tables))
	body, next := []wasm.Instr{{Op: wasm.Nop}}, uint32(1)
	copyAll := func(count uint32, op wasm.Instr) {
		body = append(body, i32(next), i32(0), i32(count), op)
		next += count
	}
	for i, t := range x.m.Tables {
		if t.Type == wasm.FuncRef {
			copyAll(t.Min, wasm.Instr{Op: wasm.TableCopy, Index: origins, Value: int64(i)})
		}
	}
	for i, e := range x.m.Elements {
		if e.Type == wasm.FuncRef && !e.Active && !e.Declared {
			copyAll(uint32(len(e.Items)), wasm.Instr{Op: wasm.TableInit, Index: uint32(i), Value: int64(origins)})
		}
	}
	for i, g := range x.m.Globals {
		if g.Type == wasm.FuncRef {
			body = append(body, i32(next), with(wasm.GlobalGet, uint32(i)), with(wasm.TableSet, origins))
			next++
		}
	}
	x.export(catalogueExport, wasm.FuncType{}, body...)
	return x.addTable(next)
}
