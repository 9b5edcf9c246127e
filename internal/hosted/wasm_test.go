package hosted_test

import (
	"maps"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/hosted"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/policyrunner"
	"github.com/seatline/seatline/internal/policyrunner/wasmguest/guesttest"
)

// twoSteps is a game that logs each request and is drawn after two steps. It knows a method by its first two letters.
func twoSteps(t *testing.T, onStep string, replies map[string]string) policyrunner.Program {
	texts := map[string]string{
		"made": `["setSeatInfo"]`, "sight": `{"tick":0,"pile":1}`, "none": `[]`, "running": `"running"`, "draw": `"draw"`,
		"closing": `{"pile":1}`, "intents": `[ {"n": 1e0, "kind": "add"} ]`,
	}
	maps.Copy(texts, replies)
	m := guesttest.Module(t, guesttest.Alloc+`
		(macro on (%letters %text %length) (if (i32.eq (i32.load16_u offset=2 $at) %letters) (then (return (reply %text %length)))))
		(func $call (param $at i32) (param $length i32) (result i64)
			(call $log $at $length)
			(if (i32.eq (i32.load16_u offset=2 $at) 0x7473) (then `+onStep+` (global.set 0 (i32.add (global.get 0) 1))))
			(if (i32.eq (global.get 0) 2) (then (on 0x756f $draw $draw.length)))
			(on 0x756f $running $running.length)
			(on 0x7263 $made $made.length)
			(on 0x626f $sight $sight.length)
			(on 0x7665 $none $none.length)
			(on 0x6572 $closing $closing.length)
			(on 0x6874 $intents $intents.length)
			(i64.const 0))`, texts)
	return policyrunner.Program{Runtime: policyrunner.WASM, Code: m.Encode()}
}

func TestAWASMModuleGetsTheDocumentedRequests(t *testing.T) {
	module := twoSteps(t, "", nil)
	require.NoError(t, hosted.Check(engine, pile, module))
	r := newRig(t, module, lockstep, `{"ticks":2}`, matches.Bot)
	r.hold()
	assert.EqualValues(t, 2, r.finish().GetTicks())

	const seat, mandate = `{"team":"west","role":"lead"}`, `{"autonomy":"autonomous","directive":{"goal":0},"whenAbsent":"policy"}`
	requests := strings.ReplaceAll(r.log.String(), `\"`, `"`)
	for _, request := range []string{
		`["createGame",{"seed":7,"options":{"ticks":2},"teams":["west","east"],"roles":["lead"],"alliances":[],"persistent":false}]`,
		`["setSeatInfo",` + seat + `,{"controller":"bot","driver":"bot","botLevel":"busy","mandate":` + mandate + `}]`,
		`["outcome","west"]`,
		`["createBot",{"seat":` + seat + `,"level":"busy","seed":`,
		`["observe",` + seat + `,-1,[]]`,
		`["think",` + seat + `,{"tick":0,"pile":1}]`,
		`["apply",` + seat + `,{"kind":"add","n":1},{"source":"bot","tick":0,"mandate":` + mandate + `}]`,
		`["step"]`,
		`["observe",` + seat + `,0,[]]`,
		`["report","west"]`,
	} {
		var found bool
		_, requests, found = strings.Cut(requests, request)
		require.True(t, found, "%s is missing or out of order in\n%s", request, r.log.String())
	}
}

func TestAWASMModulesFaultEndsTheMatchAndFailsTheCheck(t *testing.T) {
	wasm := func(code []byte) policyrunner.Program {
		return policyrunner.Program{Runtime: policyrunner.WASM, Code: code}
	}
	for name, f := range map[string]fault{
		"not a module": {wasm([]byte("hello")), policyrunner.BadModule, "loading: "},
		"no call":      {wasm(guesttest.Module(t, guesttest.Alloc, nil).Encode()), policyrunner.MissingExport, "call"},
		"trap":         {twoSteps(t, "(unreachable)", nil), policyrunner.Threw, "step: the module trapped"},
		"hang":         {twoSteps(t, "(loop $again (br $again))", nil), policyrunner.Timeout, "step: ran past"},
		"pointer":      {twoSteps(t, "(return (reply 65535 9))", nil), policyrunner.BadOutput, "outside the memory"},
		"no list":      {twoSteps(t, "", map[string]string{"made": "true"}), policyrunner.BadOutput, "createGame: it must return the names"},
		"not JSON":     {twoSteps(t, "", map[string]string{"closing": `{"pile":`}), policyrunner.BadOutput, "report: its reply is not JSON"},
		"not UTF-8":    {twoSteps(t, "", map[string]string{"running": "\"\xff\""}), policyrunner.BadOutput, "outcome: its reply is not JSON"},
	} {
		t.Run(name, func(t *testing.T) {
			f.check(t, play(t, f.module))
			f.check(t, hosted.Check(engine, pile, f.module))
		})
	}
}
