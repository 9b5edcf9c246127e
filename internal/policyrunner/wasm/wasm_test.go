package wasm_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tetratelabs/wazero"

	"github.com/seatline/seatline/internal/policyrunner/wasm"
)

func TestEveryPartOfAModuleSurvivesARoundTrip(t *testing.T) {
	zero, drop := wasm.Instr{Op: wasm.I32Const}, wasm.Instr{Op: wasm.Drop}
	vector := wasm.Instr{Op: 0xfd0c, List: []uint32{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 255}}
	nullFunc := wasm.Instr{Op: wasm.RefNull, Value: wasm.BlockType(wasm.FuncRef)}
	m := &wasm.Module{
		Types: []wasm.FuncType{{}, {Params: []wasm.ValType{wasm.I32}, Results: []wasm.ValType{wasm.I32}}},
		Imports: []wasm.Import{
			{Module: "env", Name: "f", Kind: wasm.KindFunc},
			{Module: "env", Name: "t", Kind: wasm.KindTable, Table: wasm.Table{Type: wasm.ExternRef}},
			{Module: "env", Name: "m", Kind: wasm.KindMemory, Memory: wasm.Limits{Min: 1, Max: 300, HasMax: true}},
			{Module: "env", Name: "g", Kind: wasm.KindGlobal, Global: wasm.Global{Type: wasm.I32}},
		},
		Tables:  []wasm.Table{{Type: wasm.FuncRef, Limits: wasm.Limits{Min: 2}}},
		Globals: []wasm.Global{{Type: wasm.I64, Mutable: true, Init: wasm.Instr{Op: wasm.I64Const, Value: math.MinInt64}}},
		Exports: []wasm.Export{{Name: "g", Kind: wasm.KindGlobal, Index: 1}},
		Start:   new(uint32(1)),
		Elements: []wasm.Element{
			{Active: true, Table: 1, Offset: wasm.Instr{Op: wasm.GlobalGet}, Type: wasm.FuncRef, Items: []wasm.Instr{{Op: wasm.RefFunc, Index: 1}}},
			{Type: wasm.FuncRef, Items: []wasm.Instr{nullFunc}},
			{Declared: true, Type: wasm.FuncRef, Items: []wasm.Instr{{Op: wasm.RefFunc}}},
		},
		Data:    []wasm.Data{{Active: true, Offset: zero, Bytes: []byte("a")}, {Bytes: []byte("b")}},
		Customs: []wasm.Custom{{Name: "playerthree.detail", Bytes: []byte(`"all"`)}},
		Funcs: []wasm.Func{{Locals: []wasm.Locals{{Count: 2, Type: wasm.V128}}, Body: []wasm.Instr{
			{Op: wasm.F32Const, Value: int64(math.Float32bits(-1.5))}, drop,
			{Op: wasm.F64Const, Value: -1}, drop,
			{Op: wasm.I64Const, Value: math.MaxInt64}, drop,
			vector, {Op: 0xfd15, List: []uint32{3}}, drop, // i8x16.extract_lane_s
			zero, vector, {Op: 0xfd54, Value: 300, List: []uint32{1}}, drop, // v128.load8_lane
			vector, vector, {Op: 0xfdae}, drop, // i32x4.add
			nullFunc, nullFunc, zero, {Op: wasm.SelectTyped, List: []uint32{uint32(wasm.FuncRef)}}, drop,
			zero, zero, zero, {Op: wasm.MemoryInit, Index: 1},
			zero, {Op: wasm.Loop, Value: 1}, {Op: wasm.End},
			{Op: wasm.BrTable, List: []uint32{0, 0}}, {Op: wasm.End},
		}}},
	}
	runtime := wazero.NewRuntime(t.Context())
	defer runtime.Close(t.Context())
	_, err := runtime.CompileModule(t.Context(), m.Encode())
	require.NoError(t, err)
	decoded, err := wasm.Decode(m.Encode())
	require.NoError(t, err)
	require.Equal(t, m, decoded)
}

func TestDecodeSaysWhatIsWrong(t *testing.T) {
	const header = "\x00asm\x01\x00\x00\x00"
	withBody := func(body ...wasm.Instr) string {
		return string((&wasm.Module{Types: []wasm.FuncType{{}}, Funcs: []wasm.Func{{Body: body}}}).Encode())
	}
	end := wasm.Instr{Op: wasm.End}
	for binary, want := range map[string]string{
		"function think() {}":                   "not a WebAssembly",
		header + "\x01\x05\xff\xff\xff\xff\x0f": "unexpected end", // four billion types in five bytes
		header + "\x01\x7f":                     "unexpected end",
		header + "\x01\x01\x00\x01\x01\x00":     "unexpected section 1",
		header + "\x05\x04\x01\x03\x01\x01":     "unsupported flags", // shared memory
		header + "\x03\x02\x01\x00":             "differ in length",

		withBody(wasm.Instr{Op: 0x12}, end):                          "unsupported instruction", // a tail call
		withBody(wasm.Instr{Op: wasm.Br, Index: 1}, end):             "no target",
		withBody(wasm.Instr{Op: wasm.Else}, end):                     "else without if",
		withBody(wasm.Instr{Op: wasm.Block, Value: wasm.Void}, end):  "no end",
		withBody(wasm.Instr{Op: wasm.Block, Value: -0x1d}, end, end): "unsupported block", // a typed reference
		withBody(end, end): "follows the end",
	} {
		_, err := wasm.Decode([]byte(binary))
		require.ErrorContains(t, err, want)
	}
}
