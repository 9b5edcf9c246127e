package wasm

import "slices"

// ValType is the type of a value.
type ValType byte

// The value types.
const (
	I32       ValType = 0x7f
	I64       ValType = 0x7e
	F32       ValType = 0x7d
	F64       ValType = 0x7c
	V128      ValType = 0x7b
	FuncRef   ValType = 0x70
	ExternRef ValType = 0x6f
)

// Kind says what an import or an export is.
type Kind byte

// The kinds of import and export.
const (
	KindFunc Kind = iota
	KindTable
	KindMemory
	KindGlobal
)

// PageSize is the unit in which a memory is sized.
const PageSize = 1 << 16

// Module is a decoded module. In each index space, imports come before definitions.
type Module struct {
	Types    []FuncType
	Imports  []Import
	Funcs    []Func
	Tables   []Table
	Memories []Limits
	Globals  []Global
	Exports  []Export
	Start    *uint32
	Elements []Element
	Data     []Data
	Customs  []Custom
}

// FuncType is a signature.
type FuncType struct{ Params, Results []ValType }

// Import has the one description that its Kind selects.
type Import struct {
	Module, Name string
	Kind         Kind
	Type         uint32
	Table        Table
	Memory       Limits
	Global       Global
}

// Func is a defined function. Its Body includes the closing End.
type Func struct {
	Type   uint32
	Locals []Locals
	Body   []Instr
}

// Locals is a run of locals of one type.
type Locals struct {
	Count uint32
	Type  ValType
}

// Limits sizes a table in elements or a memory in pages.
type Limits struct {
	Min, Max uint32
	HasMax   bool
}

// Table holds references.
type Table struct {
	Type ValType
	Limits
}

// Global is a variable whose first value is the constant instruction Init.
type Global struct {
	Type    ValType
	Mutable bool
	Init    Instr
}

// Export names something for the host.
type Export struct {
	Name  string
	Kind  Kind
	Index uint32
}

// Element is a segment of references. One that is neither Active nor Declared is passive.
type Element struct {
	Active, Declared bool
	Table            uint32
	Offset           Instr
	Type             ValType
	Items            []Instr
}

// Data is a segment of bytes.
type Data struct {
	Active bool
	Offset Instr
	Bytes  []byte
}

// Custom is a section that has no effect on how the module runs.
type Custom struct {
	Name  string
	Bytes []byte
}

// Imported counts the imports of one kind, which is the index of the first definition of that kind.
func (m *Module) Imported(kind Kind) (n uint32) {
	for i := range m.Imports {
		if m.Imports[i].Kind == kind {
			n++
		}
	}
	return n
}

// AddType returns the index of t, adding it if the module lacks it.
func (m *Module) AddType(t FuncType) uint32 {
	i := slices.IndexFunc(m.Types, func(u FuncType) bool {
		return slices.Equal(t.Params, u.Params) && slices.Equal(t.Results, u.Results)
	})
	if i < 0 {
		i, m.Types = len(m.Types), append(m.Types, t)
	}
	return uint32(i)
}

// AddLocal gives f one more local and returns its index.
func (m *Module) AddLocal(f *Func, t ValType) uint32 {
	index := m.countLocals(f)
	f.Locals = append(f.Locals, Locals{1, t})
	return uint32(index)
}

func (m *Module) countLocals(f *Func) uint64 {
	n := uint64(len(m.Types[f.Type].Params))
	for _, l := range f.Locals {
		n += uint64(l.Count)
	}
	return n
}

// EachFuncIndex visits every mention of a function. Direct is true for a call instruction, and false where
// the function escapes to a table, a reference or the host.
func (m *Module) EachFuncIndex(visit func(index *uint32, direct bool)) {
	m.eachInstr(func(in *Instr) {
		if in.Op == Call || in.Op == RefFunc {
			visit(&in.Index, in.Op == Call)
		}
	})
	for i := range m.Exports {
		if m.Exports[i].Kind == KindFunc {
			visit(&m.Exports[i].Index, false)
		}
	}
	if m.Start != nil {
		visit(m.Start, false)
	}
}

func (m *Module) eachInstr(visit func(*Instr)) {
	all := func(list []Instr) {
		for i := range list {
			visit(&list[i])
		}
	}
	for i := range m.Funcs {
		all(m.Funcs[i].Body)
	}
	for i := range m.Globals {
		visit(&m.Globals[i].Init)
	}
	for i := range m.Elements {
		visit(&m.Elements[i].Offset)
		all(m.Elements[i].Items)
	}
	for i := range m.Data {
		visit(&m.Data[i].Offset)
	}
}
