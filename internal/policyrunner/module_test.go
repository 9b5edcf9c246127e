package policyrunner_test

import (
	"encoding/base64"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/policyrunner"
	"github.com/seatline/seatline/internal/policyrunner/wasm"
	"github.com/seatline/seatline/internal/policyrunner/wasmguest/guesttest"
)

func takesWASM(p *manifest.PolicyMode) { p.Runtimes, p.MsPerCall = []string{"js", "wasm"}, 1 }

// wasmPolicy runs body in think, where $n is the observation's n, and then replies with the text "idle".
func wasmPolicy(t *testing.T, body, more string, texts map[string]string, sections ...wasm.Custom) policyrunner.Program {
	if texts == nil {
		texts = map[string]string{}
	}
	texts["idle"] = `["idle"]`
	m := guesttest.Module(t, guesttest.Alloc+more+`(func $think (param $at i32) (param $length i32) (result i64) (local $n i32)
		(local.set $n (i32.sub (i32.load8_u offset=5 $at) 48)) `+body+` (reply $idle $idle.length))`, texts)
	m.Customs = sections
	return policyrunner.Program{Runtime: policyrunner.WASM, Code: m.Encode()}
}

func loadWASM(t *testing.T, p policyrunner.Program, change ...func(*manifest.PolicyMode)) *policyrunner.Instance {
	in, err := engine.Load(game(t, append(change, takesWASM)...), p, 1)
	require.NoError(t, err)
	t.Cleanup(in.Close)
	return in
}

const (
	logInput = "(call $log $at $length)"
	logsInit = "(func $init (param $at i32) (param $length i32) " + logInput + ")"
)

func TestAModuleGetsOnlyNormalisedJSONThatPassedItsSchema(t *testing.T) {
	in := loadWASM(t, wasmPolicy(t, logInput, logsInit, nil))
	var violation *manifest.Violation
	require.ErrorAs(t, in.Init([]byte(`{"size":10}`)), &violation)
	require.NoError(t, in.Init([]byte(` { "\u0073ize" : 0.3e1 } `)))
	require.NoError(t, in.Init(nil))

	result, err := in.Think([]byte(`{"n":1,"note":"hello"}`), nil)
	require.ErrorAs(t, err, &violation)
	require.Zero(t, result.Fuel)
	result, err = in.Think([]byte("{\n\"n\": 7.0}"), nil)
	require.NoError(t, err)
	require.Equal(t, [][]byte{[]byte(`"idle"`)}, result.Intents)
	require.Equal(t, []string{`{"size":3}`, "", `{"n":7}`}, in.TakeLogs())
}

func TestBuildAndLoadGiveAModuleTheSameVerdict(t *testing.T) {
	good := wasmPolicy(t, "", "", nil).Code
	changed := func(change func(*wasm.Module)) []byte {
		m, err := wasm.Decode(good)
		require.NoError(t, err)
		change(m)
		return m.Encode()
	}
	m := game(t, takesWASM)
	artifact := func(code []byte) policyrunner.Artifact {
		return policyrunner.Artifact{Runtime: policyrunner.WASM, Code: base64.StdEncoding.EncodeToString(code)}
	}
	built, err := engine.Build(t.Context(), m, artifact(good))
	require.NoError(t, err)
	require.Equal(t, `"idle"`, reply(t, loadWASM(t, built), 0))

	for code, binary := range map[policyrunner.Code][]byte{
		policyrunner.BadModule:         good[:len(good)-1],
		policyrunner.TooLarge:          make([]byte, m.Control.Policy.MaxArtifactBytes+1),
		policyrunner.ImportsNotAllowed: changed(func(m *wasm.Module) { m.Imports[0].Name = "now" }),
		policyrunner.MemoryLimit:       changed(func(m *wasm.Module) { m.Memories[0].HasMax = false }),
		policyrunner.MissingExport:     changed(func(m *wasm.Module) { m.Exports = m.Exports[:2] }),
	} {
		_, err := engine.Build(t.Context(), m, artifact(binary))
		require.Equal(t, code, asError(t, err).Code)
		_, loading := engine.Load(m, policyrunner.Program{Runtime: policyrunner.WASM, Code: binary}, 1)
		require.Equal(t, err, loading)
	}
}

func TestAModulesBadOutputKeepsItsState(t *testing.T) {
	in := loadWASM(t, wasmPolicy(t, `(switch $n
		(case 1 (return (reply $object $object.length))) (case 2 (return (reply $idle 3))) (case 3 (return (reply 0 0)))
		(case 4 (return (reply 65535 2))) (case 5 (return (reply 0 1048577))) (case 6 (return (reply $latin $latin.length))))`,
		"", map[string]string{"object": "{}", "latin": "[\"\xe9\"]"}))
	for n := 1; n <= 6; n++ {
		require.Equal(t, policyrunner.BadOutput, failure(t, in, n).Code, n)
	}
	require.Equal(t, `"idle"`, reply(t, in, 0))
}

