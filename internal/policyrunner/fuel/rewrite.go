package fuel

import (
	"fmt"
	"slices"
	"strings"

	"github.com/seatline/seatline/internal/policyrunner/wasm"
)

// The names that a rewrite adds. The original module may not use them.
const (
	hostModule   = "seatline.fuel"
	refillImport = "refill"
	levelExport  = "seatline.fuel"
)

// Rewrite returns a binary module that does what src does, or runs out of fuel.
func Rewrite(src []byte) ([]byte, error) {
	m, err := wasm.Decode(src)
	if err != nil {
		return nil, err
	}
	if err := Meter(m); err != nil {
		return nil, err
	}
	return m.Encode(), nil
}

// Meter is Rewrite for a decoded module. It must be the last change to it.
func Meter(m *wasm.Module) error {
	if slices.ContainsFunc(m.Imports, func(im wasm.Import) bool { return im.Module == hostModule }) ||
		slices.ContainsFunc(m.Exports, func(e wasm.Export) bool { return e.Name == levelExport }) {
		return fmt.Errorf("the name %q is reserved", hostModule)
	}
	// Names and debug tables would point at the wrong code from here on.
	m.Customs = slices.DeleteFunc(m.Customs, func(c wasm.Custom) bool {
		return c.Name == "name" || strings.HasPrefix(c.Name, ".debug_")
	})
	e := addTank(m)
	for i, charges := range plan(m) {
		e.insert(&m.Funcs[i], charges)
	}
	e.addRefill()
	return nil
}

type emitter struct {
	module                *wasm.Module
	level                 uint32 // the global
	hostRefill, ownRefill uint32
}

func addTank(m *wasm.Module) *emitter {
	e := &emitter{module: m, level: m.Imported(wasm.KindGlobal) + uint32(len(m.Globals)), hostRefill: m.Imported(wasm.KindFunc)}
	e.ownRefill = e.hostRefill + 1 + uint32(len(m.Funcs))
	m.EachFuncIndex(func(index *uint32, _ bool) {
		if *index >= e.hostRefill {
			*index++
		}
	})
	i64 := []wasm.ValType{wasm.I64}
	m.Imports = append(m.Imports, wasm.Import{
		Module: hostModule, Name: refillImport, Kind: wasm.KindFunc, Type: m.AddType(wasm.FuncType{Params: i64, Results: i64}),
	})
	m.Globals = append(m.Globals, wasm.Global{Type: wasm.I64, Mutable: true, Init: wasm.Instr{Op: wasm.I64Const}})
	m.Exports = append(m.Exports, wasm.Export{Name: levelExport, Kind: wasm.KindGlobal, Index: e.level})
	return e
}

// addRefill wraps the import, because a call to a function of the module takes less code at each charge.
func (e *emitter) addRefill() {
	e.module.Funcs = append(e.module.Funcs, wasm.Func{Type: e.module.AddType(wasm.FuncType{}), Body: []wasm.Instr{
		{Op: wasm.GlobalGet, Index: e.level}, {Op: wasm.Call, Index: e.hostRefill}, {Op: wasm.GlobalSet, Index: e.level}, {Op: wasm.End},
	}})
}

func (e *emitter) insert(f *wasm.Func, charges []charge) {
	body := make([]wasm.Instr, 0, len(f.Body)+10*len(charges))
	var length *uint32
	for i, in := range f.Body {
		for ; len(charges) > 0 && charges[0].before == i; charges = charges[1:] {
			body = e.pay(body, wasm.Instr{Op: wasm.I64Const, Value: charges[0].amount})
		}
		if shift, ok := bulkShift(in.Op); ok {
			if length == nil {
				length = new(e.module.AddLocal(f, wasm.I32))
			}
			body = e.pay(append(body, wasm.Instr{Op: wasm.LocalTee, Index: *length}),
				wasm.Instr{Op: wasm.LocalGet, Index: *length}, wasm.Instr{Op: wasm.I64ExtendI32U},
				wasm.Instr{Op: wasm.I64Const, Value: shift}, wasm.Instr{Op: wasm.I64ShrU})
		}
		body = append(body, in)
	}
	f.Body = body
}

// pay takes what the amount instructions compute out of the tank, and refills it if that leaves a debt.
// The refill is an else that loops back, which wazero moves out of the way: the usual case takes no jump.
func (e *emitter) pay(body []wasm.Instr, amount ...wasm.Instr) []wasm.Instr {
	level := wasm.Instr{Op: wasm.GlobalGet, Index: e.level}
	return append(append(append(body, level), amount...),
		wasm.Instr{Op: wasm.I64Sub}, wasm.Instr{Op: wasm.GlobalSet, Index: e.level},
		wasm.Instr{Op: wasm.Loop, Value: wasm.Void}, level, wasm.Instr{Op: wasm.I64Const}, wasm.Instr{Op: wasm.I64GeS},
		wasm.Instr{Op: wasm.If, Value: wasm.Void}, wasm.Instr{Op: wasm.Else},
		wasm.Instr{Op: wasm.Call, Index: e.ownRefill}, wasm.Instr{Op: wasm.Br, Index: 1},
		wasm.Instr{Op: wasm.End}, wasm.Instr{Op: wasm.End})
}
