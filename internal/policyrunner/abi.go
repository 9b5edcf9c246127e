package policyrunner

import (
	_ "embed"
	"encoding/json"

	"github.com/seatline/seatline/internal/policyrunner/quickjs"
)

//go:embed prelude.js
var prelude string

// The functions that the prelude returns.
const (
	exportBind = iota
	exportInit
	exportThink
	exportDescribe
	exportDeclaration
	exportDirect
	exportCount
)

// What those functions return in place of JSON text.
const (
	notAnArray = iota + 1
	aPromise
	notJSON
	tooLong
	noThink
	badInit
)

func refusal(reason int) *Error {
	switch reason {
	case notAnArray:
		return newError(BadOutput, "think must return an array of intents; return [] to do nothing")
	case aPromise:
		return newError(BadOutput, "think returned a promise; it must be synchronous")
	case tooLong:
		return newError(BadOutput, "the output is longer than %d bytes", maxOutputBytes)
	case noThink:
		return newError(MissingExport, "the script must declare a function named think, or the entry module must export one")
	case badInit:
		return newError(MissingExport, "init is declared but is not a function")
	}
	return newError(BadOutput, "the output is not JSON: it has a cycle or a BigInt, nests too deep, or threw while being read")
}

// turn runs work on one budget, then the promise jobs that it left, so that none outlives its call.
// Running out of fuel or memory overrules whatever else came of it.
func (in *script) turn(budget int64, work func() *Error) *Error {
	in.logs.nextCall()
	in.vm.Begin(budget, hardLimit(budget))
	defer in.vm.End()
	defer in.pass.leave()
	failure := work()
	in.vm.RunJobs()
	in.pass.overran = in.vm.Overdrawn()
	switch {
	case in.vm.Err() != nil:
		return in.stopped(in.vm.Err(), budget)
	case in.vm.Overdrawn():
		return newError(Timeout, "ran past the budget of %d fuel", budget)
	}
	return failure
}

// call calls one of the prelude's functions and returns the text that it gives, if any.
func (in *script) call(export int, argument quickjs.Value) ([]byte, *Error) {
	return in.text(in.vm.Call(in.engine.js.Export(export), argument))
}

// text reads and releases the result of a call.
func (in *script) text(result quickjs.Value) ([]byte, *Error) {
	defer in.vm.Release(result)
	if reason, ok := result.Int(); ok {
		return nil, refusal(reason)
	}
	switch result {
	case quickjs.Exception:
		return nil, in.thrown()
	case quickjs.Undefined:
		return nil, nil
	}
	text, whole := in.vm.AppendText(nil, result, maxOutputBytes)
	if !whole {
		return nil, refusal(tooLong)
	}
	return text, nil
}

// thrown turns the pending exception into an error. Describing it can run the policy's code, on the same budget.
func (in *script) thrown() *Error {
	result := in.vm.Call(in.engine.js.Export(exportDescribe), in.vm.TakeException())
	if result == quickjs.Exception {
		result = in.vm.TakeException()
	}
	defer in.vm.Release(result)
	text, _ := in.vm.AppendText(nil, result, maxOutputBytes)
	var thrown struct{ Message, Stack string }
	if json.Unmarshal(text, &thrown) != nil {
		return newError(Threw, "threw a value that cannot be shown")
	}
	if thrown.Message == "InternalError: out of memory" { // a size that the engine refuses without asking for the memory
		return newError(MemoryLimit, "needed more than %d bytes of memory", in.limits.MemoryBytes).at(thrown.Stack, in.origins)
	}
	return newError(Threw, "%s", thrown.Message).at(thrown.Stack, in.origins)
}
