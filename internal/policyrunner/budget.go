package policyrunner

import "github.com/seatline/seatline/internal/policyrunner/quickjs"

// FuelPerMs is the fuel that each of a manifest's msPerCall buys. It is twice the most that QuickJS on V8
// gets through in a millisecond, which `go run ./perf fuel` measures.
const FuelPerMs = 100_000_000

// Version changes whenever the same policy could use different fuel or give a different result, so results of
// different versions are not comparable. Raise its number with any change to the budgets, the prelude or the hand-in.
const Version = "3/" + quickjs.Build

const (
	loadBudgets = 10 // loading and init get this many call budgets

	maxOutputBytes = 1 << 20
	maxOutputDepth = 32
)

// hardLimit leaves a call that is over its budget the fuel to reach a point where it can be interrupted, and to
// unwind from there.
func hardLimit(budget int64) int64 { return budget + max(budget/4, FuelPerMs) }
