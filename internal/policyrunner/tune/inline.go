package tune

import (
	"slices"

	"github.com/seatline/seatline/internal/policyrunner/wasm"
)

// Inline replaces calls with the callee's body where wanted says so, given both function indices and the length
// of that body. wazero inlines nothing, and each of its calls checks the stack and spills registers.
func Inline(m *wasm.Module, wanted func(caller, callee uint32, length int) bool) {
	p := &inliner{module: m, wanted: wanted, imported: m.Imported(wasm.KindFunc), state: make([]state, len(m.Funcs))}
	for i := range m.Funcs {
		p.visit(p.imported + uint32(i))
	}
}

type state byte

const (
	unseen state = iota
	open
	finished
)

type inliner struct {
	module   *wasm.Module
	wanted   func(caller, callee uint32, length int) bool
	imported uint32
	state    []state
}

// visit finishes a function's callees before itself, and reports whether it could: a recursive call finds it open.
func (p *inliner) visit(index uint32) bool {
	if index < p.imported {
		return false
	}
	f, s := &p.module.Funcs[index-p.imported], &p.state[index-p.imported]
	if *s != unseen {
		return *s == finished
	}
	*s = open
	body := make([]wasm.Instr, 0, len(f.Body))
	firstLocal := map[uint32]uint32{} // Copies of one callee never overlap, so they share their locals.
	for _, in := range f.Body {
		if in.Op != wasm.Call || !p.visit(in.Index) || !p.fits(index, in.Index) {
			body = append(body, in)
			continue
		}
		callee := &p.module.Funcs[in.Index-p.imported]
		types := p.localTypes(callee)
		if _, ok := firstLocal[in.Index]; !ok {
			for i, t := range types {
				firstLocal[in.Index] = p.module.AddLocal(f, t) - uint32(i)
			}
		}
		body = p.appendCopy(body, callee, types, firstLocal[in.Index])
	}
	f.Body, *s = body, finished
	return true
}

var zeroes = map[wasm.ValType]wasm.Op{wasm.I32: wasm.I32Const, wasm.I64: wasm.I64Const, wasm.F32: wasm.F32Const, wasm.F64: wasm.F64Const}

func (p *inliner) fits(caller, callee uint32) bool {
	f := &p.module.Funcs[callee-p.imported]
	return p.wanted(caller, callee, len(f.Body)) && len(p.module.Types[f.Type].Results) <= 1 &&
		!slices.ContainsFunc(f.Locals, func(l wasm.Locals) bool { return zeroes[l.Type] == 0 })
}

func (p *inliner) localTypes(f *wasm.Func) []wasm.ValType {
	types := slices.Clone(p.module.Types[f.Type].Params)
	for _, l := range f.Locals {
		types = append(types, slices.Repeat([]wasm.ValType{l.Type}, int(l.Count))...)
	}
	return types
}

// appendCopy puts the callee in a block, which stands in for its outermost label and ends with its last End.
func (p *inliner) appendCopy(body []wasm.Instr, callee *wasm.Func, types []wasm.ValType, first uint32) []wasm.Instr {
	signature := p.module.Types[callee.Type]
	for i, t := range slices.Backward(types) {
		if i >= len(signature.Params) {
			body = append(body, wasm.Instr{Op: zeroes[t]})
		}
		body = append(body, wasm.Instr{Op: wasm.LocalSet, Index: first + uint32(i)})
	}
	block := wasm.Instr{Op: wasm.Block, Value: wasm.Void}
	if len(signature.Results) == 1 {
		block.Value = wasm.BlockType(signature.Results[0])
	}
	body = append(body, block)
	var depth uint32
	for _, in := range callee.Body {
		switch in.Op {
		case wasm.Block, wasm.Loop, wasm.If:
			depth++
		case wasm.End:
			depth--
		case wasm.Return:
			in = wasm.Instr{Op: wasm.Br, Index: depth}
		case wasm.LocalGet, wasm.LocalSet, wasm.LocalTee:
			in.Index += first
		}
		body = append(body, in)
	}
	return body
}
