package fuel

import (
	"context"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"

	"github.com/seatline/seatline/internal/policyrunner/wasm"
	"github.com/seatline/seatline/internal/policyrunner/wat"
)

func newRuntime(ctx context.Context, t require.TestingT) wazero.Runtime {
	runtime := wazero.NewRuntime(ctx)
	require.NoError(t, Install(ctx, runtime))
	return runtime
}

func instantiate(ctx context.Context, t require.TestingT, runtime wazero.Runtime, tank *Tank, program []byte) api.Module {
	rewritten, err := Rewrite(program)
	require.NoError(t, err)
	instance, err := runtime.Instantiate(tank.Context(ctx), rewritten)
	require.NoError(t, err)
	tank.Attach(instance)
	return instance
}

// module exports the first function as main, and has it in its table.
func module(t *testing.T, src string) *wasm.Module {
	m := &wasm.Module{
		Types:    []wasm.FuncType{{}},
		Memories: []wasm.Limits{{Min: 64}},
		Tables:   []wasm.Table{{Type: wasm.FuncRef, Limits: wasm.Limits{Min: 1}}},
		Elements: []wasm.Element{{Active: true, Offset: wasm.Instr{Op: wasm.I32Const}, Type: wasm.FuncRef, Items: []wasm.Instr{{Op: wasm.RefFunc}}}},
		Exports:  []wasm.Export{{Name: "main"}},
	}
	_, err := wat.Append(m, src, nil)
	require.NoError(t, err)
	return m
}

func TestNoWorkIsFree(t *testing.T) {
	callTree := "(func $f60)"
	for i := 59; i >= 0; i-- {
		callTree = fmt.Sprintf("(func $f%d (call $f%d) (call $f%[2]d))", i, i+1) + callTree
	}
	for name, src := range map[string]string{
		"empty loop":         "(func $main (loop $l (br $l)))",
		"recursion":          "(func $main (call $a)) (func $a (call $b)) (func $b (call $a))",
		"indirect recursion": "(func $main (call_indirect 0 0))",
		"tree of calls":      callTree,
		"one large fill":     "(func $main (memory.fill 0 1 4000000))",
	} {
		t.Run(name, func(t *testing.T) {
			runtime, tank := newRuntime(t.Context(), t), &Tank{}
			defer runtime.Close(t.Context())
			instance := instantiate(t.Context(), t, runtime, tank, module(t, src).Encode())
			tank.Fill(100_000)
			_, err := instance.ExportedFunction("main").Call(tank.Context(t.Context()))
			require.ErrorIs(t, err, ErrExhausted)
		})
	}
}

func TestAStartFunctionIsMetered(t *testing.T) {
	m := module(t, "(func $main (loop $l (br $l)))")
	m.Start = new(uint32)
	require.NoError(t, Meter(m))
	runtime := newRuntime(t.Context(), t)
	defer runtime.Close(t.Context())
	var refills []int64
	tank := &Tank{OnRefill: func(used int64) { refills = append(refills, used) }}
	tank.Fill(3 * portion)
	_, err := runtime.Instantiate(tank.Context(t.Context()), m.Encode())
	require.ErrorIs(t, err, ErrExhausted)
	require.Len(t, refills, 3)
	require.IsIncreasing(t, refills)
}

func TestAModuleCannotReachItsOwnTank(t *testing.T) {
	refill := module(t, "(func $main)")
	refill.Imports = []wasm.Import{{Module: hostModule, Name: refillImport}}
	shadow := module(t, "(func $main)")
	shadow.Exports[0].Name = levelExport
	scratch := module(t, "(func $main (memory.fill 0 0 0))")
	scratch.Funcs[0].Body = append([]wasm.Instr{{Op: wasm.LocalGet}, {Op: wasm.Drop}}, scratch.Funcs[0].Body...)
	for want, m := range map[string]*wasm.Module{
		"global 0 does not exist":   module(t, "(func $main (global.set 0 (i64.const 1000000)))"),
		"function 1 does not exist": module(t, "(func $main (call 1))"),
		"local 0 does not exist":    scratch,
		"is reserved":               refill,
		"reserved":                  shadow,
	} {
		_, err := Rewrite(m.Encode())
		require.ErrorContains(t, err, want)
	}
}