func TestAModuleThatIsStoppedStartsAfresh(t *testing.T) {
	r := engine.Run(game(t, takesWASM), wasmPolicy(t, `(switch $n
		(case 1 (loop $l (br $l))) (case 2 (unreachable)) (case 3 (drop (call $think $at $length)))
		(case 4 (drop (memory.grow 100)) (unreachable)))`, logsInit, nil), 1, []byte(`{"size":1}`))
	defer r.Close()
	require.NoError(t, r.Start())
	for i, code := range []policyrunner.Code{policyrunner.Timeout, policyrunner.Threw, policyrunner.Threw, policyrunner.MemoryLimit} {
		require.Equal(t, []string{`{"size":1}`}, r.TakeLogs())
		require.Equal(t, code, failure(t, r, i+1).Code)
		require.Equal(t, `"idle"`, reply(t, r, 0))
		require.Equal(t, i+1, r.Restarts())
	}
}

func TestAModulesLogIsBoundedText(t *testing.T) {
	in := loadWASM(t, wasmPolicy(t, "(call $log $wide $wide.length) (call $log $broken $broken.length) (call $log $idle 1)",
		"", map[string]string{"wide": "éééé", "broken": "a\xffb"}),
		func(p *manifest.PolicyMode) { p.MaxLogLines, p.MaxLogLineBytes = 2, 5 })
	for range 2 {
		reply(t, in, 0)
		require.Equal(t, []string{"éé", "a\ufffdb"}, in.TakeLogs())
	}
}

func TestAModuleDeclaresDetailAndModesInSections(t *testing.T) {
	section := func(name, text string) wasm.Custom { return wasm.Custom{Name: name, Bytes: []byte(text)} }
	in := loadWASM(t, wasmPolicy(t, "", "", nil, section("playerthree.detail", "\"all\"\n\x00")))
	require.Equal(t, []string{"map", "units"}, in.Detail())
	require.Nil(t, in.Modes())

	for _, bad := range []wasm.Custom{section("playerthree.detail", `["secrets"]`), section("seatline.modes", `{"modes":1}`)} {
		_, err := engine.Load(game(t, takesWASM), wasmPolicy(t, "", "", nil, bad), 1)
		require.Equal(t, policyrunner.BadOutput, asError(t, err).Code)
	}
}

var twoModes = wasm.Custom{Name: "seatline.modes", Bytes: []byte(`{
	"modes": {"hold": {}, "go": {"params": {"to": {"t": "int", "min": 0, "max": 9}}}},
	"defaultDirective": {"mode": "hold"}}`)}

func TestDirectIsCalledWhenTheDirectiveChanges(t *testing.T) {
	in := loadWASM(t, wasmPolicy(t, logInput, "(func $direct (param $at i32) (param $length i32) "+logInput+")", nil, twoModes))
	logs := func(directive string) []string {
		_, err := in.Think(observation(1), []byte(directive))
		require.NoError(t, err)
		return in.TakeLogs()
	}
	const seen, hold, goTo = `{"n":1}`, `{"mode":"hold","params":{}}`, `{"mode":"go","params":{"to":2}}`
	require.Equal(t, []string{hold, seen}, logs(""))
	require.Equal(t, []string{seen}, logs(hold))
	require.Equal(t, []string{goTo, seen}, logs(goTo))
	require.Equal(t, []string{seen}, logs(`{"mode": "go", "params": {"to": 2.0}}`))

	var violation *manifest.Violation
	_, err := in.Think(observation(1), []byte(`{"mode":"go","params":{"to":10}}`))
	require.ErrorAs(t, err, &violation)
	require.Equal(t, []string{hold, seen}, logs(""))
}

func TestDirectAndThinkShareOneBudget(t *testing.T) {
	const work = "(func $work (local $i i32) (loop $l (memory.fill 40000 0 20000) (br_if $l (i32.lt_u (local.tee $i (i32.add $i 1)) 6000))))"
	program := wasmPolicy(t, "(call $work)", work+"(func $direct (param $at i32) (param $length i32) (call $work))", nil, twoModes)
	require.Equal(t, policyrunner.Timeout, failure(t, loadWASM(t, program), 0).Code)
	require.Equal(t, `"idle"`, reply(t, loadWASM(t, wasmPolicy(t, "(call $work)", work, nil, twoModes)), 0))
}

func TestAModulesFuelIsPinnedToTheVersion(t *testing.T) {
	in := loadWASM(t, wasmPolicy(t, `(loop $l
		(f64.store 0 (f64.sqrt (f64.load 0))) (memory.fill 8 0 100) `+logInput+` (br_if $l (local.tee $n (i32.sub $n 1))))`, "", nil))
	result, err := in.Think(observation(9), nil)
	require.NoError(t, err)
	require.EqualValues(t, 5319, result.Fuel, "if the rewrite has changed on purpose, raise Version and put the new figure here")
}
