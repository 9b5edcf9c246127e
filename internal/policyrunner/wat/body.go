package wat

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/seatline/seatline/internal/policyrunner/wasm"
)

func (a *assembler) instr(e expr) {
	op, known := opcodes[e.atom]
	switch {
	case !e.list && slices.Contains(a.locals, e.atom):
		a.instr(expr{atom: "local.get", list: true, args: []expr{e}})
	case !e.list:
		a.instr(expr{atom: "i32.const", list: true, args: []expr{e}})
	case e.is("switch") && len(e.args) > 0:
		a.switchOn(e.args[0], e.args[1:])
	case !known:
		a.fail("unknown instruction %s", e.atom)
	case op.Opens():
		a.block(op, e.args)
	default:
		in := wasm.Instr{Op: op}
		for i, arg := range e.args {
			if !arg.list && isImmediate(op, i, arg.atom) {
				a.immediate(&in, arg.atom)
			} else {
				a.instr(arg)
			}
		}
		a.body = fold(append(a.body, in))
	}
}

// fold does the arithmetic on constants that macros leave behind, which wazero would do at run time.
func fold(body []wasm.Instr) []wasm.Instr {
	n := len(body)
	if n < 2 || body[n-2].Op != wasm.I32Const {
		return body
	}
	op, right := body[n-1].Op, int32(body[n-2].Value)
	switch {
	case op == wasm.I64ExtendI32U:
		return append(body[:n-2], wasm.Instr{Op: wasm.I64Const, Value: int64(uint32(right))})
	case op == wasm.I32Add && right == 0:
		return body[:n-2]
	case op == wasm.I32Shl && n > 2 && body[n-3].Op == wasm.I32Const:
		return append(body[:n-3], wasm.Instr{Op: wasm.I32Const, Value: int64(int32(body[n-3].Value) << (right & 31))})
	}
	return body
}

func isImmediate(op wasm.Op, position int, atom string) bool {
	switch op {
	case wasm.Br, wasm.BrIf, wasm.Call, wasm.CallIndirect, wasm.LocalGet, wasm.LocalSet, wasm.LocalTee,
		wasm.GlobalGet, wasm.GlobalSet, wasm.I32Const, wasm.I64Const, wasm.F64Const:
		return position == 0
	}
	return strings.HasPrefix(atom, "offset=")
}

func (a *assembler) switchOn(index expr, cases []expr) {
	for range len(cases) + 1 {
		a.body, a.labels = append(a.body, wasm.Instr{Op: wasm.Block, Value: wasm.Void}), append(a.labels, "")
	}
	after := uint32(len(cases))
	var targets []uint32
	for i := range cases {
		c := &cases[i]
		for ; len(c.args) > 0 && !c.args[0].list; c.args = c.args[1:] {
			value := int(a.number(c.args[0].atom))
			targets = append(targets, slices.Repeat([]uint32{after}, max(0, value+1-len(targets)))...)
			if !c.is("case") || targets[value] != after {
				a.fail("%s %d is repeated or is not a case", c.atom, value)
			}
			targets[value] = uint32(i)
		}
	}
	a.instr(index)
	a.body = append(a.body, wasm.Instr{Op: wasm.BrTable, List: append(targets, after)})
	for i, c := range cases {
		a.end()
		for _, e := range c.args {
			a.instr(e)
		}
		a.body = append(a.body, wasm.Instr{Op: wasm.Br, Index: after - 1 - uint32(i)})
	}
	a.end()
}

func (a *assembler) end() {
	a.body, a.labels = append(a.body, wasm.Instr{Op: wasm.End}), a.labels[:len(a.labels)-1]
}

func (a *assembler) block(op wasm.Op, args []expr) {
	var label string
	if op != wasm.If { // whose first atom is its condition
		label, args = cutName(args)
	}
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
	a.end()
}

func (a *assembler) immediate(in *wasm.Instr, atom string) {
	switch in.Op {
	case wasm.Br, wasm.BrIf:
		in.Index = a.depth(atom)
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
