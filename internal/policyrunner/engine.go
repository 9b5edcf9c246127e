package policyrunner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/seatline/seatline/internal/policyrunner/quickjs"
	"github.com/seatline/seatline/internal/policyrunner/wasmguest"
)

// Config says where the JavaScript engine comes from. Both fields are optional.
type Config struct {
	// EngineFile is QuickJS's WebAssembly file. The default is $SEATLINE_JS_ENGINE; without either,
	// the file is fetched once with npm.
	EngineFile string
	// CacheDir keeps the fetched file and compiled code. The default is "seatline" in the user's cache folder.
	// Whoever can write to it can run code in this process.
	CacheDir string
}

// Engine loads policies. It is safe for concurrent use.
type Engine struct {
	js    *quickjs.Engine
	wasm  *wasmguest.Engine
	lanes lanes
	built builtCache
}

// Open prepares the sandbox. The first time on a machine it fetches and compiles the engine, which takes seconds.
func Open(ctx context.Context, cfg Config) (*Engine, error) {
	guests := wasmguest.Config{CacheDir: cfg.CacheDir}
	if cfg.CacheDir == "" {
		if base, err := os.UserCacheDir(); err == nil {
			cfg.CacheDir = filepath.Join(base, "seatline")
			guests.CacheDir = cfg.CacheDir
		} else {
			// A service account may have no home. A shared folder with a known name would not be safe.
			if cfg.CacheDir, err = os.MkdirTemp("", "seatline-"); err != nil {
				return nil, fmt.Errorf("finding a folder for the JavaScript engine: %w", err)
			}
			defer os.RemoveAll(cfg.CacheDir)
		}
	}
	js, err := quickjs.Open(ctx, quickjs.Config{
		File:     cmp.Or(cfg.EngineFile, os.Getenv("SEATLINE_JS_ENGINE")),
		CacheDir: cfg.CacheDir,
		Prelude:  prelude,
		Exports:  exportCount,
	})
	if err != nil {
		return nil, fmt.Errorf("opening the JavaScript engine: %w", err)
	}
	wasm, err := wasmguest.Open(guests)
	if err != nil {
		return nil, errors.Join(err, js.Close())
	}
	return &Engine{js: js, wasm: wasm, lanes: newLanes(), built: newBuiltCache()}, nil
}

// Close waits for the calls under way and frees every instance. Later calls on them fail, and leave them Killed.
func (e *Engine) Close() {
	_ = e.js.Close() // It only unmaps memory, and a caller could do nothing about a failure.
	e.wasm.Close()
}
