package wasm

import (
	"bytes"
	"errors"
	"slices"
)

const header = "\x00asm\x01\x00\x00\x00"

const (
	sectionCustom byte = iota
	sectionType
	sectionImport
	sectionFunc
	sectionTable
	sectionMemory
	sectionGlobal
	sectionExport
	sectionStart
	sectionElement
	sectionCode
	sectionData
	sectionDataCount
)

var sectionOrder = []byte{
	sectionType, sectionImport, sectionFunc, sectionTable, sectionMemory, sectionGlobal, sectionExport,
	sectionStart, sectionElement, sectionDataCount, sectionCode, sectionData,
}

// Decode reads a binary module. The result shares the bytes of its data segments and custom sections with src.
func Decode(src []byte) (*Module, error) {
	rest, ok := bytes.CutPrefix(src, []byte(header))
	if !ok {
		return nil, errors.New("not a WebAssembly core module")
	}
	r, m, expected := &reader{rest: rest}, &Module{}, sectionOrder
	var funcTypes []uint32
	for len(r.rest) > 0 {
		id := r.byte()
		if i := slices.Index(expected, id); i >= 0 {
			expected = expected[i+1:]
		} else if id != sectionCustom {
			r.fail("unexpected section %d", id)
		}
		r.sized(func() {
			if id == sectionFunc {
				funcTypes = vector(r, r.u32)
			} else {
				r.section(id, m)
			}
		})
	}
	if r.err != nil {
		return nil, r.err
	}
	if len(funcTypes) != len(m.Funcs) {
		return nil, errors.New("the function and code sections differ in length")
	}
	for i, t := range funcTypes {
		m.Funcs[i].Type = t
	}
	if err := m.check(); err != nil {
		return nil, err
	}
	return m, nil
}

func (r *reader) section(id byte, m *Module) {
	switch id {
	case sectionCustom:
		name := string(r.bytes())
		m.Customs = append(m.Customs, Custom{name, r.take(uint32(len(r.rest)))})
	case sectionType:
		m.Types = vector(r, r.funcType)
	case sectionImport:
		m.Imports = vector(r, r.importEntry)
	case sectionTable:
		m.Tables = vector(r, r.table)
	case sectionMemory:
		m.Memories = vector(r, r.limits)
	case sectionGlobal:
		m.Globals = vector(r, func() Global { return Global{r.valType(), r.flag(), r.constant()} })
	case sectionExport:
		m.Exports = vector(r, func() Export { return Export{string(r.bytes()), r.kind(), r.u32()} })
	case sectionStart:
		m.Start = new(r.u32())
	case sectionElement:
		m.Elements = vector(r, r.element)
	case sectionDataCount:
		r.u32() // Encode counts them again.
	case sectionCode:
		m.Funcs = vector(r, r.code)
	case sectionData:
		m.Data = vector(r, r.data)
	}
}

func (r *reader) funcType() FuncType {
	if r.byte() != 0x60 {
		r.fail("unsupported type definition")
	}
	return FuncType{vector(r, r.valType), vector(r, r.valType)}
}

func (r *reader) flag() bool {
	b := r.byte()
	if b > 1 {
		r.fail("unsupported flags %#x", b)
	}
	return b == 1
}

func (r *reader) kind() Kind {
	k := Kind(r.byte())
	if k > KindGlobal {
		r.fail("unsupported kind of import or export %d", k)
	}
	return k
}

func (r *reader) limits() Limits {
	l := Limits{HasMax: r.flag(), Min: r.u32()}
	if l.HasMax {
		l.Max = r.u32()
	}
	return l
}

func (r *reader) table() Table { return Table{r.valType(), r.limits()} }

func (r *reader) importEntry() Import {
	im := Import{Module: string(r.bytes()), Name: string(r.bytes()), Kind: r.kind()}
	switch im.Kind {
	case KindFunc:
		im.Type = r.u32()
	case KindTable:
		im.Table = r.table()
	case KindMemory:
		im.Memory = r.limits()
	case KindGlobal:
		im.Global = Global{Type: r.valType(), Mutable: r.flag()}
	}
	return im
}

func (r *reader) constant() Instr {
	in := r.instr()
	if Op(r.byte()) != End {
		r.fail("a constant expression must be one instruction")
	}
	return in
}

func (r *reader) element() Element {
	flags := r.u32()
	if flags > 7 {
		r.fail("unsupported element segment")
	}
	e := Element{Active: flags&1 == 0, Declared: flags&3 == 3, Type: FuncRef}
	if flags&3 == 2 {
		e.Table = r.u32()
	}
	if e.Active {
		e.Offset = r.constant()
	}
	if typed := flags&3 != 0; flags&4 != 0 {
		if typed {
			e.Type = r.valType()
		}
		e.Items = vector(r, r.constant)
	} else {
		if typed && r.byte() != 0 {
			r.fail("unsupported element kind")
		}
		e.Items = vector(r, func() Instr { return Instr{Op: RefFunc, Index: r.u32()} })
	}
	return e
}

func (r *reader) data() Data {
	flags := r.u32()
	if flags > 2 || flags == 2 && r.u32() != 0 {
		r.fail("unsupported data segment")
	}
	d := Data{Active: flags != 1}
	if d.Active {
		d.Offset = r.constant()
	}
	d.Bytes = r.bytes()
	return d
}

func (r *reader) code() (f Func) {
	r.sized(func() {
		f.Locals = vector(r, func() Locals { return Locals{r.u32(), r.valType()} })
		f.Body = make([]Instr, 0, len(r.rest)*5/9)
		for len(r.rest) > 0 {
			f.Body = append(f.Body, r.instr())
		}
	})
	return f
}
