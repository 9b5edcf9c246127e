package hosted_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/hosted"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/policyrunner"
)

type fault struct {
	module  policyrunner.Program
	code    policyrunner.Code
	message string
}

func (f fault) check(t *testing.T, err error) {
	t.Helper()
	var failure *policyrunner.Error
	require.ErrorAs(t, err, &failure)
	assert.Equal(t, f.code, failure.Code, failure.Message)
	assert.Contains(t, failure.Message, f.message)
	assert.NotContains(t, failure.Message, "policy")
}

// play plays bots against each other until the module fails.
func play(t *testing.T, module policyrunner.Program) error {
	r := newRig(t, module, lockstep, `{"ticks":20}`, matches.Bot)
	r.hold()
	defer r.lose()
	err := <-r.played
	assert.NotContains(t, r.log.String(), "goroutine", "a studio's fault is not logged as a Go panic")
	return err
}

func withBot(think string) policyrunner.Program {
	return js(pileJS + `globalThis.createBot = () => ({think: ` + think + `})`)
}

// heavyTick has many calls in one tick, each of them well within a call's fuel.
var heavyTick = js(string(altered(`game.apply = () => { for (let i = 0; i < 2e5; i++); }`).Code) +
	`globalThis.createBot = () => ({think: () => Array(256).fill({kind: "add", n: 1})})`)

func TestAFaultEndsTheMatchAndFailsTheCheck(t *testing.T) {
	const bad, missing = policyrunner.BadOutput, policyrunner.MissingExport
	for name, f := range map[string]fault{
		"syntax":        {js(`function (`), policyrunner.Compile, "loading: SyntaxError"},
		"runtime":       {policyrunner.Program{Runtime: "lua"}, policyrunner.RuntimeNotAllowed, "loading:"},
		"size":          {js(strings.Repeat(" ", hosted.MaxModuleBytes+1)), policyrunner.TooLarge, "the limit is"},
		"no createGame": {js(``), missing, "createGame: the module must export"},
		"no createBot":  {js(pileJS + `delete globalThis.createBot`), missing, "createBot: the module must export"},
		"no methods":    {altered(`delete game.step; game.report = 1`), missing, "methods: step, report"},
		"no think":      {withBot(`null`), missing, "createBot: the object that it returns needs these methods: think"},
		"hang":          {altered(`game.step = () => { for (;;); }`), policyrunner.Timeout, "step: ran past"},
		"memory":        {altered(`game.step = () => { for (const all = [];;) all.push(new Uint8Array(8 << 20)) }`), policyrunner.MemoryLimit, "step: needed more"},
		"recursion":     {altered(`game.step = () => [game.step()]`), policyrunner.Threw, "step: "},
		"promise":       {altered(`game.step = async () => {}`), bad, "step: it returned a promise"},
		"cycle":         {altered(`game.observe = () => (game.self = game)`), bad, "observe: its result is not JSON"},
		"huge":          {altered(`game.observe = () => "x".repeat(1 << 20)`), bad, "observe: the output is longer"},
		"observation":   {altered(`game.observe = () => ({tick: NaN, pile: 0})`), bad, "does not fit the manifest's observation: type at"},
		"outcome":       {altered(`game.outcome = () => "won"`), bad, `outcome: it must return "running"`},
		"no outcome":    {altered(`game.outcome = () => {}`), bad, "and returned null"},
		"rank":          {altered(`game.outcome = () => "draw"; game.rank = () => -1`), bad, "rank: it must return a place"},
		"awaiting":      {altered(`game.awaiting = () => 1`), bad, "awaiting: it must return true or false"},
		"apply":         {altered(`game.apply = () => ({ok: true})`), bad, "apply: it must return nothing, or"},
		"bot throws":    {withBot(`() => { throw "lost" }`), policyrunner.Threw, "think: lost"},
		"bot's output":  {withBot(`() => ({})`), bad, "think: it must return an array"},
		"bot's intent":  {withBot(`() => [{kind: "add", n: -1}]`), bad, "does not fit the manifest: range"},
		"bot's flood":   {withBot(`() => Array(257).fill({kind: "add", n: 1})`), bad, "257 intents"},
		"a whole tick":  {heavyTick, policyrunner.Timeout, "apply: tick 0 ran past its budget"},
	} {
		t.Run(name, func(t *testing.T) {
			f.check(t, play(t, f.module))
			f.check(t, hosted.Check(engine, pile, f.module))
		})
	}
}

func TestAnErrorHasItsPlaceAndTheLastLines(t *testing.T) {
	f := fault{altered("game.step = () => { log('about to', {fail: true});\n  null.x }"), policyrunner.Threw, "step: TypeError"}
	var failure *policyrunner.Error
	require.ErrorAs(t, play(t, f.module), &failure)
	f.check(t, failure)
	assert.Equal(t, "module.js", failure.File)
	assert.Equal(t, 2, failure.Line)
	assert.Equal(t, []string{`about to {"fail":true}`}, failure.Logs)
}

func TestAnErrorInABundleIsInTheStudiosOwnFile(t *testing.T) {
	module, err := engine.Bundle(t.Context(), map[string]string{
		"game.ts":  `import {fail} from "./rules"; export const createGame = (): never => fail();`,
		"rules.ts": "type Board = {x: number};\nexport function fail(): never {\n  throw new Error('no board');\n}",
	}, "game.ts", hosted.Exports)
	require.NoError(t, err)
	assert.Regexp(t, `^threw: createGame: Error: no board \(rules\.ts:3:\d+\)$`, play(t, module).Error())
}

func TestCheckFindsWhatAMatchWouldOnlyWithhold(t *testing.T) {
	require.NoError(t, hosted.Check(engine, pile, js(pileJS)))
	for name, f := range map[string]fault{
		"event":   {altered(`game.events = () => [{tick: 0, kind: "sneezed", digest: 0}]`), policyrunner.BadOutput, "events: its result at tick 1 does not fit"},
		"events":  {altered(`game.events = () => {}`), policyrunner.BadOutput, "events: it must return an array"},
		"report":  {altered(`game.report = () => ({})`), policyrunner.BadOutput, "the manifest's report: missing_field"},
		"refusal": {altered(`game.apply = () => "nope"`), policyrunner.BadOutput, `"nope", which is none of the manifest's errors: too_much`},
		"a read that changes the game": {
			altered(`let looks = 0; game.observe = () => ({tick: 0, pile: ++looks})`), policyrunner.BadOutput, "gave another game",
		},
	} {
		t.Run(name, func(t *testing.T) { f.check(t, hosted.Check(engine, pile, f.module)) })
	}
}

func TestCheckHoldsAModuleToItsMatchData(t *testing.T) {
	m, err := manifest.Parse([]byte(strings.Replace(string(manifestJSON), `"view":`, `"matchData": {"t": "obj", "fields": {"home": {"t": "bool"}}}, "view":`, 1)))
	require.NoError(t, err)
	require.NoError(t, hosted.Check(engine, m, altered(`game.matchData = (seat) => ({home: seat.team === "west"})`)))
	fault{code: policyrunner.MissingExport, message: "declares matchData"}.check(t, hosted.Check(engine, m, js(pileJS)))
	fault{code: policyrunner.BadOutput, message: "the manifest's matchData"}.check(t, hosted.Check(engine, m, altered(`game.matchData = () => ({})`)))
}
