package wasmguest

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/policyrunner/wasm"
	"github.com/seatline/seatline/internal/policyrunner/wasmguest/guesttest"
)

const ample = 50_000_000

var testSpec = Spec{
	Funcs:       []Func{{Name: "call", Replies: true}, {Name: "tell", Optional: true}},
	MemoryBytes: 1 << 20,
	Sections:    []string{"kept"},
}

// guest has the given body in call, which is function 2, and more functions after it.
func guest(t require.TestingT, body, more string) *wasm.Module {
	return guesttest.Module(t, guesttest.Alloc+"(func $call (param $at i32) (param $length i32) (result i64) "+body+")"+more, nil)
}

func echo(t require.TestingT) *wasm.Module { return guest(t, "(reply $at $length)", "") }

func open(t testing.TB, cfg Config) *Engine {
	e, err := Open(cfg)
	require.NoError(t, err)
	t.Cleanup(e.Close)
	return e
}

func start(t testing.TB, e *Engine, m *wasm.Module, log func([]byte)) (*Instance, error) {
	module, err := e.Compile(t.Context(), m.Encode(), testSpec)
	require.NoError(t, err)
	defer module.Close()
	return module.Instantiate(Options{StartFuel: ample, MaxOutputBytes: 1 << 16, Log: log})
}

func run(t testing.TB, m *wasm.Module) *Instance {
	in, err := start(t, open(t, Config{}), m, nil)
	require.NoError(t, err)
	return in
}

func requireFailure(t require.TestingT, err error, code Code, message string) {
	failure, ok := errors.AsType[*Error](err)
	require.True(t, ok, "want %s, got %v", code, err)
	require.Equal(t, code, failure.Code, failure.Message)
	require.Contains(t, failure.Message, message)
}

func constant(v int64) wasm.Instr { return wasm.Instr{Op: wasm.I32Const, Value: v} }
