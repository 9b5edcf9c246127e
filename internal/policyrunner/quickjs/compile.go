package quickjs

import (
	"context"
	"errors"
	"os"
	"runtime"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/experimental"
)

// compiled is the engine as native code, in the runtime that owns it.
type compiled struct {
	runtime wazero.Runtime
	module  wazero.CompiledModule
	cache   wazero.CompilationCache
}

// compile keeps the native code in dir. The cache only saves time, so one that cannot be read or written is
// emptied and done without.
func compile(ctx context.Context, binary []byte, dir string) (*compiled, error) {
	if cache, err := wazero.NewCompilationCacheWithDir(dir); err == nil {
		if c, err := compileWith(ctx, binary, cache); err == nil {
			return c, nil
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		_ = os.RemoveAll(dir)
	}
	return compileWith(ctx, binary, wazero.NewCompilationCache())
}

func compileWith(ctx context.Context, binary []byte, cache wazero.CompilationCache) (*compiled, error) {
	c := &compiled{cache: cache, runtime: wazero.NewRuntimeWithConfig(ctx, wazero.NewRuntimeConfig().WithCompilationCache(cache))}
	var err error
	c.module, err = c.runtime.CompileModule(experimental.WithCompilationWorkers(ctx, runtime.GOMAXPROCS(0)), binary)
	if err != nil {
		return nil, errors.Join(err, c.close())
	}
	return c, nil
}

func (c *compiled) close() error {
	return errors.Join(c.runtime.Close(context.Background()), c.cache.Close(context.Background()))
}
