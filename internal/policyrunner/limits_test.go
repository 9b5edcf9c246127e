package policyrunner_test

import (
	"encoding/json"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/policyrunner"
)

func TestEveryRunawayScriptEndsInAClosedError(t *testing.T) {
	var scripts map[string]string
	require.NoError(t, json.Unmarshal(perfFile(t, "runaway-scripts.json"), &scripts))
	require.NotEmpty(t, scripts)
	bystander := load(t, `let calls = 0; const think = () => [calls++ >= 0]`)
	for name, body := range scripts {
		t.Run(name, func(t *testing.T) {
			in := load(t, "function think(obs) { if (obs.n) {"+body+"} return [] }")
			result, err := in.Think(observation(1), nil)
			got := asError(t, err)
			t.Log(got, result.Fuel)
			assert.Contains(t, []policyrunner.Code{policyrunner.Timeout, policyrunner.MemoryLimit, policyrunner.Threw}, got.Code)
			assert.Less(t, result.Fuel, int64(2*20*policyrunner.FuelPerMs))
			if !in.Killed() {
				assert.Empty(t, reply(t, in, 0))
			}
			assert.Equal(t, "true", reply(t, bystander, 0))
		})
	}
}

func TestAnOrdinaryFailureKeepsTheState(t *testing.T) {
	for body, want := range map[string]policyrunner.Code{
		`for (;;);`:       policyrunner.Timeout,
		`do; while (obs)`: policyrunner.Timeout,
		`for (;;) try { for (;;); } catch {} finally { obs = 0 }`:            policyrunner.Timeout,
		`for (;;) new Promise(() => { for (;;); })`:                          policyrunner.Timeout,
		`for (;;) new Array(1000).fill(0).sort()`:                            policyrunner.Timeout,
		`(function f(n) { if (n) f(n - 1), f(n - 1) })(99)`:                  policyrunner.Timeout,
		`(function f() { Promise.resolve().then(f) })()`:                     policyrunner.Timeout,
		`(async () => { for (;;) await 0 })()`:                               policyrunner.Timeout,
		`/^(a+)+$/.test("a".repeat(40) + "!")`:                               policyrunner.Timeout,
		`(function f() { f() })()`:                                           policyrunner.Threw,
		`const o = {get x() { return this.x }}; o.x`:                         policyrunner.Threw,
		`let a = []; for (let i = 0; i < 5e3; i++) a = [a]; a.flat(1e9) + a`: policyrunner.Threw,
	} {
		in := load(t, `const kept = []; function think(obs) { kept.push(obs.n); if (obs.n) {`+body+`} return kept }`,
			func(p *manifest.PolicyMode) { p.MsPerCall = 2 })
		assert.Equal(t, want, failure(t, in, 1).Code, body)
		assert.Equal(t, want, failure(t, in, 2).Code, body)
		if assert.False(t, in.Killed(), body) {
			assert.Equal(t, "1,2,0", reply(t, in, 0), body)
		}
	}
}

func TestAHardStopKillsTheInstance(t *testing.T) {
	for body, want := range map[string]policyrunner.Code{
		`"a".repeat(2e5).indexOf("a".repeat(1e5) + "b")`: policyrunner.Timeout,
		`try { new ArrayBuffer(1 << 25) } catch {}`:      policyrunner.MemoryLimit,
	} {
		in := load(t, `function think(obs) { log("before"); if (obs.n) {`+body+`} return [] }`, quick)
		assert.Equal(t, want, failure(t, in, 1).Code, body)
		assert.True(t, in.Killed(), body)
		assert.Equal(t, want, failure(t, in, 0).Code, body)
		assert.Equal(t, []string{"before"}, in.TakeLogs())
	}
}

func TestTheSmallestMemoryIsAllUsable(t *testing.T) {
	oneMiB := func(p *manifest.PolicyMode) { p.MemoryBytes = 1 << 20 }
	in := load(t, `const think = obs => [new ArrayBuffer(obs.n * 130e3).byteLength]`, oneMiB)
	assert.Equal(t, "1040000", reply(t, in, 8))
	assert.Equal(t, policyrunner.MemoryLimit, failure(t, in, 9).Code)

	in = load(t, `const live = new Uint8Array(700e3);
		function think() { const cycle = {data: new Uint8Array(20e3)}; cycle.self = cycle; return [] }`, oneMiB)
	for range 500 {
		require.Empty(t, reply(t, in, 0), "cyclic garbage is collected before it fills the memory")
	}
}

func TestFuelIsTheSameAloneAndUnderLoad(t *testing.T) {
	w := readWorkload(t, "rts")
	w.manifest.Control.Policy.MsPerCall = 1
	w.policy.Code = append(w.policy.Code, `let calls = 0; const play = think; think = obs => { if (++calls % 5 == 0) for (;;) state.ticks++; return [...play(obs), state.ticks] }`...)
	trace := func() (results []policyrunner.Result) {
		runner := engine.Run(w.manifest, w.policy, 1, nil)
		defer runner.Close()
		for _, observation := range w.observations {
			result, _ := runner.Think(observation, nil)
			results = append(results, result)
		}
		return results
	}
	alone := trace()
	require.NotEmpty(t, alone[len(alone)-1].Intents)
	require.Greater(t, alone[4].Fuel, int64(policyrunner.FuelPerMs))
	var others sync.WaitGroup
	for range 6 {
		others.Go(func() { assert.Equal(t, alone, trace()) })
	}
	others.Wait()
}
