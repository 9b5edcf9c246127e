package quickjs

import (
	"slices"

	"github.com/seatline/seatline/internal/policyrunner/wasm"
	"github.com/seatline/seatline/internal/policyrunner/wat"
)

// The locals of JS_CallInternal, QuickJS's interpreter, at the head of its loop.
const (
	localThis     = 2
	localResult   = 8
	localUnwindSP = 17 // the stack pointer as the code for returning and throwing expects it
	localContext  = 18
	localSP       = 19
	localPC       = 21
	localFrame    = 25
	localBytecode = 28
	localRefs     = 30
)

// That loop is the function's sixth. From inside it, these labels lead to the code for returning and throwing.
const (
	dispatchLoop = 6
	labelReturn  = 3
	labelThrow   = 6
)

// callRunFirst makes the interpreter try patches/run.wat before each opcode.
func callRunFirst(m *wasm.Module, symbols wat.Symbols) {
	f := &m.Funcs[uint32(symbols["$new.JS_CallInternal"])-m.Imported(wasm.KindFunc)] // the old one, since the swap
	head := 0
	for range dispatchLoop {
		head += 1 + slices.IndexFunc(f.Body[head:], func(in wasm.Instr) bool { return in.Op == wasm.Loop })
	}
	get := func(local uint32) wasm.Instr { return wasm.Instr{Op: wasm.LocalGet, Index: local} }
	set := func(local uint32) wasm.Instr { return wasm.Instr{Op: wasm.LocalSet, Index: local} }
	ending := m.AddLocal(f, wasm.I32)
	f.Body = slices.Insert(f.Body, head,
		get(localContext), get(localFrame), get(localPC), get(localSP), get(localRefs), get(localBytecode), get(localThis),
		wasm.Instr{Op: wasm.Call, Index: uint32(symbols["$run"])}, set(localSP), set(localPC), set(ending),

		get(ending), wasm.Instr{Op: wasm.If, Value: wasm.Void},
		get(localSP), set(localUnwindSP),
		get(ending), wasm.Instr{Op: wasm.I32Const, Value: symbols["$THREW"]}, wasm.Instr{Op: wasm.I32Eq},
		wasm.Instr{Op: wasm.BrIf, Index: labelThrow + 1},

		get(localSP), wasm.Instr{Op: wasm.I32Const, Value: slotSize}, wasm.Instr{Op: wasm.I32Sub}, set(localUnwindSP),
		get(localUnwindSP), wasm.Instr{Op: wasm.I64Load}, set(localResult),
		wasm.Instr{Op: wasm.Br, Index: labelReturn + 1}, wasm.Instr{Op: wasm.End})
}
