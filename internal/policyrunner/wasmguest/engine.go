package wasmguest

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/seatline/seatline/internal/policyrunner/child"
	"github.com/seatline/seatline/internal/policyrunner/cow"
	"github.com/seatline/seatline/internal/policyrunner/wasm"
)

const defaultCacheBytes = 256 << 20

// Config says where compiled modules are kept. Both fields are optional.
type Config struct {
	// CacheDir gets a folder "guests". Whoever can write to it can run code in this process.
	// The default is a temporary folder, which Close removes.
	CacheDir string
	// CacheBytes bounds that folder. The default is 256 MiB.
	CacheBytes int64
}

// Engine compiles modules, and shares each between all who use it. It is safe for concurrent use.
type Engine struct {
	disk      disk
	temporary string
	build     string
	blank     cow.Image

	mu      sync.Mutex
	modules map[string]*shared

	// running is held for reading while an instance is used, because closing unmaps its memory.
	running sync.RWMutex
	closed  bool
}

// shared is one compiled module, which lives as long as a Module or an Instance refers to it.
type shared struct {
	key     string
	users   int           // under Engine.mu
	loading chan struct{} // a lock that a cancelled caller can stop waiting for
	native  *native
}

// Open returns an Engine. It compiles nothing yet.
func Open(cfg Config) (*Engine, error) {
	build, err := buildID()
	if err != nil {
		return nil, fmt.Errorf("identifying this executable: %w", err)
	}
	e := &Engine{build: build, modules: map[string]*shared{}}
	if cfg.CacheDir == "" {
		if e.temporary, err = os.MkdirTemp("", "seatline-"); err != nil {
			return nil, err
		}
	}
	dir, err := filepath.Abs(filepath.Join(cmp.Or(cfg.CacheDir, e.temporary), "guests"))
	if err != nil {
		return nil, err
	}
	e.disk = disk{dir, cmp.Or(cfg.CacheBytes, defaultCacheBytes), child.Default()}
	e.blank = cow.NewImage(make([]byte, wasm.PageSize))
	return e, nil
}

// Compile checks and compiles a module, or finds it in memory or on disk. The caller bounds the binary's size.
func (e *Engine) Compile(ctx context.Context, binary []byte, spec Spec) (*Module, error) {
	digest := sha256.New()
	fmt.Fprintf(digest, "%s %#v\n", e.build, spec)
	digest.Write(binary)
	s := e.acquire(hex.EncodeToString(digest.Sum(nil)))
	if err := e.load(ctx, s, binary, spec); err != nil {
		e.release(s)
		return nil, err
	}
	return &Module{engine: e, shared: s}, nil
}

func (e *Engine) load(ctx context.Context, s *shared, binary []byte, spec Spec) error {
	select {
	case s.loading <- struct{}{}:
		defer func() { <-s.loading }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if e.isClosed() {
		return ErrClosed
	}
	if s.native != nil {
		return nil
	}
	n, err := e.disk.load(ctx, s.key, binary, spec)
	e.mu.Lock()
	defer e.mu.Unlock()
	s.native = n
	return err
}

func (e *Engine) isClosed() bool {
	e.running.RLock()
	defer e.running.RUnlock()
	return e.closed
}

func (e *Engine) acquire(key string) *shared {
	e.mu.Lock()
	defer e.mu.Unlock()
	s := e.modules[key]
	if s == nil {
		s = &shared{key: key, loading: make(chan struct{}, 1)}
		e.modules[key] = s
	}
	s.users++
	return s
}

func (e *Engine) release(s *shared) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if s.users--; s.users == 0 {
		delete(e.modules, s.key)
		s.free()
	}
}

func (s *shared) free() {
	if s.native != nil {
		s.native.runtime.close()
	}
}

// Close waits for the calls under way and frees every instance. Later calls fail with ErrClosed.
func (e *Engine) Close() {
	e.running.Lock()
	defer e.running.Unlock()
	e.mu.Lock()
	defer e.mu.Unlock()
	e.closed = true
	for _, s := range e.modules {
		s.free()
	}
	// A caller could do nothing about a failure of either.
	_ = e.blank.Close()
	_ = os.RemoveAll(e.temporary)
}
