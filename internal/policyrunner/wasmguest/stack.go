package wasmguest

import (
	"slices"

	"github.com/seatline/seatline/internal/policyrunner/wasm"
)

// The stack is counted in slots, one for each value that a function might have to keep. The size of a native frame
// differs between processors, but a slot takes 16 bytes at most, so our limit is met well before wazero's.
const (
	stackSlots    = 1 << 20
	maxFrameSlots = stackSlots / 4
	leastSlots    = 16
	// shallowSlots is the use beyond which a call is reported as deep, so that its native stack can be dropped.
	shallowSlots = 4096
)

type frames struct {
	module *wasm.Module
	types  []wasm.FuncType
}

func newFrames(m *wasm.Module) frames { return frames{m, funcTypes(m)} }

// slots counts the locals, the results of instructions, and the values at joins.
func (fr frames) slots(f wasm.Func) int {
	slots := leastSlots + len(fr.module.Types[f.Type].Params) + countLocals(f)
	for at, values := range joins(fr.module, f) {
		switch in := f.Body[at]; in.Op {
		case wasm.Loop, wasm.End:
			slots += values
		case wasm.Call:
			slots += len(fr.types[in.Index].Results)
		case wasm.CallIndirect:
			slots += len(fr.module.Types[in.Index].Results)
		case wasm.LocalGet, wasm.LocalSet, wasm.LocalTee, wasm.Drop, wasm.Nop,
			wasm.Block, wasm.If, wasm.Else, wasm.Br, wasm.BrIf, wasm.BrTable, wasm.Return:
		default:
			slots++
		}
	}
	return slots
}

// stackGlobals are the slots left for a callee, and what was left in the last deep frame.
type stackGlobals struct{ left, deep uint32 }

// limitStack makes functions trap when the stack runs out. Each keeps what is left in a local and publishes that
// before every call, so returning needs no code, and small functions that call nothing need none at all.
func limitStack(m *wasm.Module) stackGlobals {
	counter := wasm.Global{Type: wasm.I32, Mutable: true, Init: wasm.Instr{Op: wasm.I32Const}}
	g := stackGlobals{left: addGlobal(m, counter), deep: addGlobal(m, counter)}
	frames := newFrames(m)
	for i := range m.Funcs {
		f := &m.Funcs[i]
		slots := frames.slots(*f)
		if slots < shallowSlots && !slices.ContainsFunc(f.Body, isCall) {
			continue
		}
		left := m.AddLocal(f, wasm.I32)
		body := g.prologue(left, slots)
		for _, in := range f.Body {
			if isCall(in) {
				body = append(body, wasm.Instr{Op: wasm.LocalGet, Index: left}, wasm.Instr{Op: wasm.GlobalSet, Index: g.left})
			}
			body = append(body, in)
		}
		f.Body = body
	}
	return g
}

func (g stackGlobals) prologue(left uint32, slots int) []wasm.Instr {
	const i32LtS, i32Sub wasm.Op = 0x48, 0x6b
	get := wasm.Instr{Op: wasm.LocalGet, Index: left}
	return []wasm.Instr{
		{Op: wasm.GlobalGet, Index: g.left}, {Op: wasm.I32Const, Value: int64(slots)}, {Op: i32Sub}, {Op: wasm.LocalTee, Index: left},
		{Op: wasm.I32Const, Value: stackSlots - shallowSlots}, {Op: i32LtS}, {Op: wasm.If, Value: wasm.Void},
		get, {Op: wasm.GlobalSet, Index: g.deep},
		get, {Op: wasm.I32Const}, {Op: i32LtS}, {Op: wasm.If, Value: wasm.Void}, {Op: wasm.Unreachable}, {Op: wasm.End},
		{Op: wasm.End},
	}
}

func isCall(in wasm.Instr) bool { return in.Op == wasm.Call || in.Op == wasm.CallIndirect }
