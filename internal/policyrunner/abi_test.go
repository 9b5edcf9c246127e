package policyrunner_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/policyrunner"
)

func TestThereIsNoClockAndNoHost(t *testing.T) {
	in := load(t, `const think = () => [Date.now(), new Date(2020, 6, 1).toISOString(), new Date(1e12).getTimezoneOffset(),
		["console", "process", "require", "fetch", "setTimeout", "std", "os", "performance", "print"].filter(name => name in globalThis)]`)
	assert.Equal(t, `0,"2020-07-01T00:00:00.000Z",0,[]`, reply(t, in, 0))
}

func TestRandomFollowsTheSeed(t *testing.T) {
	draws := func(seed uint64) string {
		in, err := engine.Load(game(t), js(`const first = Math.random(), think = () => [first, Math.random()]`), seed)
		require.NoError(t, err)
		defer in.Close()
		return reply(t, in, 0)
	}
	assert.Equal(t, draws(0), draws(0))
	assert.NotEqual(t, draws(0), draws(1))
}

func TestInstancesKeepTheirOwnState(t *testing.T) {
	const counter = `function think(obs) { return [Object.prototype.sum = (Object.prototype.sum ?? 0) + obs.n] }`
	a, b := load(t, counter), load(t, counter)
	assert.Equal(t, []string{"2", "5", "1"}, []string{reply(t, a, 2), reply(t, a, 3), reply(t, b, 1)})
}

func TestABadObservationNeverReachesThePolicy(t *testing.T) {
	in := load(t, `let calls = 0; const think = () => [++calls]`)
	_, err := in.Think([]byte(`{"__proto__":{"polluted":true},"n":10}`), nil)
	var violation *manifest.Violation
	require.ErrorAs(t, err, &violation)
	assert.Equal(t, "range", violation.Code)
	assert.Equal(t, "1", reply(t, in, 0))
}

func TestProtoIsAFieldLikeAnyOther(t *testing.T) {
	result, err := load(t, `const think = obs => [obs, "polluted" in obs]`).Think([]byte(`{"__proto__":{"polluted":true}}`), nil)
	require.NoError(t, err)
	assert.Equal(t, [][]byte{[]byte(`{"__proto__":{"polluted":true}}`), []byte("false")}, result.Intents)
}

func TestBadOutputKeepsTheInstance(t *testing.T) {
	const nest = `const nest = n => n ? [nest(n - 1)] : 0;`
	for _, output := range []string{
		`undefined`, `null`, `"[]"`, `{length: 0}`, `Promise.resolve([])`, `(async () => [])()`, `(function* () {})()`,
		`[1n]`, `(a => (a.push(a), a))([])`, `[{toJSON() { throw 1 }}]`,
		`Object.assign([], {toJSON: () => ({})})`, `Object.assign([], {toJSON() {}})`, `Object.assign([], {toJSON: () => 5})`,
		`["x".repeat((1 << 20) - 3)]`, `["é".repeat(1 << 19)]`, `new Array(1e9)`, `nest(33)`,
	} {
		in := load(t, nest+`const think = obs => obs.n ? (`+output+`) : [1]`)
		assert.Equal(t, policyrunner.BadOutput, failure(t, in, 1).Code, output)
		assert.Equal(t, "1", reply(t, in, 0), output)
	}
	assert.Len(t, reply(t, load(t, `const think = () => ["x".repeat((1 << 20) - 4)]`), 0), 1<<20-2)
	assert.Len(t, reply(t, load(t, nest+`const think = () => nest(32)`), 0), 63)
}

func TestIntentsAreSplitAndCounted(t *testing.T) {
	in := load(t, `const think = () => [{a: "],\"[\\", b: [1, {}]}, "€😀", undefined, 4, 5]`, func(p *manifest.PolicyMode) { p.MaxIntentsPerCall = 3 })
	result, err := in.Think(observation(0), nil)
	require.NoError(t, err)
	_ = append(result.Intents[0], "overrun"...) // It must not reach the next intent
	assert.Equal(t, [][]byte{[]byte(`{"a":"],\"[\\","b":[1,{}]}`), []byte(`"€😀"`), []byte("null")}, result.Intents)
	assert.Equal(t, 2, result.Dropped)
}

func TestTamperingWithBuiltInsChangesNothingForTheHost(t *testing.T) {
	in := load(t, `
		const refuse = () => { throw "tampered" };
		Object.defineProperty(Object.prototype, "n", {set: refuse});
		JSON.stringify = JSON.parse = Array.isArray = String.prototype.slice = Function.prototype.call = refuse;
		Array.prototype[Symbol.iterator] = Object.prototype.isPrototypeOf = globalThis.String = refuse;
		function think(obs) { log("n", obs); if (obs.n) throw new TypeError("mine"); return [obs] }`)
	assert.Equal(t, `{"n":0}`, reply(t, in, 0))
	assert.Equal(t, "TypeError: mine", failure(t, in, 1).Message)
	assert.Equal(t, []string{`n {"n":0}`, `n {"n":1}`}, in.TakeLogs())
}

func TestWhateverIsThrownIsDescribed(t *testing.T) {
	for thrown, want := range map[string]string{
		`null`:                "null",
		`{why: 1}`:            `{"why":1}`,
		`Symbol("s")`:         "Symbol(s)",
		`"a\0b"`:              "a\x00b",
		`"é".repeat(1e5)`:     strings.Repeat("é", 1000),
		`new RangeError("r")`: "RangeError: r",

		`new Proxy({}, {get() { throw 1 }, getPrototypeOf() { throw 1 }})`: "[unprintable]",
	} {
		got := failure(t, load(t, `function think() { throw `+thrown+` }`), 0)
		assert.Equal(t, policyrunner.Threw, got.Code)
		assert.Equal(t, want, got.Message)
	}
	got := failure(t, load(t, "function think(obs) {\n  return [1].map(() =>\n    obs.self.x);\n}"), 0)
	assert.Equal(t, 3, got.Line, got)
	assert.Equal(t, policyrunner.Timeout, failure(t, load(t, `function think() { throw {toJSON() { for (;;); }} }`, quick), 0).Code)
}

func TestLogsAreBounded(t *testing.T) {
	in := load(t, `log("loading", 1, [2], undefined);
		function think(obs) { for (let i = 0; i < 99; i++) log("€".repeat(obs.n), "\ud800"); throw 1 }`,
		func(p *manifest.PolicyMode) { p.MaxLogLines, p.MaxLogLineBytes = 2, 23 })
	assert.Equal(t, policyrunner.Threw, failure(t, in, 9).Code)
	seven := strings.Repeat("€", 7)
	assert.Equal(t, []string{"loading 1 [2] undefined", seven, seven}, in.TakeLogs())
	assert.Empty(t, in.TakeLogs())

	for n := range 8 {
		assert.Equal(t, policyrunner.Threw, failure(t, in, n%7).Code)
	}
	lines := in.TakeLogs()
	require.Len(t, lines, 6, "lines that nobody takes do not pile up")
	assert.Equal(t, " "+string(utf8.RuneError), lines[5])

	silent := load(t, `log("x")`+idle, func(p *manifest.PolicyMode) { p.MaxLogLines = 0 })
	assert.Empty(t, silent.TakeLogs())
}

func TestPromiseJobsRunWithinTheirCall(t *testing.T) {
	in := load(t, `let done = 0; function think() { Promise.resolve().then(() => { done++; throw 1 }); return [done] }`)
	assert.Equal(t, []string{"0", "1"}, []string{reply(t, in, 0), reply(t, in, 0)})
}
