package wasmguest

import "github.com/seatline/seatline/internal/policyrunner/wasm"

// valuesPerFuel keeps a join about as dear, for its time, as a division, and free in most small functions.
const valuesPerFuel = 4

// joins gives, for the head of each loop and the end of each other block, how many values may differ between the
// paths that meet there. Native code keeps a new version of each, and copies it whichever path was taken.
func joins(m *wasm.Module, f wasm.Func) []int {
	type block struct{ at, setsBefore int }
	var open []block
	values, locals, sets := make([]int, len(f.Body)), len(m.Types[f.Type].Params)+countLocals(f), 0
	for at, in := range f.Body {
		switch {
		case in.Op == wasm.LocalSet, in.Op == wasm.LocalTee:
			sets++
		case in.Op.Opens():
			open = append(open, block{at, sets})
		case in.Op == wasm.End && len(open) > 0:
			b := open[len(open)-1]
			open = open[:len(open)-1]
			if f.Body[b.at].Op == wasm.Loop {
				at = b.at
			}
			values[at] = min(locals, sets-b.setsBefore) + arity(m, f.Body[b.at].Value)
		}
	}
	return values
}

func arity(m *wasm.Module, blockType int64) int {
	switch {
	case blockType == wasm.Void:
		return 0
	case blockType < 0:
		return 1
	}
	return len(m.Types[blockType].Params) + len(m.Types[blockType].Results)
}

// priceJoins charges for those copies. Otherwise a loop that carries thousands of locals would run a thousand
// times longer than its fuel says.
func priceJoins(m *wasm.Module) {
	for i, f := range m.Funcs {
		body := make([]wasm.Instr, 0, len(f.Body))
		for at, values := range joins(m, f) {
			if body = append(body, f.Body[at]); values >= valuesPerFuel {
				body = append(body, wasm.Instr{Op: wasm.Nop, Value: int64(values / valuesPerFuel)})
			}
		}
		m.Funcs[i].Body = body
	}
}
