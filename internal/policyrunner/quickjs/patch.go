package quickjs

import (
	"embed"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/seatline/seatline/internal/policyrunner/fuel"
	"github.com/seatline/seatline/internal/policyrunner/wasm"
	"github.com/seatline/seatline/internal/policyrunner/wat"
)

const (
	stackPointer = 0 // the global
	stackTop     = 5_333_088
	// maxStack is where QuickJS throws its own stack overflow error.
	maxStack = 256 << 10
	// stackFloor is where recursion that QuickJS does not check traps. The engine's data is 4 MiB further down.
	stackFloor = stackTop - 4*maxStack

	initialPages = stackTop/wasm.PageSize + 1
	entryExport  = "enter"
)

//go:embed *.wat
var patches embed.FS

// patch returns the module that we compile, and the data segments, which only the boot writes to memory.
func patch(engine []byte) ([]byte, []wasm.Data, error) {
	m, err := wasm.Decode(engine)
	if err != nil {
		return nil, nil, err
	}
	// An own memory is reached with one load fewer than an imported one. The start function only zeroes memory.
	data := m.Data
	m.Imports = slices.DeleteFunc(m.Imports, func(im wasm.Import) bool { return im.Kind == wasm.KindMemory })
	m.Memories, m.Data, m.Start = []wasm.Limits{{Min: initialPages}}, nil, nil

	symbols, err := addFunctions(m)
	if err != nil {
		return nil, nil, fmt.Errorf("assembling the patches: %w", err)
	}
	m.Exports = []wasm.Export{{Name: entryExport, Kind: wasm.KindFunc, Index: uint32(symbols["$enter"])}}
	for i := range m.Funcs {
		guardStack(&m.Funcs[i])
	}
	if err := fuel.Meter(m); err != nil {
		return nil, nil, err
	}
	return m.Encode(), data, nil
}

// addFunctions assembles the patches. A function named $new.x takes the place of the engine's $x.
func addFunctions(m *wasm.Module) (wat.Symbols, error) {
	files, err := fs.Glob(patches, "*.wat")
	if err != nil {
		return nil, err
	}
	var src []byte
	for _, name := range files {
		text, err := patches.ReadFile(name)
		if err != nil {
			return nil, err
		}
		src = append(src, text...)
	}
	symbols, err := wat.Append(m, string(src), wat.Symbols{"$max_stack": maxStack, "$file_name": fileNameAddress})
	if err != nil {
		return nil, err
	}
	first := int64(m.Imported(wasm.KindFunc))
	for name, index := range symbols {
		if old, ok := strings.CutPrefix(name, "$new."); ok {
			ours, theirs := &m.Funcs[index-first], &m.Funcs[symbols["$"+old]-first]
			*ours, *theirs = *theirs, *ours
		}
	}
	return symbols, nil
}

// guardStack makes a function trap if its frame lies below stackFloor.
func guardStack(f *wasm.Func) {
	prologue := slices.IndexFunc(f.Body, func(in wasm.Instr) bool { return in.Op == wasm.GlobalSet && in.Index == stackPointer })
	if prologue >= 0 {
		f.Body = slices.Insert(f.Body, prologue+1,
			wasm.Instr{Op: wasm.GlobalGet, Index: stackPointer}, wasm.Instr{Op: wasm.I32Const, Value: stackFloor},
			wasm.Instr{Op: wasm.I32LtU}, wasm.Instr{Op: wasm.If, Value: wasm.Void}, wasm.Instr{Op: wasm.Unreachable}, wasm.Instr{Op: wasm.End})
	}
}
