package fuel

import (
	"context"
	"errors"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
)

// ErrExhausted is in the chain of the error from a call that went past its limit. It was stopped in the middle
// of its work, so the module's memory can no longer be trusted to be consistent.
var ErrExhausted = errors.New("out of fuel")

// portion is the fuel between two refills: a fraction of a millisecond.
const portion = 1_000_000

// Tank supplies one module instance with fuel.
type Tank struct {
	// OnRefill, if set, is told the fuel used so far each time the module comes for more. It may block.
	OnRefill func(used int64)

	level        api.MutableGlobal
	given, limit int64
}

type tankKey struct{}

// Install adds the import that rewritten modules need to a runtime.
func Install(ctx context.Context, r wazero.Runtime) error {
	i64 := []api.ValueType{api.ValueTypeI64}
	_, err := r.NewHostModuleBuilder(hostModule).NewFunctionBuilder().
		WithGoFunction(api.GoFunc(func(ctx context.Context, stack []uint64) {
			stack[0] = uint64(ctx.Value(tankKey{}).(*Tank).refill(int64(stack[0])))
		}), i64, i64).Export(refillImport).Instantiate(ctx)
	return err
}

// Context returns the context with which the module must be instantiated and called.
func (t *Tank) Context(ctx context.Context) context.Context {
	return context.WithValue(ctx, tankKey{}, t)
}

// Attach connects the tank to its instance. A start function runs before that, on the fuel of an earlier Fill.
func (t *Tank) Attach(m api.Module) {
	t.level = m.ExportedGlobal(levelExport).(api.MutableGlobal)
}

// Fill starts a new count. Calls fail with ErrExhausted once they have used more than limit between them.
func (t *Tank) Fill(limit int64) {
	t.given, t.limit = 0, limit
	if t.level != nil {
		t.given = min(portion, limit)
		t.level.Set(uint64(t.given))
	}
}

// Used is the fuel used since Fill.
func (t *Tank) Used() int64 { return t.given - int64(t.level.Get()) }

func (t *Tank) refill(level int64) int64 {
	used := t.given - level
	if used > t.limit {
		panic(ErrExhausted) // wazero turns it into the call's error
	}
	if t.OnRefill != nil {
		t.OnRefill(used)
	}
	level = min(portion, t.limit-used)
	t.given = used + level
	return level
}
