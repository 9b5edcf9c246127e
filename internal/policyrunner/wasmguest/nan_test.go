package wasmguest

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tetratelabs/wazero"

	"github.com/seatline/seatline/internal/policyrunner/wasm"
)

// operation is a module whose function applies op to operands of one type at address 0, and stores its result at 16.
func operation(op wasm.Op, operands int, from, to wasm.ValType) *wasm.Module {
	loads := map[wasm.ValType]wasm.Op{wasm.F32: 0x2a, wasm.F64: 0x2b, wasm.V128: simd}
	stores := map[wasm.ValType]wasm.Op{wasm.F32: 0x38, wasm.F64: 0x39, wasm.V128: simd + 11}
	return &wasm.Module{
		Types:    []wasm.FuncType{{}},
		Memories: []wasm.Limits{{Min: 1}},
		Exports:  []wasm.Export{{Name: "run"}, {Name: "memory", Kind: wasm.KindMemory}},
		Funcs: []wasm.Func{{Body: slices.Concat(times(1, constant(16)), times(operands, constant(0), wasm.Instr{Op: loads[from]}),
			times(1, wasm.Instr{Op: op}, wasm.Instr{Op: stores[to]}, endBlock))}},
	}
}

// The opcodes are found by trying them all, so that the test does not repeat the table that it checks.
func TestEveryInstructionThatMakesANaNMakesTheSameOne(t *testing.T) {
	ctx := t.Context()
	r := wazero.NewRuntime(ctx)
	defer r.Close(ctx)
	result := func(m *wasm.Module, operand uint64) []byte {
		instance, err := r.Instantiate(ctx, m.Encode())
		if err != nil {
			return nil
		}
		defer instance.Close(ctx)
		instance.Memory().WriteUint64Le(0, operand)
		instance.Memory().WriteUint64Le(8, operand)
		_, err = instance.ExportedFunction("run").Call(ctx)
		require.NoError(t, err)
		view, _ := instance.Memory().Read(16, 8)
		return bytes.Clone(view)
	}
	// The first two are NaNs with a payload, whether read as one f64 or as two f32s.
	const signalling, other, ordinary = 0xfff4_1234_ff92_3456, 0x7ff1_4321_7fa6_5432, 0x4002_0000_4010_0000
	var changed int
	try := func(op wasm.Op, from, to wasm.ValType) {
		for operands := 1; operands <= 2; operands++ {
			plain, canonical := operation(op, operands, from, to), operation(op, operands, from, to)
			raw := result(plain, signalling)
			if raw == nil {
				continue
			}
			canonicalizeNaNs(canonical)
			require.Equal(t, result(plain, ordinary), result(canonical, ordinary), "%#x", op)
			got := result(canonical, signalling)
			if _, shape := arithmetic(op); shape == nil {
				require.Equal(t, raw, got, "%#x", op)
				continue
			}
			changed++
			require.Equal(t, got, result(canonical, other), "%#x", op)
			require.Contains(t, []uint64{nan32, nan64, nan32<<32 | nan32}, binary.LittleEndian.Uint64(got), "%#x", op)
		}
	}
	for op := wasm.I32Eqz; op <= wasm.I64Extend32S; op++ {
		for _, from := range []wasm.ValType{wasm.F32, wasm.F64} {
			try(op, from, wasm.F32)
			try(op, from, wasm.F64)
		}
	}
	for op := simd + 94; op <= simd+255; op++ {
		try(op, wasm.V128, wasm.V128)
	}
	// Four roundings, sqrt, add, sub, mul, div, min, max and a change of width, for each of four shapes.
	require.Equal(t, 12*4, changed)
}

func TestAGuestSeesOnlyTheCanonicalNaN(t *testing.T) {
	in := run(t, guest(t, `
		(f64.store 0 (f64.div (f64.const 0) (f64.const 0)))
		(f64.store 8 (f64.add (f64.const 1) (f64.sqrt (f64.const -1))))
		(f64.store 16 (f64.copysign (f64.const 1) (f64.sqrt (f64.const -1))))
		(reply 0 24)`, ""))
	output, err := in.Call("call", nil, ample)
	require.NoError(t, err)
	var got [3]uint64
	_, err = binary.Decode(output, binary.LittleEndian, &got)
	require.NoError(t, err)
	require.Equal(t, [3]uint64{nan64, nan64, math.Float64bits(1)}, got)
}
