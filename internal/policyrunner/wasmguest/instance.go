package wasmguest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/tetratelabs/wazero/api"

	"github.com/seatline/seatline/internal/policyrunner/fuel"
)

// Instance is one running guest and its state. It is used by one goroutine at a time.
type Instance struct {
	engine *Engine
	shared *shared
	opts   Options
	ctx    context.Context
	module api.Module
	pages  boundedMemory
	entry  api.Function
	deep   api.MutableGlobal
	stack  [3]uint64
	tank   fuel.Tank
	budget int64
	err    error // why it can no longer be called
	closed bool
}

// Call hands input to one of the Spec's functions, and returns a copy of its reply, if it is one that replies.
// The budget of fuel covers alloc too.
func (in *Instance) Call(name string, input []byte, budget int64) (output []byte, err error) {
	op, ok := in.shared.native.Ops[name]
	if !ok {
		return nil, failf(MissingExport, "the module does not export %s", name)
	}
	err = in.turn(budget, func() error {
		address, err := in.handIn(input)
		if err != nil {
			return err
		}
		reply, err := in.enter(op, address, uint32(len(input)))
		if err != nil {
			return err
		}
		view, failure := in.read(name+" returned", uint32(reply>>32), uint32(reply))
		if failure != nil {
			return failure
		}
		output = bytes.Clone(view)
		return nil
	})
	return output, err
}

// Used is the fuel that the last call used, whether or not it failed.
func (in *Instance) Used() int64 { return in.tank.Used() }

// Killed reports whether the instance can no longer be called, and must be closed.
func (in *Instance) Killed() bool { return in.err != nil }

// MemoryBytes is the size to which the guest's memory has grown.
func (in *Instance) MemoryBytes() int { return int(in.module.Memory().Size()) }

// Close frees the instance's memory. It may be called more than once.
func (in *Instance) Close() {
	if in.closed {
		return
	}
	in.closed, in.err, in.entry = true, ErrClosed, nil
	in.engine.running.RLock()
	defer in.engine.running.RUnlock()
	_ = in.module.Close(in.ctx) // It has no files, which are all that could fail.
	in.engine.release(in.shared)
}

func (in *Instance) turn(budget int64, work func() error) error {
	in.engine.running.RLock()
	defer in.engine.running.RUnlock()
	if in.engine.closed {
		in.err = ErrClosed
	}
	in.budget, in.pages.refused = budget, false
	in.tank.Fill(budget)
	if in.err != nil {
		return in.err
	}
	return work()
}

func (in *Instance) handIn(input []byte) (uint32, error) {
	address, err := in.enter(opAlloc, uint32(len(input)), 0)
	switch {
	case err != nil:
		return 0, err
	case address == 0 && in.pages.refused:
		in.err = in.outOfMemory()
		return 0, in.err
	case !in.module.Memory().Write(uint32(address), input):
		return 0, failf(BadOutput, "alloc returned address %d for %d bytes, which is outside the memory", address, len(input))
	}
	return uint32(address), nil
}

func (in *Instance) read(what string, address, length uint32) ([]byte, *Error) {
	if int64(length) > int64(in.opts.MaxOutputBytes) {
		return nil, failf(BadOutput, "%s %d bytes, and the limit is %d", what, length, in.opts.MaxOutputBytes)
	}
	view, ok := in.module.Memory().Read(address, length)
	if !ok {
		return nil, failf(BadOutput, "%s %d bytes at address %d, which is outside the memory", what, length, address)
	}
	return view, nil
}

func (in *Instance) log(address, length uint32) {
	line, failure := in.read("env.log was given", address, length)
	if failure != nil {
		panic(failure) // wazero turns it into the call's error
	}
	if in.opts.Log != nil {
		in.opts.Log(line)
	}
}

func (in *Instance) enter(op int, a, b uint32) (uint64, error) {
	if in.entry == nil {
		in.entry = in.module.ExportedFunction(enterExport)
	}
	in.deep.Set(stackSlots)
	in.stack = [...]uint64{uint64(op), uint64(a), uint64(b)}
	err := in.entry.CallWithStack(in.ctx, in.stack[:])
	if err != nil || in.deep.Get() != stackSlots {
		in.entry = nil // wazero never shrinks a native stack.
	}
	if err != nil {
		in.err = in.explain(err)
	}
	return in.stack[0], in.err
}

func (in *Instance) explain(err error) error {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure
	}
	first, _, _ := strings.Cut(err.Error(), "\n")
	trap, trapped := strings.CutPrefix(first, "wasm error: ")
	switch {
	case errors.Is(err, fuel.ErrExhausted):
		return failf(Timeout, "ran past the budget of %d fuel", in.budget)
	case int32(in.deep.Get()) < 0, first == "stack overflow":
		return failf(Threw, "calls nest too deep: the stack of %d slots is full", stackSlots)
	case !trapped:
		return fmt.Errorf("running a module: %w", err)
	case in.pages.refused:
		return in.outOfMemory()
	}
	return failf(Threw, "the module trapped: %s", trap)
}

func (in *Instance) outOfMemory() *Error {
	return failf(MemoryLimit, "needed more than the memory's maximum of %d bytes", in.pages.limit)
}
