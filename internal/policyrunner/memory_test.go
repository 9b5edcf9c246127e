package policyrunner_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/policyrunner"
)

// restless keeps state of many kinds, grows its heap, and fails in every way that a call can.
const restless = `let calls, kept = new Map(), later = 0;
	const dice = (function* () { for (;;) yield Math.random() })();
	function init(data) { calls = data.size; log("init") }
	function think(obs) {
		calls++;
		switch (obs.n) {
		case 1: kept.set(calls, Array.from({ length: 9000 }, (_, i) => i * calls)); break;
		case 2: kept.delete(kept.keys().next().value); break;
		case 3: { const cycle = { text: "é".repeat(calls) }; cycle.self = cycle; Promise.resolve().then(() => later++); break }
		case 4: throw new Error("at " + calls);
		case 5: (function deep() { deep() })();
		case 8: for (;;);
		case 9: new ArrayBuffer(1 << 30);
		}
		log(Object.keys(obs));
		return [calls, later, dice.next().value, [...kept.values()].map((list) => list[77])];
	}`

// restlessWASM shows a global that it does not export, its memory's size, and a word on its last page.
func restlessWASM(t *testing.T) policyrunner.Program {
	const lastWord = "(i32.sub (i32.shl (memory.size) 16) 4)"
	return wasmPolicy(t, `(global.set 0 (i32.add (i32.mul (global.get 0) 31) $n))
		(if (i32.eq $n 1) (then (drop (memory.grow 1))))
		(if (i32.eq $n 8) (then (loop $l (br $l))))
		(if (i32.eq $n 9) (then (unreachable)))
		(i32.store `+lastWord+` (i32.add (i32.load `+lastWord+`) (global.get 0)))
		(i32.store8 0 (i32.and (global.get 0) 127))
		(i32.store8 1 (memory.size))
		(i32.store8 2 (i32.and (i32.load `+lastWord+`) 127))
		(call $log 0 3)`, logsInit, nil)
}

func smallHeap(p *manifest.PolicyMode) { p.MemoryBytes = 2 << 20 }

func saved(t testing.TB, r *policyrunner.Runner) []byte {
	memory, err := r.Memory()
	require.NoError(t, err)
	return memory
}

func TestARestoredPolicyGoesOnAsAnUnbrokenOne(t *testing.T) {
	other, err := policyrunner.Open(t.Context(), policyrunner.Config{}) // It shares no memory with the first.
	require.NoError(t, err)
	defer other.Close()
	m, data := game(t, takesWASM, smallHeap), []byte(`{"size":7}`)
	for _, program := range []policyrunner.Program{js(restless), restlessWASM(t)} {
		restores := 0
		for seed := range uint64(6) {
			random := rand.New(rand.NewPCG(seed, 0))
			unbroken, broken := engine.Run(m, program, seed, data), engine.Run(m, program, seed, data)
			for call := range 40 {
				n := random.IntN(8)
				if random.IntN(10) == 0 || seed == 0 && call > 10 {
					n = 8 + random.IntN(2)
				}
				seen := [][]byte{observation(n), fmt.Appendf(nil, `{"__proto__":{"polluted":true},"n":%d}`, n), []byte(`{"n":10}`)}[random.IntN(5)%3]
				want, wantErr := unbroken.Think(seen, nil)
				got, gotErr := broken.Think(seen, nil)
				require.Equal(t, []any{want, wantErr, unbroken.TakeLogs(), unbroken.GaveUp()}, []any{got, gotErr, broken.TakeLogs(), broken.GaveUp()},
					"%s, seed %d, call %d", program.Runtime, seed, call)
				if random.IntN(3) > 0 {
					continue
				}
				if memory := saved(t, broken); memory != nil {
					broken.Close()
					broken = []*policyrunner.Engine{engine, other}[random.IntN(2)].Run(m, program, 99, data)
					require.NoError(t, broken.Restore(memory))
					restores++
				}
			}
			unbroken.Close()
			broken.Close()
		}
		assert.Greater(t, restores, 40)
	}
}

func TestTheCountOfKillsIsKept(t *testing.T) {
	first, second := run(t, diesOnOne), run(t, diesOnOne)
	assert.Nil(t, saved(t, first), "nothing has been loaded")
	for range 3 {
		_ = failure(t, first, 1)
	}
	assert.Nil(t, saved(t, first), "the instance is dead")
	require.NoError(t, first.Start())
	require.NoError(t, second.Restore(saved(t, first)))
	assert.Empty(t, second.TakeLogs())
	_ = failure(t, second, 1)
	assert.True(t, second.GaveUp())
	assert.Zero(t, second.Restarts())
}

func TestMemoryThatDoesNotFitIsRefusedAndThePolicyStartsAfresh(t *testing.T) {
	first := run(t, diesOnOne)
	reply(t, first, 0)
	good := saved(t, first)
	flipped := bytes.Clone(good)
	flipped[len(good)/2] ^= 1
	const foreign = "another engine, program or limit"
	for name, c := range map[string]struct {
		manifest *manifest.Manifest
		code     string
		memory   []byte
		want     string
	}{
		"program":   {game(t), diesOnOne + ";", good, foreign},
		"memory":    {game(t, smallHeap), diesOnOne, good, foreign},
		"budget":    {game(t, quick), diesOnOne, good, foreign},
		"cut short": {game(t), diesOnOne, good[:len(good)-1], "damaged"},
		"one bit":   {game(t), diesOnOne, flipped, "damaged"},
	} {
		t.Run(name, func(t *testing.T) {
			runner := engine.Run(c.manifest, js(c.code), 1, []byte(`{"size":7}`))
			defer runner.Close()
			require.ErrorContains(t, runner.Restore(c.memory), c.want)
			assert.Equal(t, "8", reply(t, runner, 0))
		})
	}
}
