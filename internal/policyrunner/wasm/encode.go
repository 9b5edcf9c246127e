package wasm

import "slices"

// Encode writes the module in binary form, with its custom sections last.
func (m *Module) Encode() []byte {
	w := &writer{buf: []byte(header)}
	writeSection(w, sectionType, m.Types, w.funcType)
	writeSection(w, sectionImport, m.Imports, w.importEntry)
	writeSection(w, sectionFunc, m.Funcs, func(f Func) { w.u32(f.Type) })
	writeSection(w, sectionTable, m.Tables, w.table)
	writeSection(w, sectionMemory, m.Memories, w.limits)
	writeSection(w, sectionGlobal, m.Globals, func(g Global) {
		w.globalType(g)
		w.constant(g.Init)
	})
	writeSection(w, sectionExport, m.Exports, func(e Export) {
		w.bytes([]byte(e.Name))
		w.byte(byte(e.Kind))
		w.u32(e.Index)
	})
	if m.Start != nil {
		w.section(sectionStart, func() { w.u32(*m.Start) })
	}
	writeSection(w, sectionElement, m.Elements, w.element)
	if len(m.Data) > 0 {
		w.section(sectionDataCount, func() { w.u32(uint32(len(m.Data))) })
	}
	writeSection(w, sectionCode, m.Funcs, w.code)
	writeSection(w, sectionData, m.Data, w.data)
	for _, c := range m.Customs {
		w.section(sectionCustom, func() {
			w.bytes([]byte(c.Name))
			w.buf = append(w.buf, c.Bytes...)
		})
	}
	return w.buf
}

func (w *writer) section(id byte, write func()) {
	w.byte(id)
	w.sized(write)
}

func writeSection[T any](w *writer, id byte, list []T, item func(T)) {
	if len(list) > 0 {
		w.section(id, func() { writeVector(w, list, item) })
	}
}

func (w *writer) funcType(t FuncType) {
	w.byte(0x60)
	writeVector(w, t.Params, w.valType)
	writeVector(w, t.Results, w.valType)
}

func (w *writer) limits(l Limits) {
	w.flag(l.HasMax)
	w.u32(l.Min)
	if l.HasMax {
		w.u32(l.Max)
	}
}

func (w *writer) table(t Table) {
	w.valType(t.Type)
	w.limits(t.Limits)
}

func (w *writer) globalType(g Global) {
	w.valType(g.Type)
	w.flag(g.Mutable)
}

func (w *writer) importEntry(im Import) {
	w.bytes([]byte(im.Module))
	w.bytes([]byte(im.Name))
	w.byte(byte(im.Kind))
	switch im.Kind {
	case KindFunc:
		w.u32(im.Type)
	case KindTable:
		w.table(im.Table)
	case KindMemory:
		w.limits(im.Memory)
	case KindGlobal:
		w.globalType(im.Global)
	}
}

func (w *writer) constant(in Instr) {
	w.instr(in)
	w.byte(byte(End))
}

func (w *writer) element(e Element) {
	flags := byte(1)
	if e.Active {
		flags = 2
	} else if e.Declared {
		flags = 3
	}
	expressions := e.Type != FuncRef || slices.ContainsFunc(e.Items, func(in Instr) bool { return in.Op != RefFunc })
	if expressions {
		flags |= 4
	}
	w.byte(flags)
	if e.Active {
		w.u32(e.Table)
		w.constant(e.Offset)
	}
	if expressions {
		w.valType(e.Type)
		writeVector(w, e.Items, w.constant)
	} else {
		w.byte(0)
		writeVector(w, e.Items, func(in Instr) { w.u32(in.Index) })
	}
}

func (w *writer) code(f Func) {
	w.sized(func() {
		w.buf = slices.Grow(w.buf, 3*len(f.Body))
		writeVector(w, f.Locals, func(l Locals) {
			w.u32(l.Count)
			w.valType(l.Type)
		})
		for _, in := range f.Body {
			w.instr(in)
		}
	})
}

func (w *writer) data(d Data) {
	w.flag(!d.Active)
	if d.Active {
		w.constant(d.Offset)
	}
	w.bytes(d.Bytes)
}
