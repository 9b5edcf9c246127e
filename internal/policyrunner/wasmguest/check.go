package wasmguest

import (
	"cmp"
	"slices"

	"github.com/seatline/seatline/internal/policyrunner/wasm"
)

var (
	oneI32 = []wasm.ValType{wasm.I32}
	twoI32 = []wasm.ValType{wasm.I32, wasm.I32}
	oneI64 = []wasm.ValType{wasm.I64}
)

// check decodes a module and refuses all that can be told in linear time. Type checking comes later.
func check(binary []byte, spec Spec) (*wasm.Module, *Error) {
	m, err := wasm.Decode(binary)
	if err != nil {
		return nil, failf(BadModule, "%v; a module must be WebAssembly 2.0, without threads, exceptions, tail calls or GC", err)
	}
	// The later checks rely on there being one memory, and no import but a function.
	if failure := cmp.Or(checkImports(m), checkMemory(m, spec.MemoryBytes)); failure != nil {
		return nil, failure
	}
	if failure := cmp.Or(checkExports(m, spec.Funcs), checkLimits(m), checkSegments(m)); failure != nil {
		return nil, failure
	}
	return m, nil
}

func checkImports(m *wasm.Module) *Error {
	for i, im := range m.Imports {
		switch {
		case im.Module == "wasi_snapshot_preview1":
			return failf(ImportsNotAllowed, "the module imports WASI, and may import only env.log; build it for a target with no operating system")
		case im.Module == logModule && im.Name == "abort":
			return failf(ImportsNotAllowed, "the module imports env.abort, and may import only env.log; in AssemblyScript, build with --use abort=")
		case im.Module != logModule || im.Name != logImport || im.Kind != wasm.KindFunc || i > 0:
			return failf(ImportsNotAllowed, "import %d is not allowed: a module may import only the function env.log, once", i)
		case !slices.Equal(m.Types[im.Type].Params, twoI32) || len(m.Types[im.Type].Results) > 0:
			return failf(ImportsNotAllowed, "env.log must have the type (i32, i32) -> ()")
		}
	}
	return nil
}

func checkMemory(m *wasm.Module, limit int) *Error {
	if _, ok := export(m, memoryExport, wasm.KindMemory); !ok || len(m.Memories) == 0 {
		return failf(MissingExport, "the module must export its memory as %q", memoryExport)
	}
	switch memory := m.Memories[0]; {
	case len(m.Memories) > 1:
		return failf(BadModule, "the module has more than one memory")
	case !memory.HasMax:
		return failf(MemoryLimit, "the memory must declare a maximum of at most %d bytes; link with --max-memory", limit)
	case memory.Min > memory.Max:
		return failf(BadModule, "the memory starts larger than its maximum")
	case int64(memory.Max)*wasm.PageSize > int64(limit):
		return failf(MemoryLimit, "the memory's maximum is %d bytes, and the limit is %d", int64(memory.Max)*wasm.PageSize, limit)
	}
	return nil
}

func checkExports(m *wasm.Module, funcs []Func) *Error {
	types := funcTypes(m)
	// A nil list of results stands for any.
	want := func(name string, optional bool, params, results []wasm.ValType, signature string) *Error {
		index, ok := export(m, name, wasm.KindFunc)
		switch {
		case !ok && optional:
			return nil
		case !ok:
			return failf(MissingExport, "the module must export a function %s%s", name, signature)
		case !slices.Equal(types[index].Params, params) || results != nil && !slices.Equal(types[index].Results, results):
			return failf(MissingExport, "the export %s must have the type %s", name, signature)
		}
		return nil
	}
	failure := cmp.Or(want(allocExport, false, oneI32, oneI32, "(i32) -> i32"), want(initializeExport, true, nil, nil, "()"))
	for _, f := range funcs {
		if f.Replies {
			failure = cmp.Or(failure, want(f.Name, f.Optional, twoI32, oneI64, "(i32, i32) -> i64"))
		} else {
			failure = cmp.Or(failure, want(f.Name, f.Optional, twoI32, nil, "(i32, i32)"))
		}
	}
	return failure
}

func export(m *wasm.Module, name string, kind wasm.Kind) (index uint32, ok bool) {
	for _, e := range m.Exports {
		if e.Name == name && e.Kind == kind {
			return e.Index, true
		}
	}
	return 0, false
}

// funcTypes lists the type of each function, imported ones first.
func funcTypes(m *wasm.Module) (types []wasm.FuncType) {
	for _, im := range m.Imports {
		types = append(types, m.Types[im.Type])
	}
	for _, f := range m.Funcs {
		types = append(types, m.Types[f.Type])
	}
	return types
}
