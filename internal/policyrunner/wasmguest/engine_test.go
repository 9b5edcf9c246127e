package wasmguest

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/seatline/seatline/internal/policyrunner/wasm"
)

func glob(t *testing.T, e *Engine, pattern string) []string {
	paths, err := filepath.Glob(filepath.Join(e.disk.dir, pattern))
	require.NoError(t, err)
	return paths
}

func TestAModuleTellsItsExportsAndSections(t *testing.T) {
	m := guest(t, "(reply 0 1)", "(func $tell (param $at i32) (param $length i32) (result i32) (i32.store8 0 (i32.load8_u $at)) -1)")
	m.Customs = []wasm.Custom{{Name: "kept", Bytes: []byte("a")}, {Name: "other", Bytes: []byte("x")}, {Name: "kept", Bytes: []byte("b")}}
	e := open(t, Config{})
	module, err := e.Compile(t.Context(), m.Encode(), testSpec)
	require.NoError(t, err)
	require.True(t, module.Has("tell"))
	require.Equal(t, "ab", string(module.Section("kept")))
	require.Nil(t, module.Section("other"))

	in, err := start(t, e, m, nil)
	require.NoError(t, err)
	reply, err := in.Call("tell", []byte("z"), ample)
	require.NoError(t, err)
	require.Empty(t, reply)
	reply, err = in.Call("call", nil, ample)
	require.NoError(t, err)
	require.Equal(t, "z", string(reply))

	_, err = run(t, echo(t)).Call("tell", nil, ample)
	requireFailure(t, err, MissingExport, "tell")
}

func TestCodeIsSharedAndFreedWithItsLastUser(t *testing.T) {
	e, binary := open(t, Config{}), echo(t).Encode()
	modules := make([]*Module, 8)
	var group errgroup.Group
	for i := range modules {
		group.Go(func() (err error) {
			modules[i], err = e.Compile(t.Context(), binary, testSpec)
			return err
		})
	}
	require.NoError(t, group.Wait())
	in, err := modules[0].Instantiate(Options{StartFuel: ample, MaxOutputBytes: 10})
	require.NoError(t, err)
	for _, m := range modules {
		require.Same(t, modules[0].shared.native, m.shared.native)
		m.Close()
		m.Close()
	}
	_, err = modules[0].Instantiate(Options{})
	require.ErrorIs(t, err, ErrClosed)
	_, err = in.Call("call", []byte("alive"), ample)
	require.NoError(t, err)
	in.Close()
	in.Close()
	require.Empty(t, e.modules)
	_, err = in.Call("call", nil, ample)
	require.ErrorIs(t, err, ErrClosed)
}

func TestAnotherSpecGetsItsOwnVerdict(t *testing.T) {
	e, binary, strict := open(t, Config{}), echo(t).Encode(), testSpec
	_, err := e.Compile(t.Context(), binary, testSpec)
	require.NoError(t, err)
	strict.MemoryBytes--
	_, err = e.Compile(t.Context(), binary, strict)
	requireFailure(t, err, MemoryLimit, "the limit is 1048575")
	require.Len(t, e.modules, 1)
	require.Len(t, glob(t, e, "*"), 1, "a refusal leaves nothing behind")
}

func TestTheParentNeverCompiles(t *testing.T) {
	cfg := Config{CacheDir: t.TempDir()}
	first := open(t, cfg)
	_, err := start(t, first, echo(t), nil)
	require.NoError(t, err)
	folder, code := glob(t, first, "*")[0], glob(t, first, "*/wazero-*/*")
	require.Len(t, code, 1)

	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	key, binary := filepath.Base(folder), echo(t).Encode()
	n, err := first.disk.load(cancelled, key, binary, testSpec)
	require.NoError(t, err, "a sound folder needs no child")
	n.runtime.close()

	for name, damage := range map[string]func() error{
		"missing": func() error { return os.Remove(code[0]) },
		"cut":     func() error { return os.Truncate(code[0], 100) },
	} {
		require.NoError(t, damage())
		_, err = first.disk.load(cancelled, key, binary, testSpec)
		require.ErrorIs(t, err, context.Canceled, "%s code needs a child", name)
		in, err := start(t, open(t, cfg), echo(t), nil)
		require.NoError(t, err)
		output, err := in.Call("call", []byte(name), ample)
		require.NoError(t, err)
		require.Equal(t, name, string(output))
	}
}

func TestTheDiskKeepsWhatWasLoadedLast(t *testing.T) {
	e := open(t, Config{CacheDir: t.TempDir(), CacheBytes: 2 * footprint("")})
	age := func(folder string, by time.Duration) {
		require.NoError(t, os.MkdirAll(folder, 0o700))
		require.NoError(t, os.Chtimes(folder, time.Time{}, time.Now().Add(-by)))
	}
	load := func(n int) string {
		m, err := e.Compile(t.Context(), guest(t, "(reply 0 "+strconv.Itoa(n)+")", "").Encode(), testSpec)
		require.NoError(t, err)
		m.Close()
		return filepath.Join(e.disk.dir, m.shared.key)
	}
	busy := filepath.Join(e.disk.dir, draftPrefix+"busy")
	age(busy, draftLife/2)
	age(filepath.Join(e.disk.dir, draftPrefix+"dead"), 2*draftLife)
	age(load(1), 2*time.Minute)
	age(load(2), time.Minute)
	require.ElementsMatch(t, []string{busy, load(1), load(3)}, glob(t, e, "*"))
}

func TestClosingTheEngineStopsItsInstances(t *testing.T) {
	e := open(t, Config{})
	in, err := start(t, e, echo(t), nil)
	require.NoError(t, err)
	e.Close()
	_, err = in.Call("call", []byte("x"), ample)
	require.ErrorIs(t, err, ErrClosed)
	require.True(t, in.Killed())
	in.Close()
	_, err = e.Compile(t.Context(), echo(t).Encode(), testSpec)
	require.ErrorIs(t, err, ErrClosed)
	require.NoDirExists(t, e.temporary)
}

func TestAModuleThatSwampsTheCompilerCostsOnlyAChild(t *testing.T) {
	// Within every static limit, but the compiler follows each local back through each loop.
	m := echo(t)
	m.Funcs[1].Locals = []wasm.Locals{{Count: maxLocals, Type: wasm.I32}}
	var uses []wasm.Instr
	for i := range uint32(maxLocals) {
		uses = append(uses, constant(0), wasm.Instr{Op: wasm.LocalGet, Index: i}, wasm.Instr{Op: wasm.I32Store})
	}
	prepend(m, times(20_000, wasm.Instr{Op: wasm.Loop, Value: wasm.Void}, wasm.Instr{Op: wasm.LocalGet}, wasm.Instr{Op: wasm.BrIf}, endBlock), uses)
	e := open(t, Config{})
	e.disk.child.MemoryBytes = 128 << 20
	_, err := e.Compile(t.Context(), m.Encode(), testSpec)
	requireFailure(t, err, BadModule, "too much time or memory")
	require.Empty(t, glob(t, e, "*"))
	_, err = start(t, e, echo(t), nil)
	require.NoError(t, err)
}
