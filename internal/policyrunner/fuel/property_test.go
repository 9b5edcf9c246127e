package fuel

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tetratelabs/wazero"
	"pgregory.net/rapid"

	"github.com/seatline/seatline/internal/policyrunner/wasm"
	"github.com/seatline/seatline/internal/policyrunner/wasm/wasmtest"
)

// counted adds the price of every instruction to an exported global as it runs: the slow, obvious way to meter.
func counted(t require.TestingT, program []byte) []byte {
	m, err := wasm.Decode(program)
	require.NoError(t, err)
	count := uint32(len(m.Globals))
	m.Globals = append(m.Globals, wasm.Global{Type: wasm.I64, Mutable: true, Init: wasm.Instr{Op: wasm.I64Const}})
	m.Exports = append(m.Exports, wasm.Export{Name: "count", Kind: wasm.KindGlobal, Index: count})
	for i, f := range m.Funcs {
		var body []wasm.Instr
		for _, in := range f.Body {
			body = append(body, wasm.Instr{Op: wasm.GlobalGet, Index: count}, wasm.Instr{Op: wasm.I64Const, Value: -price(&in)},
				wasm.Instr{Op: wasm.I64Sub}, wasm.Instr{Op: wasm.GlobalSet, Index: count}, in)
		}
		m.Funcs[i].Body = body
	}
	return m.Encode()
}

func TestMeteredModulesDoTheSameOrRunOutAndPayForAllTheyDo(t *testing.T) {
	ctx := t.Context()
	rapid.Check(t, func(t *rapid.T) {
		runtime := newRuntime(ctx, t)
		defer runtime.Close(ctx)
		program, argument := wasmtest.Program(t), rapid.Uint32().Draw(t, "argument")
		plain, err := runtime.Instantiate(ctx, counted(t, program))
		require.NoError(t, err)
		want, _ := wasmtest.Run(ctx, plain, argument)

		metered := func(limit int64) (wasmtest.Outcome, int64, error) {
			tank := &Tank{}
			instance := instantiate(ctx, t, runtime, tank, program)
			tank.Fill(limit)
			outcome, err := wasmtest.Run(tank.Context(ctx), instance, argument)
			return outcome, tank.Used(), err
		}
		got, used, _ := metered(1 << 40)
		require.Equal(t, want, got)
		require.GreaterOrEqual(t, used, int64(plain.ExportedGlobal("count").Get()))

		limit := used - rapid.Int64Range(0, used).Draw(t, "shortfall")
		got, _, err = metered(limit)
		require.Equal(t, limit < used, errors.Is(err, ErrExhausted))
		if limit == used {
			require.Equal(t, want, got)
		}
	})
}

// rewriteHostile checks that a rewrite neither panics nor turns a module that would be refused into one that runs.
func rewriteHostile(t require.TestingT, binary []byte) {
	rewritten, err := Rewrite(binary)
	if err != nil {
		return
	}
	m, err := wasm.Decode(binary)
	require.NoError(t, err)
	m.Customs = nil
	require.Equal(t, valid(m.Encode()), valid(withoutCustoms(t, rewritten)))
}

func withoutCustoms(t require.TestingT, binary []byte) []byte {
	m, err := wasm.Decode(binary)
	require.NoError(t, err)
	m.Customs = nil
	return m.Encode()
}

func valid(binary []byte) bool {
	ctx := context.Background()
	runtime := wazero.NewRuntimeWithConfig(ctx, wazero.NewRuntimeConfigInterpreter())
	defer runtime.Close(ctx)
	_, err := runtime.CompileModule(ctx, binary)
	return err == nil
}

func TestDamagedModulesGiveErrorsOrStayInvalid(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		program := wasmtest.Program(t)
		for range 30 {
			damaged := append([]byte(nil), program...)
			damaged[rapid.IntRange(0, len(program)-1).Draw(t, "at")] = rapid.Byte().Draw(t, "byte")
			rewriteHostile(t, damaged)
		}
		cut := rapid.IntRange(0, len(program)-1).Draw(t, "cut")
		rewriteHostile(t, program[:cut])
	})
}

func FuzzRewrite(f *testing.F) {
	for seed := range 8 {
		f.Add(rapid.Custom(wasmtest.Program).Example(seed))
	}
	f.Fuzz(func(t *testing.T, binary []byte) { rewriteHostile(t, binary) })
}
