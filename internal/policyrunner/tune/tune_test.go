package tune_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tetratelabs/wazero"
	"pgregory.net/rapid"

	"github.com/seatline/seatline/internal/policyrunner/tune"
	"github.com/seatline/seatline/internal/policyrunner/wasm"
	"github.com/seatline/seatline/internal/policyrunner/wasm/wasmtest"
	"github.com/seatline/seatline/internal/policyrunner/wat"
)

func always(_, _ uint32, _ int) bool { return true }

func TestTunedModulesDoTheSame(t *testing.T) {
	ctx := t.Context()
	rapid.Check(t, func(t *rapid.T) {
		runtime := wazero.NewRuntime(ctx)
		defer runtime.Close(ctx)
		program, argument := wasmtest.Program(t), rapid.Uint32().Draw(t, "argument")
		run := func(binary []byte) wasmtest.Outcome {
			instance, err := runtime.Instantiate(ctx, binary)
			require.NoError(t, err)
			outcome, _ := wasmtest.Run(ctx, instance, argument)
			return outcome
		}
		m, err := wasm.Decode(program)
		require.NoError(t, err)
		tune.Inline(m, func(_, _ uint32, length int) bool { return length < 500 })
		tune.Branches(m)
		require.Equal(t, run(program), run(m.Encode()))
	})
}

func TestInliningLeavesOnlyRecursiveCalls(t *testing.T) {
	m := &wasm.Module{}
	_, err := wat.Append(m, `
		(func $outer (result i32) (i32.add (call $leaf 1) (call $leaf 2)))
		(func $leaf (param $x i32) (result i32) (return (i32.mul $x 2)))
		(func $again (call $again))`, nil)
	require.NoError(t, err)
	tune.Inline(m, always)
	calls := func(f wasm.Func) bool {
		return slices.ContainsFunc(f.Body, func(in wasm.Instr) bool { return in.Op == wasm.Call })
	}
	require.False(t, calls(m.Funcs[0]))
	require.True(t, calls(m.Funcs[2]))
}
