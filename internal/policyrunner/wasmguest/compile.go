package wasmguest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"

	"github.com/tetratelabs/wazero"

	"github.com/seatline/seatline/internal/policyrunner/child"
)

const compileJob = "wasmguest.compile"

func init() { child.Register(compileJob, serveCompile) }

// order asks the child to fill the folder Dir. Its answer is the JSON of an *Error, which is null on success.
type order struct {
	Binary []byte
	Spec   Spec
	Dir    string
}

// The files that the child writes beside wazero's own.
const (
	binaryFile      = "module.wasm"
	descriptionFile = "module.json"
)

type description struct {
	MemoryBytes int
	Ops         map[string]int // of the Spec's functions that the module has
	Sections    map[string][]byte
}

func compileInChild(ctx context.Context, limits child.Limits, o order) error {
	input, err := json.Marshal(o)
	if err != nil {
		return err
	}
	output, err := limits.Run(ctx, compileJob, input)
	switch {
	case errors.Is(err, child.ErrMemory), errors.Is(err, child.ErrTimeout):
		return failf(BadModule, "compiling takes too much time or memory; optimise the module, or split its largest functions")
	case err != nil:
		return fmt.Errorf("compiling a module: %w", err)
	}
	var failure *Error
	if err := json.Unmarshal(output, &failure); err != nil || failure == nil {
		return err
	}
	return failure
}

func serveCompile(input []byte) ([]byte, error) {
	var o order
	if err := json.Unmarshal(input, &o); err != nil {
		return nil, err
	}
	err := compile(context.Background(), o)
	failure, ok := errors.AsType[*Error](err)
	if err != nil && !ok {
		return nil, err
	}
	return json.Marshal(failure)
}

func compile(ctx context.Context, o order) error {
	binary, d, err := prepare(ctx, o.Binary, o.Spec)
	if err != nil {
		return err
	}
	text, err := json.Marshal(d)
	if err != nil {
		return err
	}
	r, err := openRuntime(ctx, o.Dir)
	if err != nil {
		return err
	}
	defer r.close()
	if _, err := r.CompileModule(ctx, binary); err != nil {
		return err
	}
	return errors.Join(os.WriteFile(filepath.Join(o.Dir, binaryFile), binary, 0o600),
		os.WriteFile(filepath.Join(o.Dir, descriptionFile), text, 0o600))
}

// prepare turns a stranger's bytes into a module that is safe to run.
func prepare(ctx context.Context, binary []byte, spec Spec) ([]byte, description, error) {
	m, failure := check(binary, spec)
	if failure != nil {
		return nil, description{}, failure
	}
	d := describe(m, spec)
	m.Customs = nil
	if err := validate(ctx, m.Encode()); err != nil {
		return nil, d, failf(BadModule, "%s", exportNames.ReplaceAllString(err.Error(), ""))
	}
	if err := rewrite(m, spec.Funcs); err != nil {
		return nil, d, err
	}
	return m.Encode(), d, nil
}

// exportNames finds where wazero's errors quote the module's own text, which errors never echo.
var exportNames = regexp.MustCompile(`(?s) ?(export\[)?".*"\]?`)

// validate type-checks the module before it is rewritten, so that errors have the author's function numbers.
func validate(ctx context.Context, binary []byte) error {
	r := wazero.NewRuntimeWithConfig(ctx, wazero.NewRuntimeConfigInterpreter())
	defer r.Close(ctx)
	_, err := r.CompileModule(ctx, binary)
	return err
}
