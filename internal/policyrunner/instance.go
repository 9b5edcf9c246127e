package policyrunner

import (
	"sync"

	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/policyrunner/quickjs"
)

// Instance is one loaded policy and its state. It is used by one goroutine at a time.
// An error from Init or Think is a *manifest.Violation if the input failed its schema, and otherwise an *Error.
type Instance struct {
	engine   *Engine
	manifest *manifest.Manifest
	limits   *manifest.PolicyMode
	vm       *quickjs.VM
	pass     pass
	logs     logs
	detail   []string
}

// Result is what one call of think gave.
type Result struct {
	// Intents has the JSON of each element, not yet checked against its schema. The caller owns it.
	Intents [][]byte
	// Dropped counts the elements past maxIntentsPerCall.
	Dropped int
	// Fuel is what the call used. It is set for a failed call too.
	Fuel int64
}

// Detail lists the sections that the script asks to see in full, in declared order, with "all" spelled out.
func (in *Instance) Detail() []string { return in.detail }

// Init calls the script's init, if it has one, on the budget for loading. Nil match data becomes undefined.
func (in *Instance) Init(matchData []byte) error {
	if matchData != nil && in.manifest.MatchData == nil {
		return &manifest.Violation{Code: "type", Expected: "no match data, because the manifest declares none"}
	}
	schema := in.manifest.MatchData
	if matchData == nil {
		schema = nil
	}
	_, err := in.callWith(exportInit, loadBudgets*in.budget(), schema, matchData)
	return err
}

// Think calls the script's think.
func (in *Instance) Think(observation []byte) (Result, error) {
	output, err := in.callWith(exportThink, in.budget(), in.manifest.Observation, observation)
	if _, ok := err.(*manifest.Violation); ok { //nolint:errorlint // callWith never wraps
		return Result{}, err
	}
	result := Result{Fuel: in.vm.Used()}
	if err != nil {
		return result, err
	}
	var failure *Error
	if result.Intents, result.Dropped, failure = splitOutput(output, in.limits.MaxIntentsPerCall); failure != nil {
		return result, failure
	}
	return result, nil
}

// Encoders are pooled so that an idle instance holds no buffer.
var encoders = sync.Pool{New: func() any { return new(quickjs.Encoder) }}

// callWith guards and encodes the input in one pass. With no schema the argument is undefined.
func (in *Instance) callWith(export int, budget int64, schema *manifest.Node, input []byte) (output []byte, _ error) {
	encoder := encoders.Get().(*quickjs.Encoder)
	defer encoders.Put(encoder)
	if encoder.Reset(); schema != nil {
		if violation := schema.Guard(input, encoder); violation != nil {
			return nil, violation
		}
	}
	if failure := in.turn(budget, func() (failure *Error) {
		argument := quickjs.Undefined
		if schema != nil {
			argument = in.vm.Read(encoder)
		}
		output, failure = in.call(export, argument)
		return failure
	}); failure != nil {
		return nil, failure
	}
	return output, nil
}

func (in *Instance) budget() int64 { return int64(in.limits.MsPerCall) * FuelPerMs }

func (in *Instance) print(line quickjs.Value) {
	if in.logs.hasRoom() {
		text, _ := in.vm.AppendText(nil, line, in.limits.MaxLogLineBytes)
		in.logs.add(string(text))
	}
}

// TakeLogs returns the lines logged since the last take, by failed calls too.
func (in *Instance) TakeLogs() []string { return in.logs.take() }

// Killed reports whether the instance can no longer be called, and must be closed.
func (in *Instance) Killed() bool { return in.vm.Err() != nil }

// Close frees the instance's memory. It may be called more than once.
func (in *Instance) Close() { in.vm.Close() }
