package wasmguest

import (
	"encoding/binary"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/policyrunner/wasm"
	"github.com/seatline/seatline/internal/policyrunner/wasmguest/guesttest"
)

func TestEachInstanceKeepsItsOwnState(t *testing.T) {
	e, m := open(t, Config{}), guest(t, "(i32.store8 0 (i32.add (i32.load8_u 0) (i32.load8_u $at))) (reply 0 1)", "")
	var replies [][]byte
	for range 2 {
		in, err := start(t, e, m, nil)
		require.NoError(t, err)
		for _, amount := range []byte{3, 4} {
			reply, err := in.Call("call", []byte{amount}, ample)
			require.NoError(t, err)
			replies = append(replies, reply)
		}
	}
	require.Equal(t, [][]byte{{3}, {7}, {3}, {7}}, replies)
}

func TestAMisbehavingCallEndsInAClosedError(t *testing.T) {
	cases := []struct {
		body    string
		code    Code
		message string
		killed  bool
	}{
		{"(loop $l (br $l))", Timeout, "budget of 1000000 fuel", true},
		{"(loop $l (memory.fill 0 0 65536) (br $l))", Timeout, "budget", true},
		{"(loop $l (call $log 0 65536) (br $l))", Timeout, "budget", true},
		{"(unreachable)", Threw, "trapped: unreachable", true},
		{"(drop (i32.div_u 1 0))", Threw, "divide by zero", true},
		{"(i32.store 65534 1)", Threw, "out of bounds", true},
		{"(loop $l (br_if $l (i32.ge_s (memory.grow 1) 0))) (unreachable)", MemoryLimit, "maximum of 1048576 bytes", true},
		{"(return (reply 65535 2))", BadOutput, "2 bytes at address 65535", false},
		{"(return (reply -1 2))", BadOutput, "outside the memory", false},
		{"(return (reply 0 -1))", BadOutput, "4294967295 bytes, and the limit", false},
		{"(drop (memory.grow 1)) (return (reply 0 65537))", BadOutput, "the limit is 65536", false},
		{"(call $log -1 2)", BadOutput, "env.log was given 2 bytes", true},
		{"(call $log 0 -1)", BadOutput, "env.log was given 4294967295 bytes", true},
	}
	var body strings.Builder
	for i, c := range cases {
		fmt.Fprintf(&body, "(if (i32.eq (i32.load8_u $at) %d) (then %s))", i, c.body)
	}
	e, m := open(t, Config{}), guest(t, body.String()+"(reply $at 1)", "")
	for i, c := range cases {
		t.Run(c.body, func(t *testing.T) {
			in, err := start(t, e, m, nil)
			require.NoError(t, err)
			_, err = in.Call("call", []byte{byte(i)}, 1_000_000)
			requireFailure(t, err, c.code, c.message)
			require.Positive(t, in.Used())
			require.Equal(t, c.killed, in.Killed())
			_, err = in.Call("call", []byte{255}, ample)
			require.Equal(t, c.killed, err != nil)
		})
	}
}

func TestAllocMustOfferRoom(t *testing.T) {
	in := run(t, guesttest.Module(t, `
		(func $alloc (param $length i32) (result i32)
			(if (i32.eq $length 3) (then (drop (memory.grow 16)) (return 0)))
			65535)
		(func $call (param $at i32) (param $length i32) (result i64) (reply $at $length))`, nil))
	_, err := in.Call("call", []byte("a"), ample)
	require.NoError(t, err)
	_, err = in.Call("call", []byte("ab"), ample)
	requireFailure(t, err, BadOutput, "alloc returned address 65535 for 2 bytes")
	_, err = in.Call("call", []byte("abc"), ample)
	requireFailure(t, err, MemoryLimit, "maximum")
}

func TestMemoryGrowsToItsOwnMaximum(t *testing.T) {
	m := guest(t, "(loop $l (br_if $l (i32.ge_s (memory.grow 1) 0))) (reply 0 0)", "")
	m.Memories[0].Min, m.Memories[0].Max = 1, 5
	in := run(t, m)
	_, err := in.Call("call", nil, ample)
	require.NoError(t, err, "a guest may survive a refusal")
	require.Equal(t, 5*wasm.PageSize, in.MemoryBytes())
}

func TestStartFunctionsRunInOrderAndUnderFuel(t *testing.T) {
	e := open(t, Config{})
	m := guest(t, "(reply 0 0)", `
		(func $first (i32.store8 0 65) (call $log 0 1))
		(func $_initialize (i32.store8 1 66) (call $log 0 2))
		(func $spin (loop $l (br $l)))`)
	m.Start = new(uint32(3))
	var lines []string
	_, err := start(t, e, m, func(line []byte) { lines = append(lines, string(line)) })
	require.NoError(t, err)
	require.Equal(t, []string{"A", "AB"}, lines)

	m.Start = new(uint32(5))
	_, err = start(t, e, m, nil)
	requireFailure(t, err, Timeout, "budget")
	require.Len(t, e.modules, 1, "a failed start holds nothing")
}

