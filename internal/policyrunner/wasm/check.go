package wasm

import (
	"errors"
	"fmt"
	"slices"
)

// maxLocals is the limit that browsers put on one function.
const maxLocals = 50_000

// check refuses any index that is out of range now and could come into range after a rewrite.
func (m *Module) check() (err error) {
	within := func(what string, index, count uint32) {
		if index >= count && err == nil {
			err = fmt.Errorf("%s %d does not exist", what, index)
		}
	}
	types := uint32(len(m.Types))
	funcs := m.Imported(KindFunc) + uint32(len(m.Funcs))
	globals := m.Imported(KindGlobal) + uint32(len(m.Globals))

	m.EachFuncIndex(func(index *uint32, _ bool) { within("function", *index, funcs) })
	m.eachInstr(func(in *Instr) {
		switch {
		case in.Op == GlobalGet, in.Op == GlobalSet:
			within("global", in.Index, globals)
		case in.Op == CallIndirect:
			within("type", in.Index, types)
		case in.Op.Opens() && in.Value >= 0:
			within("type", uint32(min(in.Value, int64(types))), types)
		case in.Op.Opens() && in.Value != Void, in.Op == RefNull:
			// Other types have further bytes, which the compiler would read differently from us.
			if in.Value < Void || in.Value >= 0 || !ValType(in.Value+0x80).known() {
				err = errors.New("unsupported block or reference type")
			}
		case in.Op == I32Const && in.Value != int64(int32(in.Value)):
			err = errors.New("an i32 constant is out of range")
		}
	})
	for _, e := range m.Exports {
		if e.Kind == KindGlobal {
			within("global", e.Index, globals)
		}
	}
	for i := range m.Imports {
		if m.Imports[i].Kind == KindFunc {
			within("type", m.Imports[i].Type, types)
		}
	}
	for i := range m.Funcs {
		if within("type", m.Funcs[i].Type, types); err == nil {
			err = m.checkBody(&m.Funcs[i])
		}
	}
	return err
}

func (m *Module) checkBody(f *Func) error {
	locals := m.countLocals(f)
	if locals > maxLocals {
		return fmt.Errorf("a function has more than %d locals", maxLocals)
	}
	open := []Op{Block}
	for _, in := range f.Body {
		depth := uint32(len(open))
		if depth == 0 {
			return errors.New("code follows the end of a function")
		}
		switch in.Op {
		case Block, Loop, If:
			open = append(open, in.Op)
		case Else:
			if open[depth-1] != If {
				return errors.New("else without if")
			}
			open[depth-1] = Else
		case End:
			open = open[:depth-1]
		case Br, BrIf, BrTable:
			if in.Index >= depth || in.Op == BrTable && slices.Max(in.List) >= depth {
				return errors.New("a branch has no target")
			}
		case LocalGet, LocalSet, LocalTee:
			if uint64(in.Index) >= locals {
				return fmt.Errorf("local %d does not exist", in.Index)
			}
		}
	}
	if len(open) > 0 {
		return errors.New("a function has no end")
	}
	return nil
}
