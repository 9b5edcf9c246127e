package wat

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/seatline/seatline/internal/policyrunner/wasm"
)

// Symbols gives the numbers that names stand for. Names start with $.
type Symbols map[string]int64

// Append adds the functions in src to m. It returns the given symbols with the new constants and functions.
func Append(m *wasm.Module, src string, given Symbols) (Symbols, error) {
	items, err := parse(src)
	if err != nil {
		return nil, err
	}
	a := &assembler{module: m, symbols: Symbols{}}
	maps.Copy(a.symbols, given)
	next := int64(m.Imported(wasm.KindFunc)) + int64(len(m.Funcs))
	for _, item := range items {
		name, rest := cutName(item.args)
		switch _, taken := a.symbols[name]; {
		case taken:
			a.fail("%s is defined twice", name)
		case name != "" && item.is("func"):
			a.symbols[name] = next
			next++
		case name != "" && item.is("const") && len(rest) == 1:
			a.symbols[name] = a.number(rest[0].atom)
		default:
			a.fail("expected a named func or const, found %s", item.atom)
		}
	}
	for _, item := range items {
		if item.is("func") && a.err == nil {
			a.function(item.args[1:])
			if a.err != nil {
				return nil, fmt.Errorf("%s: %w", item.args[0].atom, a.err)
			}
		}
	}
	return a.symbols, a.err
}

type assembler struct {
	module         *wasm.Module
	symbols        Symbols
	locals, labels []string
	body           []wasm.Instr
	err            error
}

func (a *assembler) fail(format string, args ...any) {
	if a.err == nil {
		a.err = fmt.Errorf(format, args...)
	}
}

func (a *assembler) function(args []expr) {
	var f wasm.Func
	var signature wasm.FuncType
	a.locals, a.labels, a.body = nil, nil, nil
	for _, e := range args {
		switch {
		case e.is("param"):
			signature.Params = append(signature.Params, a.declare(e))
		case e.is("result"):
			signature.Results = append(signature.Results, a.valType(e.args))
		case e.is("local"):
			f.Locals = append(f.Locals, wasm.Locals{Count: 1, Type: a.declare(e)})
		default:
			a.instr(e)
		}
	}
	f.Type, f.Body = a.module.AddType(signature), append(a.body, wasm.Instr{Op: wasm.End})
	a.module.Funcs = append(a.module.Funcs, f)
}

func (a *assembler) declare(e expr) wasm.ValType {
	name, rest := cutName(e.args)
	a.locals = append(a.locals, name)
	return a.valType(rest)
}

func (a *assembler) valType(args []expr) wasm.ValType {
	if len(args) != 1 || valTypes[args[0].atom] == 0 {
		a.fail("expected one value type")
		return wasm.I32
	}
	return valTypes[args[0].atom]
}

func (a *assembler) instr(e expr) {
	op, ok := opcodes[e.atom]
	if !ok || !e.list {
		a.fail("%s is not a folded instruction", e.atom)
		return
	}
	if op.Opens() {
		a.block(op, e.args)
		return
	}
	in := wasm.Instr{Op: op}
	for _, arg := range e.args {
		if arg.list {
			a.instr(arg)
		} else {
			a.immediate(&in, arg.atom)
		}
	}
	a.body = append(a.body, in)
}

func (a *assembler) block(op wasm.Op, args []expr) {
	label, args := cutName(args)
	open := wasm.Instr{Op: op, Value: wasm.Void}
	if len(args) > 0 && args[0].is("result") {
		open.Value, args = wasm.BlockType(a.valType(args[0].args)), args[1:]
	}
	for ; op == wasm.If && len(args) > 0 && !args[0].is("then"); args = args[1:] {
		a.instr(args[0])
	}
	a.body, a.labels = append(a.body, open), append(a.labels, label)
	for _, arg := range args {
		inner := []expr{arg}
		if arg.is("then") || arg.is("else") {
			inner = arg.args
		}
		if arg.is("else") {
			a.body = append(a.body, wasm.Instr{Op: wasm.Else})
		}
		for _, e := range inner {
			a.instr(e)
		}
	}
	a.body, a.labels = append(a.body, wasm.Instr{Op: wasm.End}), a.labels[:len(a.labels)-1]
}

func (a *assembler) immediate(in *wasm.Instr, atom string) {
	switch in.Op {
	case wasm.Br, wasm.BrIf:
		in.Index = a.depth(atom)
	case wasm.BrTable:
		in.List = append(in.List, a.depth(atom))
	case wasm.LocalGet, wasm.LocalSet, wasm.LocalTee:
		i := slices.Index(a.locals, atom)
		if i < 0 {
			a.fail("unknown local %s", atom)
		}
		in.Index = uint32(i)
	case wasm.Call, wasm.CallIndirect, wasm.GlobalGet, wasm.GlobalSet:
		in.Index = uint32(a.number(atom))
	case wasm.I32Const:
		in.Value = int64(int32(a.number(atom)))
	case wasm.F64Const:
		f, err := strconv.ParseFloat(atom, 64)
		if err != nil {
			a.fail("%w", err)
		}
		in.Value = int64(math.Float64bits(f))
	default:
		in.Value = a.number(strings.TrimPrefix(atom, "offset="))
	}
}

func (a *assembler) depth(label string) uint32 {
	for i, name := range slices.Backward(a.labels) {
		if name == label {
			return uint32(len(a.labels) - 1 - i)
		}
	}
	a.fail("unknown label %s", label)
	return 0
}

func (a *assembler) number(atom string) int64 {
	if v, ok := a.symbols[atom]; ok {
		return v
	}
	v, err := strconv.ParseInt(atom, 0, 64)
	if err != nil {
		a.fail("%s is neither a number nor a known name", atom)
	}
	return v
}
