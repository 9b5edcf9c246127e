package wasmguest

import (
	"encoding/binary"

	"github.com/seatline/seatline/internal/policyrunner/wasm"
)

const (
	nan32 = 0x7fc0_0000
	nan64 = 0x7ff8_0000_0000_0000

	simd          wasm.Op = 0xfd00
	v128Const             = simd + 12
	v128Bitselect         = simd + 82
)

// floatShape is a kind of value that can hold a NaN, with the instructions that replace one.
type floatShape struct {
	typ           wasm.ValType
	nan           wasm.Instr
	equal, choose wasm.Op
}

var (
	f32   = &floatShape{wasm.F32, wasm.Instr{Op: wasm.F32Const, Value: nan32}, 0x5b, wasm.Select}
	f64   = &floatShape{wasm.F64, wasm.Instr{Op: wasm.F64Const, Value: nan64}, 0x61, wasm.Select}
	f32x4 = &floatShape{wasm.V128, vectorOf(nan32<<32 | nan32), simd + 65, v128Bitselect}
	f64x2 = &floatShape{wasm.V128, vectorOf(nan64), simd + 71, v128Bitselect}
)

func vectorOf(half uint64) wasm.Instr {
	in := wasm.Instr{Op: v128Const}
	for _, b := range binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(nil, half), half) {
		in.List = append(in.List, uint32(b))
	}
	return in
}

// arithmetic gives the shapes of the operand and the result of an instruction whose NaNs differ between processors:
// rounding, square root, the four operations, min, max, and a change of width.
func arithmetic(op wasm.Op) (operand, result *floatShape) {
	switch {
	case op >= 0x8d && op <= 0x97:
		return f32, f32
	case op >= 0x9b && op <= 0xa5:
		return f64, f64
	case op == 0xb6:
		return f64, f32
	case op == 0xbb:
		return f32, f64
	case op == simd+94:
		return f64x2, f32x4
	case op == simd+95:
		return f32x4, f64x2
	case op >= simd+103 && op <= simd+106, op >= simd+227 && op <= simd+233:
		return f32x4, f32x4
	case op == simd+116, op == simd+117, op == simd+122, op == simd+148, op >= simd+239 && op <= simd+245:
		return f64x2, f64x2
	}
	return nil, nil
}

// canonicalizeNaNs makes arithmetic give the positive quiet NaN with no payload, and no other.
func canonicalizeNaNs(m *wasm.Module) {
	for i := range m.Funcs {
		f := &m.Funcs[i]
		body, scratch := make([]wasm.Instr, 0, len(f.Body)), map[wasm.ValType]uint32{}
		for at, in := range f.Body {
			body = append(body, in)
			_, shape := arithmetic(in.Op)
			if shape == nil {
				continue
			}
			if next, _ := arithmetic(f.Body[at+1].Op); next == shape {
				continue // More arithmetic takes the value at once, so its bits are never seen.
			}
			local, ok := scratch[shape.typ]
			if !ok {
				local = m.AddLocal(f, shape.typ)
				scratch[shape.typ] = local
			}
			get := wasm.Instr{Op: wasm.LocalGet, Index: local}
			body = append(body, wasm.Instr{Op: wasm.LocalTee, Index: local}, shape.nan,
				get, get, wasm.Instr{Op: shape.equal}, wasm.Instr{Op: shape.choose})
		}
		f.Body = body
	}
}
