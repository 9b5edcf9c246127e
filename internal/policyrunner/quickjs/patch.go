package quickjs

import (
	"embed"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/seatline/seatline/internal/policyrunner/fuel"
	"github.com/seatline/seatline/internal/policyrunner/tune"
	"github.com/seatline/seatline/internal/policyrunner/wasm"
	"github.com/seatline/seatline/internal/policyrunner/wat"
)

const (
	initialPages = stackTop/wasm.PageSize + 1
	entryExport  = "enter"
	// maxInlined is in instructions. It takes in JS_FreeValue; twice as much gains nothing more.
	maxInlined = 25
)

//go:embed patches
var patches embed.FS

// patch turns the engine's file into the module that we compile. Any change to its result needs a new Build.
func patch(engine []byte) ([]byte, error) {
	m, err := wasm.Decode(engine)
	if err != nil {
		return nil, err
	}
	// An own memory is reached with one load fewer than an imported one. The start function only zeroes memory.
	m.Imports = slices.DeleteFunc(m.Imports, func(im wasm.Import) bool { return im.Kind == wasm.KindMemory })
	m.Memories, m.Data, m.Start = []wasm.Limits{{Min: initialPages}}, []wasm.Data{passive(m.Data)}, nil

	symbols, err := addFunctions(m)
	if err != nil {
		return nil, fmt.Errorf("assembling the patches: %w", err)
	}
	m.Exports = []wasm.Export{{Name: entryExport, Kind: wasm.KindFunc, Index: uint32(symbols["$enter"])}}
	callRunFirst(m, symbols)
	for i := range m.Funcs {
		guardStack(&m.Funcs[i])
	}
	tune.Inline(m, func(_, _ uint32, length int) bool { return length <= maxInlined })
	tune.Branches(m)
	if err := fuel.Meter(m); err != nil {
		return nil, err
	}
	return m.Encode(), nil
}

// passive joins the data into one segment that only the boot copies, so that an instance writes no page at its start.
func passive(segments []wasm.Data) (all wasm.Data) {
	for _, s := range segments {
		all.Bytes = slices.Concat(all.Bytes, make([]byte, int(s.Offset.Value)-len(all.Bytes)), s.Bytes)
	}
	return all
}

// addFunctions assembles the patches. A function named $new.x takes the place of the engine's $x,
// which can then be called as $old.x.
func addFunctions(m *wasm.Module) (wat.Symbols, error) {
	files, err := fs.Glob(patches, "patches/*.wat")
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
	// The two swap bodies below, which leaves the old one at the new one's index.
	symbols, err := wat.Append(m, strings.ReplaceAll(string(src), "$old.", "$new."), wat.Symbols{
		"$max_stack": maxStack, "$file_name": fileNameAddress, "$data_size": int64(len(m.Data[0].Bytes)),
	})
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
