package wat

import (
	"fmt"
	"maps"

	"github.com/seatline/seatline/internal/policyrunner/wasm"
)

// Symbols gives the numbers that names stand for. Names start with $.
type Symbols map[string]int64

// Append adds the functions in src to m. It returns the given symbols with the new constants and functions.
func Append(m *wasm.Module, src string, given Symbols) (Symbols, error) {
	items, err := parse(src)
	if err == nil {
		items, err = expandMacros(items)
	}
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
	a.body = append(a.body, wasm.Instr{Op: wasm.End})
	f.Type, f.Body = a.module.AddType(signature), a.body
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
