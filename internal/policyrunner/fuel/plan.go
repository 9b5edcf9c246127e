package fuel

import (
	"slices"

	"github.com/seatline/seatline/internal/policyrunner/wasm"
)

// maxAdvance is the most that code pays for a branch that it may not take. Beyond it, the branch pays for itself.
// A higher value means fewer charges at run time and a rougher count.
const maxAdvance = 64

// charge is a payment in front of one instruction of the original body.
type charge struct {
	before int
	amount int64
}

// planner decides where each function pays. Every loop head pays, and so does one function on every cycle of calls.
// Other functions leave the path up to their first charge to their callers, which makes most small ones free to run.
type planner struct {
	module   *wasm.Module
	imported uint32
	funcs    []funcPlan
}

type funcPlan struct {
	started, done bool
	paysOnEntry   bool
	callerPays    int64
	charges       []charge
}

// plan returns each defined function's charges in order.
func plan(m *wasm.Module) [][]charge {
	p := &planner{module: m, imported: m.Imported(wasm.KindFunc), funcs: make([]funcPlan, len(m.Funcs))}
	m.EachFuncIndex(func(index *uint32, direct bool) {
		if !direct && *index >= p.imported {
			p.funcs[*index-p.imported].paysOnEntry = true
		}
	})
	charges := make([][]charge, len(m.Funcs))
	for i := range charges {
		p.priceOfCallee(p.imported + uint32(i))
		charges[i] = p.funcs[i].charges
	}
	return charges
}

func (p *planner) priceOfCallee(index uint32) int64 {
	if index < p.imported {
		return hostCallPrice
	}
	f := &p.funcs[index-p.imported]
	if f.started {
		f.paysOnEntry = f.paysOnEntry || !f.done
		return f.callerPays
	}
	f.started = true
	w := &walk{planner: p}
	w.run(p.module.Funcs[index-p.imported].Body)
	if f.paysOnEntry || w.ahead > maxAdvance {
		w.chargeAt(0)
	}
	slices.Reverse(w.charges)
	f.done, f.callerPays, f.charges = true, w.ahead, w.charges
	return f.callerPays
}

// walk goes through one body backwards, so that it knows the price of what follows each instruction.
type walk struct {
	*planner
	ahead   int64 // the dearest path from here to a charge or a return
	labels  []label
	loops   []int // the positions of the loops in labels
	charges []charge
}

type label struct {
	target    int64 // what is ahead of a branch to this label
	otherwise int64 // if: what is ahead when the condition is false
	exit      int64 // loop: the dearest way on after leaving it, paid once before the loop instead of on each turn
}

func (w *walk) run(body []wasm.Instr) {
	endsLoop := loopEnds(body)
	for i := len(body) - 1; i >= 0; i-- {
		in := &body[i]
		if in.Op == wasm.Loop || w.ahead > maxAdvance && startsBranch(in.Op) {
			w.chargeAt(i + 1)
		}
		switch top := len(w.labels) - 1; in.Op {
		case wasm.End:
			if endsLoop[i] {
				w.loops, w.labels = append(w.loops, top+1), append(w.labels, label{exit: w.ahead})
				w.ahead = 0
			} else {
				w.labels = append(w.labels, label{target: w.ahead, otherwise: w.ahead})
			}
		case wasm.Else:
			w.labels[top].otherwise, w.ahead = w.ahead, w.labels[top].target
		case wasm.If:
			w.ahead, w.labels = max(w.ahead, w.labels[top].otherwise), w.labels[:top]
		case wasm.Loop:
			w.ahead, w.labels, w.loops = w.labels[top].exit, w.labels[:top], w.loops[:len(w.loops)-1]
		case wasm.Block:
			w.labels = w.labels[:top]
		case wasm.Br:
			w.ahead = w.branch(in.Index)
		case wasm.BrIf:
			w.ahead = max(w.ahead, w.branch(in.Index))
		case wasm.BrTable:
			w.ahead = 0
			for _, depth := range in.List {
				w.ahead = max(w.ahead, w.branch(depth))
			}
		case wasm.Return, wasm.Unreachable:
			w.ahead = 0
		case wasm.Call:
			w.ahead += w.priceOfCallee(in.Index)
		}
		w.ahead += price(in)
	}
}

func startsBranch(op wasm.Op) bool {
	return op == wasm.End || op == wasm.Else || op == wasm.If || op == wasm.BrIf
}

func (w *walk) chargeAt(i int) {
	if w.ahead > 0 {
		w.charges = append(w.charges, charge{i, w.ahead})
		w.ahead = 0
	}
}

// branch returns what is ahead of a taken branch, unless it leaves a loop: then the outermost such loop takes it on.
func (w *walk) branch(depth uint32) int64 {
	at := len(w.labels) - 1 - int(depth)
	if i, _ := slices.BinarySearch(w.loops, at+1); i < len(w.loops) {
		left := &w.labels[w.loops[i]]
		left.exit = max(left.exit, w.labels[at].target)
		return 0
	}
	return w.labels[at].target
}

func loopEnds(body []wasm.Instr) []bool {
	ends, open := make([]bool, len(body)), []bool{false}
	for i := range body {
		if op := body[i].Op; op.Opens() {
			open = append(open, op == wasm.Loop)
		} else if op == wasm.End {
			ends[i], open = open[len(open)-1], open[:len(open)-1]
		}
	}
	return ends
}
