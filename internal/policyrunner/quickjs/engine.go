package quickjs

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync"

	"github.com/seatline/seatline/internal/policyrunner/cow"
	"github.com/seatline/seatline/internal/policyrunner/fuel"
	"github.com/seatline/seatline/internal/policyrunner/wasm"
)

// Config says where the engine comes from and what every VM starts with.
type Config struct {
	// File is the engine's WebAssembly file. If it is empty, the file is fetched into CacheDir.
	File     string
	CacheDir string
	// Prelude is a script that evaluates to a function. That is called once, with a function that passes a
	// string to Options.Print, and returns an array of Exports values for the host to use in any VM.
	Prelude string
	Exports int
}

// Engine starts VMs. It is safe for concurrent use.
type Engine struct {
	code    *compiled
	image   cow.Image
	size    int // of the image
	exports []Value
	// The addresses of the JSRuntime and the JSContext, which are the same in every VM.
	runtime, context uint32

	// running is held for reading from Begin to End, because closing unmaps every VM's code and memory.
	running sync.RWMutex
	closed  bool
}

// Open prepares the engine. With a warm cache it needs neither npm nor the compiler.
func Open(ctx context.Context, cfg Config) (*Engine, error) {
	file, err := readEngine(ctx, cfg.File, cfg.CacheDir)
	if err != nil {
		return nil, err
	}
	binary, err := patchCached(file, cfg.CacheDir)
	if err != nil {
		return nil, err
	}
	code, err := compile(ctx, binary, filepath.Join(cfg.CacheDir, "compiled"))
	if err != nil {
		return nil, err
	}
	e := &Engine{code: code}
	err = errors.Join(fuel.Install(ctx, code.runtime), installHost(ctx, code))
	if err == nil {
		err = e.boot(cfg)
	}
	if err != nil {
		return nil, errors.Join(err, code.close())
	}
	return e, nil
}

// boot runs the engine's start-up and the prelude in a VM with blank memory, whose memory becomes the image.
func (e *Engine) boot(cfg Config) error {
	const ample = 1 << 30
	e.size = initialPages * wasm.PageSize
	blank := cow.NewImage(make([]byte, e.size))
	defer blank.Close()
	vm, err := e.instantiate(blank, Options{MemoryBytes: 4 << 20})
	if err != nil {
		return err
	}
	defer vm.Close()
	vm.Begin(ample, ample)
	defer vm.End()
	e.context = uint32(vm.enter(opBoot, 0, 0))
	e.runtime = vm.load(e.context + contextRuntime)

	exports := vm.Call(vm.Eval(cfg.Prelude, hostFileName), vm.enter(opHostFunction, 0, 0))
	if exports == Exception {
		return errors.Join(errors.New("the prelude failed"), vm.Err())
	}
	for i := range cfg.Exports {
		e.exports = append(e.exports, vm.enter(opItem, uint64(exports), uint64(i)))
	}
	contents, _ := vm.memory.Read(0, vm.memory.Size())
	e.image, e.size = cow.NewImage(contents), len(contents)
	return nil
}

// Export is an item of the array that the prelude returned. It is good in every VM, and is never released.
func (e *Engine) Export(i int) Value { return e.exports[i] }

// NewVM starts a VM in the state that the prelude left.
func (e *Engine) NewVM(opts Options) (*VM, error) {
	e.running.RLock()
	defer e.running.RUnlock()
	if e.closed {
		return nil, ErrClosed
	}
	vm, err := e.instantiate(e.image, opts)
	if err != nil {
		return nil, fmt.Errorf("starting a VM: %w", err)
	}
	vm.seed(opts.Seed)
	return vm, nil
}

// Close waits for the turns under way. VMs that are still open stop with ErrClosed.
func (e *Engine) Close() error {
	e.running.Lock()
	defer e.running.Unlock()
	if e.closed {
		return nil
	}
	e.closed = true
	return errors.Join(e.code.close(), e.image.Close())
}