func heapInUse() int64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestRecursionEndsAtACountedDepthAndKeepsNoStack(t *testing.T) {
	for name, recurse := range map[string]string{"direct": "(call $down %s 0)", "indirect": "(call_indirect 0 %s 0 0)"} {
		t.Run(name, func(t *testing.T) {
			m := guest(t, "(call $down (i32.load $at) 0) (reply 0 0)",
				"(func $down (param $n i32) (param $unused i32) (if $n (then "+fmt.Sprintf(recurse, "(i32.sub $n 1)")+")))")
			m.Tables = []wasm.Table{{Type: wasm.FuncRef, Limits: wasm.Limits{Min: 1}}}
			m.Elements = []wasm.Element{{Active: true, Offset: constant(0), Type: wasm.FuncRef, Items: []wasm.Instr{{Op: wasm.RefFunc, Index: 3}}}}
			frames := newFrames(m)
			deepest := uint32((stackSlots-frames.slots(m.Funcs[1]))/frames.slots(m.Funcs[2]) - 1)
			require.Greater(t, deepest, uint32(40_000))

			in, before := run(t, m), heapInUse()
			for range 2 {
				_, err := in.Call("call", binary.LittleEndian.AppendUint32(nil, deepest), ample)
				require.NoError(t, err)
			}
			require.Less(t, heapInUse()-before, int64(256<<10))
			_, err := in.Call("call", binary.LittleEndian.AppendUint32(nil, deepest+1), ample)
			requireFailure(t, err, Threw, "nest too deep")
		})
	}
}

func TestLargeFramesMeetOurLimitBeforeWazeros(t *testing.T) {
	var loads, sums strings.Builder
	for i := range 500 { // every value is needed after the call, so each has a place in the frame
		fmt.Fprintf(&loads, "(i64.load %d)", 8*i)
		sums.WriteString("(i64.add)")
	}
	in := run(t, guest(t, loads.String()+"(call $call 0 0)"+sums.String(), ""))
	_, err := in.Call("call", nil, ample)
	requireFailure(t, err, Threw, "nest too deep")
	require.Negative(t, int32(in.deep.Get()))
}

func TestTablesAndReferencesCostBoundedHostMemory(t *testing.T) {
	m := guest(t, "(loop $l (nop) (br_if $l (i32.lt_u (local.tee $length (i32.add $length 1)) 30000))) (i32.store 0 (nop)) (reply 0 4)", "")
	m.Tables = []wasm.Table{{Type: wasm.FuncRef}}
	fills := [][]wasm.Instr{
		{{Op: wasm.RefFunc, Index: 1}, constant(1), {Op: wasm.TableGrow}, {Op: wasm.Drop}},
		{{Op: wasm.TableSize}},
	}
	var body []wasm.Instr
	for _, in := range m.Funcs[1].Body {
		if in.Op == wasm.Nop {
			body, fills = append(body, fills[0]...), fills[1:]
		} else {
			body = append(body, in)
		}
	}
	m.Funcs[1].Body = body
	in, before := run(t, m), heapInUse()
	size, err := in.Call("call", nil, 2*ample)
	require.NoError(t, err)
	require.EqualValues(t, maxTableEntries, binary.LittleEndian.Uint32(size))
	require.Less(t, heapInUse()-before, int64(3*8*maxTableEntries))
	runtime.KeepAlive(in)
}

func TestLoggingThroughATableIsNoCheaper(t *testing.T) {
	lines := func(call string) (n int) {
		m := guest(t, "(loop $l "+call+" (br $l)) (reply 0 0)", "")
		m.Tables = []wasm.Table{{Type: wasm.FuncRef, Limits: wasm.Limits{Min: 1}}}
		m.Elements = []wasm.Element{{Active: true, Offset: constant(0), Type: wasm.FuncRef, Items: []wasm.Instr{{Op: wasm.RefFunc}}}}
		in, err := start(t, open(t, Config{}), m, func([]byte) { n++ })
		require.NoError(t, err)
		_, err = in.Call("call", nil, 1_000_000)
		requireFailure(t, err, Timeout, "budget")
		return n
	}
	indirect := lines("(call_indirect 0 0 0 0)")
	require.Positive(t, indirect)
	require.LessOrEqual(t, indirect, lines("(call $log 0 0)"))
}

func TestALoopPaysForTheLocalsThatItCarries(t *testing.T) {
	const turns, carried = 1000, 400
	var locals, sets strings.Builder
	for i := range carried {
		fmt.Fprintf(&locals, "(local $v%d i32)", i)
		fmt.Fprintf(&sets, "(local.set $v%d 1)", i)
	}
	in := run(t, guest(t, fmt.Sprintf(`%s (loop $l (if (i32.load 0) (then %s))
		(br_if $l (i32.lt_u (local.tee $length (i32.add $length 1)) %d))) (reply 0 0)`, &locals, &sets, turns), ""))
	_, err := in.Call("call", nil, ample)
	require.NoError(t, err)
	const atTheLoopAndTheIf = 2 * carried / valuesPerFuel
	require.InEpsilon(t, turns*atTheLoopAndTheIf, in.Used(), 0.1)
}
