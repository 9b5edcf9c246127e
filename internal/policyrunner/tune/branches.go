package tune

import "github.com/seatline/seatline/internal/policyrunner/wasm"

// opposites pairs each integer comparison with the one that gives the other answer.
var opposites = func() map[wasm.Op]wasm.Op {
	pairs := map[wasm.Op]wasm.Op{}
	for _, eq := range []wasm.Op{wasm.I32Eq, wasm.I64Eq} {
		// From eq on they run: eq, ne, lt_s, lt_u, gt_s, gt_u, le_s, le_u, ge_s, ge_u.
		for i, opposite := range []wasm.Op{1, 0, 8, 9, 6, 7, 4, 5, 2, 3} {
			pairs[eq+wasm.Op(i)] = eq + opposite
		}
	}
	return pairs
}()

// Branches turns a comparison and a br_if into the opposite comparison and an if whose else branches.
// wazero fuses a comparison with the jump of an if, but for most br_ifs it first turns the comparison into a number.
func Branches(m *wasm.Module) {
	for i := range m.Funcs {
		f := &m.Funcs[i]
		body := make([]wasm.Instr, 0, len(f.Body)*9/8)
		bare := []bool{len(m.Types[f.Type].Results) == 0} // for each open label: a branch to it takes no values
		for _, in := range f.Body {
			switch {
			case in.Op.Opens():
				bare = append(bare, in.Value == wasm.Void || in.Op == wasm.Loop && in.Value < 0)
			case in.Op == wasm.End:
				bare = bare[:len(bare)-1]
			case in.Op == wasm.BrIf && bare[len(bare)-1-int(in.Index)]:
				if negated, ok := negate(body); ok {
					body = append(negated, wasm.Instr{Op: wasm.If, Value: wasm.Void}, wasm.Instr{Op: wasm.Else}, //nolint:gocritic // it is body, shortened
						wasm.Instr{Op: wasm.Br, Index: in.Index + 1})
					in = wasm.Instr{Op: wasm.End}
				}
			}
			body = append(body, in)
		}
		f.Body = body
	}
}

// negate changes the condition that body ends with into its opposite, if that costs nothing.
func negate(body []wasm.Instr) ([]wasm.Instr, bool) {
	last := &body[len(body)-1]
	if last.Op == wasm.I32Eqz {
		return body[:len(body)-1], true
	}
	opposite, ok := opposites[last.Op]
	if ok {
		last.Op = opposite
	}
	return body, ok
}
