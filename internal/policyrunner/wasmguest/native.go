package wasmguest

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/seatline/seatline/internal/policyrunner/fuel"
)

// cachedRuntime serves one module. A shared runtime would remember the function types of every module for ever.
type cachedRuntime struct {
	wazero.Runtime
	cache wazero.CompilationCache
}

func openRuntime(ctx context.Context, dir string) (cachedRuntime, error) {
	cache, err := wazero.NewCompilationCacheWithDir(dir)
	if err != nil {
		return cachedRuntime{}, err
	}
	return cachedRuntime{wazero.NewRuntimeWithConfig(ctx, wazero.NewRuntimeConfig().WithCompilationCache(cache)), cache}, nil
}

// close frees every instance too. They have no files, which are all that could fail.
func (r cachedRuntime) close() {
	_ = r.Close(context.Background())
	_ = r.cache.Close(context.Background())
}

// native is a module that is ready to be instantiated.
type native struct {
	description
	runtime  cachedRuntime
	compiled wazero.CompiledModule
}

// loadNative reads what the child left in dir. It fails rather than compile anything.
func loadNative(dir string) (*native, error) {
	text, err := os.ReadFile(filepath.Join(dir, descriptionFile))
	if err != nil {
		return nil, err
	}
	n := &native{}
	if err := json.Unmarshal(text, &n.description); err != nil {
		return nil, err
	}
	binary, err := os.ReadFile(filepath.Join(dir, binaryFile))
	if err != nil {
		return nil, err
	}
	ctx := context.Background()
	if n.runtime, err = openRuntime(ctx, dir); err != nil {
		return nil, err
	}
	n.compiled, err = n.runtime.CompileModule(cacheOnly(), binary)
	if err == nil {
		err = errors.Join(fuel.Install(ctx, n.runtime), installLog(ctx, n.runtime))
	}
	if err != nil {
		n.runtime.close()
		return nil, err
	}
	return n, nil
}

// cacheOnly is a context under which wazero reads its cache but compiles no function: with several workers, it
// looks at the context before each one.
func cacheOnly() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	return experimental.WithCompilationWorkers(ctx, 2)
}

type instanceKey struct{}

func installLog(ctx context.Context, r wazero.Runtime) error {
	_, err := r.NewHostModuleBuilder(logModule).NewFunctionBuilder().
		WithGoFunction(api.GoFunc(func(ctx context.Context, stack []uint64) {
			ctx.Value(instanceKey{}).(*Instance).log(uint32(stack[0]), uint32(stack[1]))
		}), []api.ValueType{api.ValueTypeI32, api.ValueTypeI32}, nil).Export(logImport).Instantiate(ctx)
	return err
}
