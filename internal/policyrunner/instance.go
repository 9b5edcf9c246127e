package policyrunner

import "github.com/seatline/seatline/internal/manifest"

// Instance is one loaded policy and its state. It is used by one goroutine at a time.
// An error from Init or Think is a *manifest.Violation if the input failed its schema, and otherwise an *Error.
type Instance struct {
	engine   *Engine
	manifest *manifest.Manifest
	limits   *manifest.PolicyMode
	guest    guest
	pass     pass
	logs     logs
	// The guest sets these two as it loads.
	detail []string
	modes  *Modes
}

// guest is the part of an Instance that differs between runtimes. It guards each input before the policy runs,
// and a call that a *manifest.Violation refuses uses no fuel.
type guest interface {
	init(budget int64, matchData input) error
	think(budget int64, observation, directive input) (output []byte, fuel int64, err error)
	// save says how the guest differs from base, which has the same program and has only been loaded.
	save(base guest, into *saved) error
	// restore turns such a base into the guest that was saved.
	restore(from *saved) error
	killed() bool
	close()
}

// input is JSON text that has yet to pass its schema. With no schema, there is no input.
type input struct {
	schema *manifest.Node
	text   []byte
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

// Detail lists the sections that the policy asks to see in full, in declared order, with "all" spelled out.
func (in *Instance) Detail() []string { return in.detail }

// Modes is the policy's checked declaration as compact JSON, which ParseModes reads, or nil if it has none.
func (in *Instance) Modes() []byte {
	if in.modes == nil {
		return nil
	}
	return in.modes.JSON
}

// Init calls the policy's init, if it has one, on the budget for loading. Nil match data becomes undefined.
func (in *Instance) Init(matchData []byte) error {
	var data input
	if matchData != nil {
		if data = (input{in.manifest.MatchData, matchData}); data.schema == nil {
			return &manifest.Violation{Code: "type", Expected: "no match data, because the manifest declares none"}
		}
	}
	return in.guest.init(loadBudgets*in.budget(), data)
}

// Think calls the policy's think. The directive is one from Modes.Directive, or nil for the policy's default.
// A policy without modes gets none, whatever is given.
func (in *Instance) Think(observation, directive []byte) (Result, error) {
	var current input
	if in.modes != nil {
		if current = (input{in.modes.Schema, directive}); len(directive) == 0 {
			current.text = in.modes.Default
		}
	}
	output, fuel, err := in.guest.think(in.budget(), input{in.manifest.Observation, observation}, current)
	result := Result{Fuel: fuel}
	if err != nil {
		return result, err
	}
	var failure *Error
	if result.Intents, result.Dropped, failure = splitOutput(output, in.limits.MaxIntentsPerCall); failure != nil {
		return result, failure
	}
	return result, nil
}

func (in *Instance) budget() int64 { return int64(in.limits.MsPerCall) * FuelPerMs }

// TakeLogs returns the lines logged since the last take, by failed calls too.
func (in *Instance) TakeLogs() []string { return in.logs.take() }

// Killed reports whether the instance can no longer be called, and must be closed.
func (in *Instance) Killed() bool { return in.guest.killed() }

// Close frees the instance's memory. It may be called more than once.
func (in *Instance) Close() { in.guest.close() }
