package wat_test

import (
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tetratelabs/wazero"

	"github.com/seatline/seatline/internal/policyrunner/wasm"
	"github.com/seatline/seatline/internal/policyrunner/wat"
)

func TestAssembledCodeRuns(t *testing.T) {
	m := &wasm.Module{Memories: []wasm.Limits{{Min: 1}}}
	symbols, err := wat.Append(m, `
		(const $ten 10) ;; a comment (with a bracket
		(macro twice (%op %x) (%op %x %x))
		(macro small_cases () (case 0 2 (return (twice i32.add $n))) (case 1))
		(func $main (param $n i32) (result i32)
		  (switch $n (small_cases) (case $ten (return (call $sum_to $n))))
		  (i32.store offset=$given 0 (i32.shl 1 4))
		  (i32.add (i32.load $given) 0))
		(func $sum_to (param $n i32) (result i32) (local $sum i32)
		  (loop $more
		    (local.set $sum (i32.add $sum $n))
		    (br_if $more (local.tee $n (i32.sub $n 1))))
		  (if (result i32) $sum (then $sum) (else -1)))`, wat.Symbols{"$given": 64})
	require.NoError(t, err)
	m.Exports = []wasm.Export{{Name: "main", Index: uint32(symbols["$main"])}}

	runtime := wazero.NewRuntime(t.Context())
	defer runtime.Close(t.Context())
	instance, err := runtime.Instantiate(t.Context(), m.Encode())
	require.NoError(t, err)
	for argument, want := range map[uint64]uint64{0: 0, 1: 16, 2: 4, 5: 16, 10: 55, 99: 16} {
		got, err := instance.ExportedFunction("main").Call(t.Context(), argument)
		require.NoError(t, err)
		require.Equal(t, []uint64{want}, got, "main(%d)", argument)
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for src, want := range map[string]string{
		"(func $f":                               "unmatched (",
		"(func $f))":                             "unmatched )",
		"(func $f) (const $f 1)":                 "$f is defined twice",
		"(func $f (i32.ad 1 2))":                 "$f: unknown instruction i32.ad",
		"(func $f (drop $x))":                    "$x is neither a number nor a known name",
		"(func $f (br $out))":                    "unknown label $out",
		"(func $f (switch 0 (case 1) (case 1)))": "case 1 is repeated",
		"(macro m (%a)) (func $f (m))":           "m takes 1 arguments",
	} {
		_, err := wat.Append(&wasm.Module{}, src, nil)
		require.ErrorContains(t, err, want)
	}
}
