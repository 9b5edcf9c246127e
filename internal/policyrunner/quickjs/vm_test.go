package quickjs

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	engine     *Engine
	engineFile string
)

const identityPrelude = "() => [(x) => x]"

func TestMain(m *testing.M) {
	cfg := Config{File: os.Getenv("SEATLINE_JS_ENGINE"), Prelude: identityPrelude, Exports: 1}
	cache, err := os.UserCacheDir()
	if cfg.CacheDir = filepath.Join(cache, "seatline"); err == nil {
		engine, err = Open(context.Background(), cfg)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	if engineFile = cfg.File; engineFile == "" {
		engineFile = filepath.Join(cfg.CacheDir, cachedName)
	}
	m.Run()
}

// newVM returns a VM in a turn with fuel enough for any test.
func newVM(t *testing.T) *VM {
	vm, err := engine.NewVM(Options{MemoryBytes: 64 << 20})
	require.NoError(t, err)
	vm.Begin(1<<40, 1<<40)
	t.Cleanup(func() {
		vm.End()
		vm.Close()
	})
	return vm
}

func text(t require.TestingT, vm *VM, v Value) string {
	require.NoError(t, vm.Err())
	defer vm.Release(v)
	b, whole := vm.AppendText(nil, v, 1<<30)
	require.True(t, whole, "%#x is not a string", v)
	return string(b)
}

func TestThePatchedInterpreterAgreesWithNodeAndLeaksNothing(t *testing.T) {
	script, err := os.ReadFile("testdata/opcodes.js")
	require.NoError(t, err)
	fromNode, err := exec.CommandContext(t.Context(), "node", "-e",
		`process.stdout.write((0, eval)(fs.readFileSync("testdata/opcodes.js", "utf8"))())`).Output()
	require.NoError(t, err)
	want := strings.Split(string(fromNode), "\n")

	vm := newVM(t)
	run, collect := vm.Eval(string(script), "opcodes.js"), vm.Eval("() => ({})", "collect.js")
	var heap []uint32
	for range 3 {
		got := strings.Split(text(t, vm, vm.Call(run, Undefined)), "\n")
		require.Len(t, got, len(want))
		for i := range want {
			assert.Equal(t, want[i], got[i])
		}
		if t.Failed() {
			return
		}
		vm.memory.WriteUint32Le(engine.runtime+runtimeGCThreshold, 0)
		vm.Release(vm.Call(collect, Undefined))
		heap = append(heap, vm.load(engine.runtime+runtimeHeapSize))
	}
	// Block sizes vary a little with where they land. One leaked reference in a common case would be many kilobytes.
	require.InDelta(t, heap[1], heap[2], 512)
}

func TestAFrameBelowTheFloorTrapsBeforeItReachesTheEnginesData(t *testing.T) {
	const runtimeStackLimit = 128
	vm := newVM(t)
	vm.memory.WriteUint32Le(engine.runtime+runtimeStackLimit, 0) // as for recursion that QuickJS forgets to check
	require.Equal(t, Exception, vm.Eval("JSON.parse('['.repeat(1e6))", "deep.js"))
	require.ErrorIs(t, vm.Err(), ErrTrapped)
	below, _ := vm.memory.Read(stackFloor-2*maxStack, maxStack)
	require.Equal(t, make([]byte, maxStack), below)
}

func TestADeepCallDoesNotKeepItsNativeStack(t *testing.T) {
	vm := newVM(t)
	recurse := vm.Eval("(function f(n) { if (n) f(n - 1); })", "deep.js")
	vm.Call(recurse, 3)
	require.NotNil(t, vm.entry)
	vm.Call(recurse, 500)
	require.Nil(t, vm.entry)
}

func TestAppendTextCutsBetweenCharacters(t *testing.T) {
	vm := newVM(t)
	v := vm.Eval(`"aé😀\ud800b"`, "text.js")
	for limit, want := range map[int]string{0: "", 2: "a", 6: "aé", 7: "aé😀", 11: "aé😀\ufffdb"} {
		got, whole := vm.AppendText(nil, v, limit)
		require.Equal(t, want, string(got))
		require.Equal(t, limit == 11, whole)
	}
}
