package wasmguest

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/policyrunner/wasm"
)

// stateful changes one thing outside its memory for each length of input, and replies with all that it can see.
// The dialect lacks these instructions, so each (nop) is a hole for some.
func stateful(t *testing.T) *wasm.Module {
	const one, two, three = 3, 4, 5 // the functions
	const vector, reference = 3, 4  // the globals
	const grown, opaque = 1, 2      // the tables
	const splat, add, store wasm.Op = 0xfd11, 0xfdae, 0xfd0b
	m := guest(t, `(switch $length
			(case 0 (global.set 1 (i64.add (global.get 1) (i64.const 0x100000001))))
			(case 1 (global.set 2 (f64.add (global.get 2) (f64.const 0.25))))
			(case 2 (nop)) (case 3 (nop)) (case 4 (nop)) (case 5 (nop)) (case 6 (nop)) (case 7 (nop)) (case 8 (nop)) (case 9 (nop))
			(case 10 (nop)) (case 11 (nop)))
		(i64.store 0 (global.get 1)) (f64.store 8 (global.get 2)) (nop) (reply 0 52)`,
		"(func $one (result i32) 1) (func $two (result i32) 2) (func $three (result i32) 3)")
	ref := func(f uint32) wasm.Instr { return with(wasm.RefFunc, f) }
	m.Globals = append(m.Globals,
		wasm.Global{Type: wasm.I64, Mutable: true, Init: wasm.Instr{Op: wasm.I64Const}},
		wasm.Global{Type: wasm.F64, Mutable: true, Init: wasm.Instr{Op: wasm.F64Const}},
		wasm.Global{Type: wasm.V128, Mutable: true, Init: wasm.Instr{Op: 0xfd0c, List: []uint32{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16}}},
		wasm.Global{Type: wasm.FuncRef, Mutable: true, Init: ref(one)})
	m.Tables = []wasm.Table{{Type: wasm.FuncRef, Limits: wasm.Limits{Min: 2}}, {Type: wasm.FuncRef, Limits: wasm.Limits{Min: 1}}, {Type: wasm.ExternRef}}
	m.Elements = []wasm.Element{
		{Active: true, Offset: i32(0), Type: wasm.FuncRef, Items: []wasm.Instr{ref(one), ref(two)}},
		{Active: true, Table: grown, Offset: i32(0), Type: wasm.FuncRef, Items: []wasm.Instr{ref(one)}},
		{Type: wasm.FuncRef, Items: []wasm.Instr{ref(three)}},
	}
	m.Data = []wasm.Data{{Bytes: []byte("x")}}
	call := func(table int64) wasm.Instr {
		return wasm.Instr{Op: wasm.CallIndirect, Index: m.Funcs[one-1].Type, Value: table}
	}
	put := wasm.Instr{Op: wasm.I32Store}
	holes := [][]wasm.Instr{
		{with(wasm.GlobalGet, vector), i32(3), {Op: splat}, {Op: add}, with(wasm.GlobalSet, vector)},
		{i32(0), with(wasm.TableGet, 0), i32(0), i32(1), with(wasm.TableGet, 0), with(wasm.TableSet, 0), with(wasm.GlobalSet, reference)},
		{i32(1), with(wasm.GlobalGet, reference), with(wasm.TableSet, 0)},
		{ref(two), with(wasm.GlobalSet, reference)},
		{with(wasm.GlobalGet, reference), i32(2), with(wasm.TableGrow, grown), {Op: wasm.Drop}},
		{{Op: wasm.RefNull, Value: wasm.BlockType(wasm.ExternRef)}, i32(1), with(wasm.TableGrow, opaque), {Op: wasm.Drop}},
		{i32(1), i32(0), i32(1), with(wasm.TableInit, 2)},
		{i32(60), i32(0), i32(1), {Op: wasm.MemoryInit}},
		{with(wasm.ElemDrop, 2)},
		{{Op: wasm.DataDrop}},
		{
			i32(16), with(wasm.GlobalGet, vector), {Op: store},
			i32(32), i32(0), call(0), put, i32(36), i32(1), call(0), put,
			i32(40), with(wasm.TableSize, grown), i32(1), {Op: wasm.I32Sub}, call(grown), put,
			i32(44), with(wasm.TableSize, grown), put, i32(48), with(wasm.TableSize, opaque), put,
		},
	}
	var body []wasm.Instr
	for _, in := range m.Funcs[1].Body {
		if in.Op == wasm.Nop {
			body, holes = append(body, holes[0]...), holes[1:]
		} else {
			body = append(body, in)
		}
	}
	m.Funcs[1].Body = body
	return m
}

func instances(t *testing.T) func() *Instance {
	module, err := open(t, Config{}).Compile(t.Context(), stateful(t).Encode(), testSpec)
	require.NoError(t, err)
	return func() *Instance {
		in, err := module.Instantiate(Options{StartFuel: ample, MaxOutputBytes: 1 << 16})
		require.NoError(t, err)
		return in
	}
}

func TestGlobalsTablesAndDroppedSegmentsSurviveARestore(t *testing.T) {
	fresh, traps := instances(t), 0
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 0))
		unbroken, broken := fresh(), fresh()
		for call := range 30 {
			input := make([]byte, random.IntN(12))
			want, wantErr := unbroken.Call("call", input, ample)
			got, gotErr := broken.Call("call", input, ample)
			require.Equal(t, []any{want, wantErr, unbroken.Used()}, []any{got, gotErr, broken.Used()}, "seed %d, call %d", seed, call)
			if wantErr != nil {
				require.Contains(t, []int{8, 9}, len(input), "only a dropped segment traps: %v", wantErr)
				traps++
				break
			}
			next := fresh()
			state, diff, err := broken.Save(next)
			require.NoError(t, err)
			require.NoError(t, next.Restore(state, diff))
			broken.Close()
			broken = next
		}
	}
	require.Positive(t, traps)
}

func TestAStateCannotForgeAReference(t *testing.T) {
	fresh := instances(t)
	good, diff, err := fresh().Save(fresh())
	require.NoError(t, err)
	for name, table := range map[string][]uint32{"no such place": {1, 1 << 20}, "shrunk": {1}, "too long": make([]uint32, maxTableEntries+1)} {
		bad := State{good.Cells, slices.Clone(good.Tables)}
		bad.Tables[0] = table
		require.ErrorContains(t, fresh().Restore(bad, diff), "table 0", name)
	}
	require.ErrorContains(t, fresh().Restore(State{good.Cells[1:], good.Tables}, diff), "not this module's")
}
