package wasmguest

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"pgregory.net/rapid"

	"github.com/seatline/seatline/internal/policyrunner/fuel"
	"github.com/seatline/seatline/internal/policyrunner/wasm"
	"github.com/seatline/seatline/internal/policyrunner/wasm/wasmtest"
	"github.com/seatline/seatline/internal/policyrunner/wasmguest/guesttest"
	"github.com/seatline/seatline/internal/policyrunner/wat"
)

// randomGuest wraps a random program, whose main gets the input's first word and whose result is the reply.
func randomGuest(t *rapid.T) []byte {
	m, err := wasm.Decode(wasmtest.Program(t))
	require.NoError(t, err)
	symbols, err := wat.Append(m, guesttest.Alloc+`(func $call (param $at i32) (param $length i32) (result i64)
		(i32.store 2048 (call 0 (i32.load $at))) (i64.const 0x80000000004))`, nil)
	require.NoError(t, err)
	m.Exports = append(m.Exports, wasm.Export{Name: "alloc", Index: uint32(symbols["$alloc"])}, wasm.Export{Name: "call", Index: uint32(symbols["$call"])})
	return m.Encode()
}

// outcome is all that can be seen of one call.
type outcome struct {
	Reply  string
	Trap   string
	Memory [sha256.Size]byte
}

func digest(memory api.Memory) [sha256.Size]byte {
	view, _ := memory.Read(0, memory.Size())
	return sha256.Sum256(view)
}

// rewritten runs a guest as the service does, except that it is compiled here, where the fuzzer sees coverage.
// It returns false for a guest that is refused or does not start.
func rewritten(t require.TestingT, e *Engine, program, input []byte, budget int64) (_ outcome, used int64, _ *Error, ok bool) {
	ctx := context.Background()
	code, d, err := prepare(ctx, program, testSpec)
	if err != nil {
		require.IsType(t, &Error{}, err, err.Error())
		return outcome{}, 0, nil, false
	}
	cache := wazero.NewCompilationCache()
	n := &native{description: d, runtime: cachedRuntime{wazero.NewRuntime(ctx), cache}}
	m := &Module{engine: e, shared: e.acquire("fuzz")}
	m.shared.native = n
	defer m.Close()
	n.compiled, err = n.runtime.CompileModule(ctx, code)
	require.NoError(t, errors.Join(err, fuel.Install(ctx, n.runtime), installLog(ctx, n.runtime)), "a valid module stays valid")
	in, err := m.Instantiate(Options{StartFuel: ample, MaxOutputBytes: 1 << 20})
	if err != nil {
		require.IsType(t, &Error{}, err, err.Error())
		return outcome{}, 0, nil, false
	}
	defer in.Close()
	reply, err := in.Call("call", input, budget)
	o := outcome{Reply: string(reply), Memory: digest(in.module.Memory())}
	failure, closed := errors.AsType[*Error](err)
	require.Equal(t, err != nil, closed, "%v", err)
	if closed {
		o.Trap = strings.TrimPrefix(failure.Message, "the module trapped: ")
	}
	return o, in.Used(), failure, true
}

// unmetered runs the author's own bytes, which must be known to end.
func unmetered(t require.TestingT, program, input []byte) (o outcome) {
	ctx := context.Background()
	r := wazero.NewRuntime(ctx)
	defer r.Close(ctx)
	_, err := r.NewHostModuleBuilder(logModule).NewFunctionBuilder().WithFunc(func(uint32, uint32) {}).Export(logImport).Instantiate(ctx)
	require.NoError(t, err)
	m, err := wasm.Decode(program)
	require.NoError(t, err)
	m.Customs = nil
	instance, err := r.InstantiateWithConfig(ctx, m.Encode(), wazero.NewModuleConfig().WithStartFunctions(initializeExport))
	require.NoError(t, err)
	results, err := instance.ExportedFunction(allocExport).Call(ctx, uint64(len(input)))
	if err == nil {
		require.True(t, instance.Memory().Write(uint32(results[0]), input))
		results, err = instance.ExportedFunction("call").Call(ctx, results[0], uint64(len(input)))
	}
	if err == nil {
		reply, _ := instance.Memory().Read(uint32(results[0]>>32), uint32(results[0]))
		o.Reply = string(reply)
	} else {
		o.Trap, _, _ = strings.Cut(strings.TrimPrefix(err.Error(), "wasm error: "), "\n")
	}
	o.Memory = digest(instance.Memory())
	return o
}

