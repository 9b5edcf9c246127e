package quickjs

import (
	"slices"

	"github.com/seatline/seatline/internal/policyrunner/wasm"
)

// The engine's C stack lies in its memory, and grows down towards its static data.
const (
	stackPointer = 0 // the global
	stackTop     = 5_333_088
	// maxStack is where QuickJS throws its own stack overflow error. It allows as many calls as 256 KiB does in the
	// unpatched engine, since patches/frame.wat makes the smallest frames 60% larger.
	maxStack = 416 << 10
	// stackFloor is where recursion that QuickJS does not check traps. The data is over 3 MiB further down.
	stackFloor = stackTop - 4*maxStack
	// A frame below stackDeep sets the word at deepFlagAddress.
	stackDeep       = stackTop - 8<<10
	deepFlagAddress = 24
)

// guardStack adds the checks for stackDeep and stackFloor to a function that has a frame.
func guardStack(f *wasm.Func) {
	prologue := slices.IndexFunc(f.Body, func(in wasm.Instr) bool { return in.Op == wasm.GlobalSet && in.Index == stackPointer })
	if prologue < 0 {
		return
	}
	ifBelow := func(address int64) []wasm.Instr {
		return []wasm.Instr{
			{Op: wasm.GlobalGet, Index: stackPointer}, {Op: wasm.I32Const, Value: address}, {Op: wasm.I32GeU},
			{Op: wasm.If, Value: wasm.Void}, {Op: wasm.Else},
		}
	}
	f.Body = slices.Concat(f.Body[:prologue+1],
		ifBelow(stackDeep), []wasm.Instr{{Op: wasm.I32Const, Value: deepFlagAddress}, {Op: wasm.I32Const, Value: 1}, {Op: wasm.I32Store}},
		ifBelow(stackFloor), []wasm.Instr{{Op: wasm.Unreachable}, {Op: wasm.End}, {Op: wasm.End}},
		f.Body[prologue+1:])
}

// wentDeep reports whether the stack has been deep since the last time that it said so.
func (vm *VM) wentDeep() bool {
	return vm.load(deepFlagAddress) != 0 && vm.memory.WriteUint32Le(deepFlagAddress, 0)
}
