package wasmguest

import (
	"context"
	"fmt"
	"sync/atomic"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/seatline/seatline/internal/policyrunner/wasm"
)

// Module is a hold on compiled code. It may start instances from many goroutines at once.
type Module struct {
	engine *Engine
	shared *shared
	closed atomic.Bool
}

// Has reports whether the module exports one of its Spec's functions.
func (m *Module) Has(name string) bool {
	_, ok := m.shared.native.Ops[name]
	return ok
}

// Section returns one of its Spec's custom sections, or nil. The caller must not change it.
func (m *Module) Section(name string) []byte { return m.shared.native.Sections[name] }

// Close lets go of the code. Instances stay usable. It may be called more than once, but not during Instantiate.
func (m *Module) Close() {
	if !m.closed.Swap(true) {
		m.engine.release(m.shared)
	}
}

// Options are what sets one instance apart.
type Options struct {
	// StartFuel is for the module's start function and its _initialize, if it has them.
	StartFuel int64
	// MaxOutputBytes bounds a reply, and a line of log.
	MaxOutputBytes int
	// Log, if set, gets what the guest passes to env.log: any bytes, which it must not keep.
	Log func(line []byte)
	// OnRefill, if set, is called now and then during a long call, with the fuel used so far. It may block.
	OnRefill func(used int64)
}

var anonymous = wazero.NewModuleConfig().WithName("").WithStartFunctions()

// Instantiate gives the module memory of its own, and starts it.
func (m *Module) Instantiate(opts Options) (*Instance, error) {
	in, err := m.instantiate(opts)
	if err != nil {
		return nil, err
	}
	if err := in.turn(opts.StartFuel, func() error {
		_, err := in.enter(opStart, 0, 0)
		return err
	}); err != nil {
		in.Close()
		return nil, err
	}
	return in, nil
}

func (m *Module) instantiate(opts Options) (*Instance, error) {
	e, code := m.engine, m.shared.native
	e.running.RLock()
	defer e.running.RUnlock()
	if e.closed || m.closed.Load() {
		return nil, ErrClosed
	}
	pages, err := e.blank.Memory(max(code.MemoryBytes, wasm.PageSize))
	if err != nil {
		return nil, fmt.Errorf("starting an instance: %w", err)
	}
	in := &Instance{engine: e, opts: opts, pages: boundedMemory{LinearMemory: pages, limit: uint64(code.MemoryBytes)}}
	in.tank.OnRefill = opts.OnRefill
	in.ctx = in.tank.Context(context.WithValue(context.Background(), instanceKey{}, in))
	allocator := experimental.MemoryAllocatorFunc(func(_, _ uint64) experimental.LinearMemory { return &in.pages })
	in.module, err = code.runtime.InstantiateModule(experimental.WithMemoryAllocator(in.ctx, allocator), code.compiled, anonymous)
	if err != nil {
		pages.Free()
		return nil, fmt.Errorf("starting an instance: %w", err)
	}
	in.tank.Attach(in.module)
	in.deep = in.module.ExportedGlobal(deepExport).(api.MutableGlobal)
	if _, err := in.reach(catalogueExport); err != nil {
		_ = in.module.Close(in.ctx)
		return nil, fmt.Errorf("starting an instance: %w", err)
	}
	in.shared = e.acquire(m.shared.key)
	return in, nil
}

// boundedMemory remembers a refusal, so that the trap with which a guest answers it can be given its real cause.
type boundedMemory struct {
	experimental.LinearMemory
	limit   uint64
	refused bool
}

func (m *boundedMemory) Reallocate(size uint64) []byte {
	if size > m.limit {
		m.refused = true
		return nil
	}
	return m.LinearMemory.Reallocate(size)
}