func sameOrOutOfFuel(e *Engine) func(*rapid.T) {
	return func(t *rapid.T) {
		program, input := randomGuest(t), binary.LittleEndian.AppendUint32(nil, rapid.Uint32().Draw(t, "argument"))
		want := unmetered(t, program, input)
		got, used, _, ok := rewritten(t, e, program, input, ample)
		require.True(t, ok)
		require.Equal(t, want, got)

		budget := used - rapid.Int64Range(0, used).Draw(t, "shortfall")
		got, usedAgain, failure, _ := rewritten(t, e, program, input, budget)
		if budget < used {
			requireFailure(t, failure, Timeout, "budget")
		} else {
			require.Equal(t, want, got)
			require.Equal(t, used, usedAgain)
		}
	}
}

func TestARewrittenGuestDoesTheSameOrRunsOutOfFuel(t *testing.T) {
	rapid.Check(t, sameOrOutOfFuel(open(t, Config{})))
}

// FuzzGuest gives arbitrary bytes to every stage. What runs to its end must match the unmetered module.
func FuzzGuest(f *testing.F) {
	for seed := range 8 {
		f.Add(rapid.Custom(randomGuest).Example(seed))
	}
	f.Add(guest(f, "(call $log $at $length) (f64.store 0 (f64.sqrt (f64.load $at))) (reply 0 8)", "").Encode())
	f.Add(rarerFeatures(f))
	e := open(f, Config{})
	f.Fuzz(func(t *testing.T, program []byte) {
		input := []byte("1234")
		got, _, failure, ok := rewritten(t, e, program, input, 1_000_000)
		if ok && (failure == nil || strings.HasPrefix(failure.Message, "the module trapped")) && !divergesByDesign(t, program) {
			require.Equal(t, unmetered(t, program, input), got)
		}
	})
}

// rarerFeatures starts the fuzzer off with what the assembler cannot write: vectors, references, a passive segment,
// a block with several results and a start function.
func rarerFeatures(t require.TestingT) []byte {
	m := guest(t, "(call_indirect 0 $at $length 0) (reply 0 32)", "(func $start (i32.store 0 7))")
	m.Start = new(uint32(3))
	m.Tables = []wasm.Table{{Type: wasm.FuncRef, Limits: wasm.Limits{Min: 2}}}
	m.Elements = []wasm.Element{{Declared: true, Type: wasm.FuncRef, Items: []wasm.Instr{{Op: wasm.RefFunc}}}}
	m.Data = []wasm.Data{{Bytes: []byte("passive")}}
	pair := int64(m.AddType(wasm.FuncType{Results: twoI32}))
	prepend(m, []wasm.Instr{
		constant(0), {Op: wasm.RefFunc}, {Op: wasm.TableSet},
		constant(4), {Op: wasm.Block, Value: pair}, constant(0), constant(7), endBlock, {Op: wasm.MemoryInit},
		constant(16), constant(0), {Op: simd}, vectorOf(3), {Op: simd + 174}, {Op: simd + 11}, // load, i32x4.add, store
	})
	_, _, err := prepare(context.Background(), m.Encode(), testSpec)
	require.NoError(t, err)
	return m.Encode()
}

// divergesByDesign reports whether a program could see a canonical NaN or the cap on a table.
func divergesByDesign(t *testing.T, program []byte) bool {
	m, err := wasm.Decode(program)
	require.NoError(t, err)
	for _, f := range m.Funcs {
		for _, in := range f.Body {
			if _, shape := arithmetic(in.Op); shape != nil || in.Op == wasm.TableGrow {
				return true
			}
		}
	}
	return false
}
