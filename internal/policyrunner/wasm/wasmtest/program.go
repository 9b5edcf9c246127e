// Package wasmtest makes random modules, for testing that a rewrite keeps a module's meaning.
package wasmtest

import (
	"fmt"
	"strings"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/seatline/seatline/internal/policyrunner/wasm"
	"github.com/seatline/seatline/internal/policyrunner/wat"
)

const funcs = 4

// Program draws a valid binary module with loops, branches, recursion, indirect calls and bulk memory operations.
// It exports "memory" and "main", which takes and returns an i32. It always ends, though perhaps in a trap,
// because every turn of a loop and every call takes a step from a count in global 0.
func Program(t *rapid.T) []byte {
	g := &generator{t: t}
	var src strings.Builder
	for i := range funcs {
		fmt.Fprintf(&src, "(func $f%d (param $a i32) (result i32) (local $b i32) %s %s)\n", i, g.statements(3), g.value(2))
	}
	m := &wasm.Module{
		Types:    []wasm.FuncType{{Params: []wasm.ValType{wasm.I32}, Results: []wasm.ValType{wasm.I32}}},
		Memories: []wasm.Limits{{Min: 1, Max: 2, HasMax: true}},
		Globals:  []wasm.Global{{Type: wasm.I32, Mutable: true, Init: wasm.Instr{Op: wasm.I32Const, Value: 300}}},
		Tables:   []wasm.Table{{Type: wasm.FuncRef, Limits: wasm.Limits{Min: 1}}},
		Elements: []wasm.Element{{
			Active: true, Offset: wasm.Instr{Op: wasm.I32Const}, Type: wasm.FuncRef, Items: []wasm.Instr{{Op: wasm.RefFunc, Index: 1}},
		}},
		Data:    []wasm.Data{{Active: true, Offset: wasm.Instr{Op: wasm.I32Const, Value: 8}, Bytes: []byte("some data")}},
		Exports: []wasm.Export{{Name: "main"}, {Name: "memory", Kind: wasm.KindMemory}},
	}
	_, err := wat.Append(m, src.String(), nil)
	require.NoError(t, err)
	return m.Encode()
}

const step = "(global.set 0 (i32.sub (global.get 0) 1)) (i32.gt_s (global.get 0) 0)"

type generator struct {
	t      *rapid.T
	labels []string // those that a branch may take without a step
	count  int
}

func (g *generator) pick(options ...string) string {
	return rapid.SampledFrom(options).Draw(g.t, "option")
}
func (g *generator) below(n int) int { return rapid.IntRange(0, n-1).Draw(g.t, "number") }

func (g *generator) value(depth int) string {
	if depth == 0 {
		return g.pick("$a", "$b", "0", "1", "-7", "1000")
	}
	x, y := g.value(depth-1), g.value(g.below(depth))
	switch g.below(6) {
	case 0:
		return fmt.Sprintf("(if (result i32) %s (then (call $f%d %s)) (else %s))", step, g.below(funcs), x, y)
	case 1:
		return fmt.Sprintf("(if (result i32) %s (then (call_indirect 0 %s 0)) (else %s))", step, x, y)
	case 2:
		return fmt.Sprintf("(i32.eqz (i32.load (i32.and %s 63)))", x)
	case 3:
		return fmt.Sprintf("(block $v (result i32) (drop (br_if $v %s (i32.lt_s %s 3))) 5)", x, y)
	}
	return fmt.Sprintf("(i32.%s %s %s)", g.pick("add", "sub", "mul", "xor", "rem_u", "eq", "ne",
		"lt_s", "lt_u", "gt_s", "gt_u", "le_s", "le_u", "ge_s", "ge_u"), x, y)
}

func (g *generator) statements(depth int) string {
	var list []string
	for range g.below(4) {
		list = append(list, g.statement(depth))
	}
	return strings.Join(list, " ")
}

func (g *generator) statement(depth int) string {
	g.count++
	label := fmt.Sprint("$l", g.count)
	switch kind := g.below(11); {
	case kind == 0 && depth > 0:
		g.labels = append(g.labels, label)
		defer func() { g.labels = g.labels[:len(g.labels)-1] }()
		return fmt.Sprintf("(block %s %s)", label, g.statements(depth-1))
	case kind == 1 && depth > 0:
		return fmt.Sprintf("(loop %s %s (br_if %[1]s %[3]s) %s)", label, g.statements(depth-1), step, g.statements(0))
	case kind == 2 && depth > 0:
		return fmt.Sprintf("(if %s (then %s) (else %s))", g.value(1), g.statements(depth-1), g.statements(depth-1))
	case kind == 3 && depth > 0:
		return fmt.Sprintf("(switch %s (case 0 %s) (case 1 %s))", g.value(1), g.statements(depth-1), g.statements(depth-1))
	case kind == 4 && len(g.labels) > 0:
		return fmt.Sprintf("(br_if %s %s)", g.pick(g.labels...), g.value(2))
	case kind == 5:
		return fmt.Sprintf("(if %s (then (return %s)))", g.value(1), g.value(1))
	case kind == 6:
		return fmt.Sprintf("(memory.%s (i32.and %s 63) 9 (i32.and %s 1023))", g.pick("fill", "copy"), g.value(1), g.value(1))
	case kind == 7:
		return fmt.Sprintf("(i32.store (i32.and %s 63) %s)", g.value(1), g.value(2))
	case kind == 8:
		return strings.Repeat("(local.set $b (i32.add $b $a))", g.below(60))
	}
	return fmt.Sprintf("(local.set %s %s)", g.pick("$a", "$b"), g.value(2))
}
