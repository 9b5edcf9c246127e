package quickjs

import (
	"context"
	"errors"
	"fmt"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/seatline/seatline/internal/policyrunner/cow"
	"github.com/seatline/seatline/internal/policyrunner/fuel"
	"github.com/seatline/seatline/internal/policyrunner/wasm"
)

// Why a VM has stopped, besides fuel.ErrExhausted.
var (
	ErrMemory  = errors.New("out of memory")
	ErrTrapped = errors.New("the engine trapped")
	ErrClosed  = errors.New("the sandbox is closed")
)

// Options are what sets one VM apart.
type Options struct {
	// MemoryBytes is how far the heap may grow beyond what the prelude left.
	MemoryBytes int
	Seed        uint64
	// Print gets the prelude's strings. It may call only AppendText.
	Print func(Value)
	// OnRefill is called now and then during a long turn, with the fuel used so far. It may block.
	OnRefill func(used int64)
}

// VM is one JavaScript realm, used by one goroutine at a time. All work happens in turns, from Begin to End.
type VM struct {
	engine *Engine
	opts   Options
	ctx    context.Context
	module api.Module
	memory api.Memory
	entry  api.Function
	stack  [4]uint64
	tank   fuel.Tank
	budget int64
	err    error

	templates map[string]Value // by the script that made them
}

// The operations of patches/enter.wat.
const (
	opBoot = iota
	opHostFunction
	opItem
	opAllocate
	opEval
	opRead
	opCall
	opRelease
	opTakeException
	opRunJobs
)

func (e *Engine) instantiate(image cow.Image, opts Options) (*VM, error) {
	memory, err := image.Memory(e.MaxMemory(opts.MemoryBytes))
	if err != nil {
		return nil, err
	}
	vm := &VM{engine: e, opts: opts, templates: map[string]Value{}}
	vm.tank.OnRefill = vm.refilled
	vm.ctx = vm.tank.Context(context.WithValue(context.Background(), vmKey{}, vm))
	allocator := experimental.MemoryAllocatorFunc(func(_, _ uint64) experimental.LinearMemory { return memory })
	vm.module, err = e.code.runtime.InstantiateModule(experimental.WithMemoryAllocator(vm.ctx, allocator), e.code.module, anonymous)
	if err != nil {
		memory.Free()
		return nil, err
	}
	vm.memory = vm.module.Memory()
	vm.memory.Grow(uint32(e.size/wasm.PageSize - initialPages))
	vm.tank.Attach(vm.module)
	return vm, nil
}

var anonymous = wazero.NewModuleConfig().WithName("").WithStartFunctions()

// Begin starts a turn. Past budget, scripts are interrupted; past limit, the VM is stopped.
func (vm *VM) Begin(budget, limit int64) {
	vm.hold()
	vm.budget = budget
	vm.tank.Fill(limit)
	if vm.err == nil {
		vm.collectInTime()
	}
}

// hold keeps the memory mapped until End.
func (vm *VM) hold() {
	vm.engine.running.RLock()
	if vm.engine.closed && vm.err == nil {
		vm.err = ErrClosed
	}
}

// End ends a turn.
func (vm *VM) End() { vm.engine.running.RUnlock() }

// Used is the fuel used in this turn.
func (vm *VM) Used() int64 { return vm.tank.Used() }

// Overdrawn reports whether this turn has used more than its budget.
func (vm *VM) Overdrawn() bool { return vm.Used() > vm.budget }

// Err says why the VM has stopped, or is nil.
func (vm *VM) Err() error { return vm.err }

// Close frees the VM's memory. It must not be called during a turn.
func (vm *VM) Close() {
	vm.engine.running.RLock()
	defer vm.engine.running.RUnlock()
	if vm.err == nil {
		vm.err = ErrClosed
	}
	_ = vm.module.Close(vm.ctx) // It has no files, which are all that could fail.
}

func (vm *VM) refilled(used int64) {
	if used > vm.budget {
		vm.pollSoon()
	}
	vm.collectInTime()
	if vm.opts.OnRefill != nil {
		vm.opts.OnRefill(used)
	}
}

func (vm *VM) enter(op, a, b uint64) Value {
	if vm.err != nil {
		return Exception
	}
	if vm.entry == nil {
		vm.entry = vm.module.ExportedFunction(entryExport)
	}
	vm.stack = [...]uint64{op, uint64(vm.engine.context), a, b}
	err := vm.entry.CallWithStack(vm.ctx, vm.stack[:])
	if err != nil || vm.wentDeep() {
		vm.entry = nil // wazero never shrinks the native stack that it keeps with a function.
	}
	switch {
	case err == nil:
		return Value(vm.stack[0])
	case errors.Is(err, fuel.ErrExhausted), errors.Is(err, ErrMemory):
		vm.err = err
	default:
		vm.err = fmt.Errorf("%w: %w", ErrTrapped, err)
	}
	return Exception
}
