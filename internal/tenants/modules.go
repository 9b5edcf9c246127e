package tenants

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/policyrunner"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

// ModuleSource is a hosted game as its studio sent it: Code, or Modules and their Entry.
type ModuleSource struct {
	Runtime string
	// Code is a script, or a WebAssembly binary.
	Code    []byte
	Modules map[string]string
	Entry   string
}

// Builder turns a module's source into a program that can play the manifest's game. It reports a
// fault of the module's own as a *policyrunner.Error.
type Builder func(context.Context, *manifest.Manifest, ModuleSource) (policyrunner.Program, error)

// Module returns a version's hosted game, or nil if it has none. It asks the database only the
// first time. The program is shared, so the caller must not change it.
func (s *Service) Module(ctx context.Context, t store.Tenant, game, version string) (*policyrunner.Program, error) {
	return s.modules.get(ctx, versionKey{t.Studio, game, version}, func(ctx context.Context) (*policyrunner.Program, error) {
		// "None" may be cached only for a version that exists: any other could still come with a module.
		if _, err := s.Version(ctx, t, game, version); err != nil {
			return nil, err
		}
		row, err := s.store.For(t).GetModule(ctx, db.GetModuleParams{Game: game, Version: version})
		if store.IsNotFound(err) {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
		return &policyrunner.Program{Runtime: row.Runtime, Code: row.Code, SourceMap: row.SourceMap}, nil
	})
}

// check looks at the upload's form alone. A nil source passes.
func (m *ModuleSource) check() error {
	if m == nil {
		return nil
	}
	_, hasEntry := m.Modules[m.Entry]
	switch bundled := len(m.Modules) > 0 || m.Entry != ""; {
	case m.Runtime != policyrunner.JS && m.Runtime != policyrunner.WASM:
		return fault.New(fault.Invalid, `module.runtime must be "js" or "wasm"`)
	case bundled == (len(m.Code) > 0):
		return fault.New(fault.Invalid, "module needs either code, or modules and entry")
	case bundled && m.Runtime != policyrunner.JS:
		return fault.New(fault.Invalid, `module.modules needs the runtime "js"; send WebAssembly as code, in base64`)
	case bundled && !hasEntry:
		return fault.New(fault.Invalid, "module.entry must be one of the paths in module.modules")
	}
	return nil
}

// digest is nil for a nil source.
func (m *ModuleSource) digest() []byte {
	if m == nil {
		return nil
	}
	hash := sha256.New()
	fmt.Fprintf(hash, "%q %q %x", m.Runtime, m.Entry, sha256.Sum256(m.Code))
	for _, path := range slices.Sorted(maps.Keys(m.Modules)) {
		fmt.Fprintf(hash, " %q %x", path, sha256.Sum256([]byte(m.Modules[path])))
	}
	return hash.Sum(nil)
}

// refusedModule makes a module's own fault public, and passes any other error on.
func refusedModule(err error) error {
	failure, ok := errors.AsType[*policyrunner.Error](err)
	if !ok {
		return err
	}
	place := ""
	if failure.Line > 0 {
		place = fmt.Sprintf("%s:%d:%d: ", failure.File, failure.Line, failure.Column)
	} else if failure.File != "" {
		place = failure.File + ": "
	}
	return fault.New(fault.Invalid, "the module was refused:\n%s%s (%s)", place, failure.Message, failure.Code).Because(failure)
}
