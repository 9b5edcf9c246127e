package wasmguest

import (
	"maps"
	"slices"
	"strconv"

	"github.com/seatline/seatline/internal/policyrunner/wasm"
)

// The exports through which the host reaches a guest's state. The guest itself can call none of them.
const (
	// cellExport, with a number, is a plain global: one of the guest's own, or a stand-in for other state.
	cellExport = "cell"
	// spillExport copies that other state to its stand-ins, and fillExport copies it back.
	spillExport = "spill"
	fillExport  = "fill"
)

func numbered(name string, n int) string { return name + strconv.Itoa(n) }

// exposer adds those exports to a module.
type exposer struct {
	m           *wasm.Module
	cells       int
	spill, fill []wasm.Instr
}

// exposeState lets the host read and write all that a call can change beside the memory: the first own globals,
// which segments were dropped, and the tables.
func exposeState(m *wasm.Module, own int) {
	x := &exposer{m: m}
	x.drops(wasm.DataDrop)
	x.drops(wasm.ElemDrop)
	var references []uint32
	for i, g := range m.Globals[:own] {
		switch index := uint32(i); {
		case !g.Mutable, g.Type == wasm.ExternRef: // Nothing can give a guest an externref but null.
		case g.Type == wasm.FuncRef:
			references = append(references, index)
		case g.Type == wasm.V128:
			x.vector(index)
		default:
			x.cell(index)
		}
	}
	x.tables(references)
	x.export(spillExport, wasm.FuncType{}, x.spill...)
	x.export(fillExport, wasm.FuncType{}, x.fill...)
}

func (x *exposer) export(name string, t wasm.FuncType, body ...wasm.Instr) {
	if len(body) == 0 {
		return
	}
	index := x.m.Imported(wasm.KindFunc) + uint32(len(x.m.Funcs))
	x.m.Funcs = append(x.m.Funcs, wasm.Func{Type: x.m.AddType(t), Body: append(body, wasm.Instr{Op: wasm.End})})
	x.m.Exports = append(x.m.Exports, wasm.Export{Name: name, Kind: wasm.KindFunc, Index: index})
}

func (x *exposer) cell(global uint32) uint32 {
	x.m.Exports = append(x.m.Exports, wasm.Export{Name: numbered(cellExport, x.cells), Kind: wasm.KindGlobal, Index: global})
	x.cells++
	return global
}

func (x *exposer) standIn() uint32 {
	return x.cell(addGlobal(x.m, wasm.Global{Type: wasm.I64, Mutable: true, Init: wasm.Instr{Op: wasm.I64Const}}))
}

func with(op wasm.Op, index uint32) wasm.Instr { return wasm.Instr{Op: op, Index: index} }

func (x *exposer) vector(global uint32) {
	const splat, extractLane, replaceLane wasm.Op = 0xfd12, 0xfd1d, 0xfd1e // of i64x2
	halves := [...]uint32{x.standIn(), x.standIn()}
	for lane, half := range halves {
		x.spill = append(x.spill, with(wasm.GlobalGet, global), wasm.Instr{Op: extractLane, List: []uint32{uint32(lane)}}, with(wasm.GlobalSet, half))
	}
	x.fill = append(x.fill, with(wasm.GlobalGet, halves[0]), wasm.Instr{Op: splat},
		with(wasm.GlobalGet, halves[1]), wasm.Instr{Op: replaceLane, List: []uint32{1}}, with(wasm.GlobalSet, global))
}

// drops makes each drop raise a flag, since no instruction asks whether a segment is still there.
func (x *exposer) drops(drop wasm.Op) {
	flags := map[uint32]uint32{}
	for i := range x.m.Funcs {
		f := &x.m.Funcs[i]
		if !slices.ContainsFunc(f.Body, func(in wasm.Instr) bool { return in.Op == drop }) {
			continue
		}
		var body []wasm.Instr
		for _, in := range f.Body {
			if body = append(body, in); in.Op == drop {
				if _, ok := flags[in.Index]; !ok {
					flags[in.Index] = x.standIn()
				}
				body = append(body, wasm.Instr{Op: wasm.I64Const, Value: 1}, with(wasm.GlobalSet, flags[in.Index]))
			}
		}
		f.Body = body
	}
	for _, segment := range slices.Sorted(maps.Keys(flags)) {
		x.fill = append(x.fill, with(wasm.GlobalGet, flags[segment]), wasm.Instr{Op: wasm.I64Const, Value: 1}, wasm.Instr{Op: wasm.I64Eq},
			wasm.Instr{Op: wasm.If, Value: wasm.Void}, with(drop, segment), wasm.Instr{Op: wasm.End})
	}
}
