package fuel

import "github.com/seatline/seatline/internal/policyrunner/wasm"

// price is the fixed part of what an instruction costs.
func price(in *wasm.Instr) int64 {
	switch in.Op {
	case wasm.Block, wasm.Loop, wasm.Else, wasm.End:
		return 0
	case wasm.Nop:
		return in.Value // zero, unless an earlier rewrite put a surcharge there
	case wasm.LocalGet, wasm.I32Const, wasm.I64Const:
		return 0 // They become operands of whatever uses them.
	case wasm.Call, wasm.CallIndirect:
		return 8
	case wasm.MemoryCopy, wasm.MemoryFill, wasm.MemoryInit, wasm.TableCopy, wasm.TableFill, wasm.TableInit:
		return 16
	case wasm.MemoryGrow, wasm.TableGrow, wasm.RefFunc:
		return 1000 // These leave native code for the runtime.
	}
	return 1
}

// bulkShift says, for an instruction whose last operand is a length, by how many bits to shift it to get its price.
func bulkShift(op wasm.Op) (int64, bool) {
	switch op {
	case wasm.MemoryCopy, wasm.MemoryFill, wasm.MemoryInit:
		return 1, true
	case wasm.TableCopy, wasm.TableFill, wasm.TableInit, wasm.TableGrow:
		return 0, true
	}
	return 0, false
}

// hostCallPrice covers the way to an imported function and back.
const hostCallPrice = 500
