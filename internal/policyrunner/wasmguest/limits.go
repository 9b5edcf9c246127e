package wasmguest

import (
	"slices"

	"github.com/seatline/seatline/internal/policyrunner/wasm"
)

// These bound what a module costs outside its memory and its fuel: to compile, to load and for each instance.
const (
	maxTypes        = 1000
	maxParams       = 128
	maxResults      = 16
	maxFuncs        = 20_000
	maxGlobals      = 1000
	maxTables       = 4
	maxTableEntries = 20_000
	maxSegments     = 10_000
	maxLocals       = 4096
	maxNesting      = 1024
)

func checkLimits(m *wasm.Module) *Error {
	var items int
	for _, e := range m.Elements {
		items += len(e.Items)
	}
	for _, c := range []struct {
		what         string
		count, limit int
	}{
		{"types", len(m.Types), maxTypes},
		{"parameters in one type", most(m.Types, func(t wasm.FuncType) int { return len(t.Params) }), maxParams},
		{"results in one type", most(m.Types, func(t wasm.FuncType) int { return len(t.Results) }), maxResults},
		{"functions", len(m.Funcs), maxFuncs},
		{"globals", len(m.Globals), maxGlobals},
		{"tables", len(m.Tables), maxTables},
		{"entries in one table", most(m.Tables, func(t wasm.Table) int { return int(t.Min) }), maxTableEntries},
		{"entries in element segments", items, maxTableEntries},
		{"segments", len(m.Elements) + len(m.Data), maxSegments},
		{"locals in one function", most(m.Funcs, countLocals), maxLocals},
		{"nested blocks", most(m.Funcs, nesting), maxNesting},
	} {
		if c.count > c.limit {
			return failf(BadModule, "the module has %d %s, and the limit is %d", c.count, c.what, c.limit)
		}
	}
	if slots := most(m.Funcs, newFrames(m).slots); slots > maxFrameSlots {
		return failf(BadModule, "one function needs %d slots of stack, and the limit is %d; split it", slots, maxFrameSlots)
	}
	return nil
}

func most[T any](list []T, measure func(T) int) (n int) {
	for _, item := range list {
		n = max(n, measure(item))
	}
	return n
}

func countLocals(f wasm.Func) (n int) {
	for _, l := range f.Locals {
		n += int(l.Count)
	}
	return n
}

func nesting(f wasm.Func) (deepest int) {
	var depth int
	for _, in := range f.Body {
		if in.Op.Opens() {
			depth++
			deepest = max(deepest, depth)
		} else if in.Op == wasm.End {
			depth--
		}
	}
	return deepest
}

// checkSegments finds now what would fail, or what wazero would skip in silence, when an instance starts.
func checkSegments(m *wasm.Module) *Error {
	fits := func(offset wasm.Instr, length int, size uint64) bool {
		return offset.Op == wasm.I32Const && uint64(uint32(offset.Value))+uint64(length) <= size
	}
	if slices.ContainsFunc(m.Data, func(d wasm.Data) bool {
		return d.Active && !fits(d.Offset, len(d.Bytes), uint64(m.Memories[0].Min)*wasm.PageSize)
	}) {
		return failf(BadModule, "a data segment lies outside the initial memory")
	}
	if slices.ContainsFunc(m.Elements, func(e wasm.Element) bool {
		return e.Active && (int(e.Table) >= len(m.Tables) || !fits(e.Offset, len(e.Items), uint64(m.Tables[e.Table].Min)))
	}) {
		return failf(BadModule, "an element segment lies outside its table")
	}
	return nil
}
