package quickjs

import (
	"context"

	"github.com/tetratelabs/wazero/api"

	"github.com/seatline/seatline/internal/policyrunner/wasm"
)

const importModule = "a"

type vmKey struct{}

// imports has the engine's imports that must do something, by their minified names. The others (the clock, the
// environment, files, timers, modules) return zero, which makes Date.now() 0.
var imports = map[string]func(vm *VM, stack []uint64){
	"b": abort, // a failed assertion
	"q": abort,
	"r": abort, // exit
	"i": (*VM).shouldInterrupt,
	"k": (*VM).growHeap,
	"m": (*VM).localTime,
	"s": (*VM).print,
}

func installHost(ctx context.Context, code *compiled) error {
	host := code.runtime.NewHostModuleBuilder(importModule)
	for _, def := range code.module.ImportedFunctions() {
		module, name, _ := def.Import()
		if module != importModule {
			continue
		}
		call, ok := imports[name]
		if !ok {
			call = func(_ *VM, stack []uint64) { clear(stack) }
		}
		host.NewFunctionBuilder().WithGoFunction(api.GoFunc(func(ctx context.Context, stack []uint64) {
			call(ctx.Value(vmKey{}).(*VM), stack)
		}), def.ParamTypes(), def.ResultTypes()).Export(name)
	}
	_, err := host.Instantiate(ctx)
	return err
}

func abort(*VM, []uint64) { panic(ErrTrapped) }

func (vm *VM) shouldInterrupt(stack []uint64) {
	stack[0] = 0
	if vm.Overdrawn() {
		stack[0] = 1
		vm.pollSoon() // An async function or a promise's executor can swallow the interruption.
	}
}

// growHeap stops the VM instead of refusing, so that no script goes on after a failed allocation.
func (vm *VM) growHeap(stack []uint64) {
	missing := uint64(uint32(stack[0])) - uint64(vm.memory.Size())
	if _, ok := vm.memory.Grow(uint32((missing + wasm.PageSize - 1) / wasm.PageSize)); !ok {
		panic(ErrMemory)
	}
	stack[0] = 1
}

// localTime zeroes a struct tm. QuickJS reads only its offset from UTC.
func (vm *VM) localTime(stack []uint64) {
	var tm [40]byte
	vm.memory.Write(uint32(stack[1]), tm[:])
}

func (vm *VM) print(stack []uint64) {
	if argc, argv := uint32(stack[2]), uint32(stack[3]); argc > 0 && vm.opts.Print != nil {
		v, _ := vm.memory.ReadUint64Le(argv)
		vm.opts.Print(Value(v))
	}
	stack[0] = 0 // undefined
}
