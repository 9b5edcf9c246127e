package policyrunner

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"sync"
	"unicode/utf8"

	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/policyrunner/wasmguest"
)

const (
	detailSection = "playerthree.detail"
	modesSection  = "seatline.modes"
)

// module is the guest that runs a WASM policy.
type module struct {
	*Instance
	vm                 *wasmguest.Instance
	hasInit, hasDirect bool
	directive          []byte // the last that direct was given
}

func (e *Engine) compile(ctx context.Context, m *manifest.Manifest, p Program) (*wasmguest.Module, error) {
	return e.wasm.Compile(ctx, p.Code, wasmguest.Spec{
		Funcs:       []wasmguest.Func{{Name: "think", Replies: true}, {Name: "init", Optional: true}, {Name: "direct", Optional: true}},
		MemoryBytes: m.Control.Policy.MemoryBytes,
		Sections:    []string{detailSection, modesSection},
	})
}

// buildModule compiles at once, so that a bad module is refused by Build and a good one is in the cache for Load.
func (e *Engine) buildModule(ctx context.Context, m *manifest.Manifest, p Program) (Program, error) {
	code, err := e.compile(ctx, m, p)
	if fault, ok := errors.AsType[*wasmguest.Error](err); ok {
		return Program{}, moduleFailure(fault)
	} else if err != nil {
		return Program{}, err
	}
	code.Close()
	return p, nil
}

func loadModule(instance *Instance, code *wasmguest.Module) (guest, *Error) {
	in := &module{Instance: instance, hasInit: code.Has("init"), hasDirect: code.Has("direct")}
	if failure := in.readSections(code); failure != nil {
		return nil, failure
	}
	if failure := in.turn(func() (err error) {
		in.vm, err = code.Instantiate(wasmguest.Options{
			StartFuel: loadBudgets * in.budget(), MaxOutputBytes: maxOutputBytes, Log: in.print, OnRefill: in.pass.refilled,
		})
		return err
	}); failure != nil {
		return nil, failure
	}
	return in, nil
}

func (in *module) readSections(code *wasmguest.Module) (failure *Error) {
	// Some languages can only declare a section as a C string.
	section := func(name string) []byte { return bytes.Trim(code.Section(name), "\x00 \t\r\n") }
	if text := section(detailSection); len(text) > 0 {
		in.detail, failure = readDetail(in.manifest, text)
	}
	if text := section(modesSection); len(text) > 0 && failure == nil {
		in.modes, failure = readModes(text)
	}
	return failure
}

// Buffers are pooled so that an idle instance holds none.
var buffers = sync.Pool{New: func() any { return new([]byte) }}

// clean appends the input's normal form to dst.
func (i input) clean(dst []byte) ([]byte, *manifest.Violation) {
	if i.schema == nil {
		return dst, nil
	}
	return i.schema.Clean(dst, i.text)
}

func (in *module) init(budget int64, matchData input) error {
	text, violation := matchData.clean(nil)
	if violation != nil {
		return violation
	}
	if !in.hasInit {
		return nil
	}
	if failure := in.turn(func() error {
		_, err := in.vm.Call("init", text, budget)
		return err
	}); failure != nil {
		return failure
	}
	return nil
}

func (in *module) think(budget int64, observation, directive input) (output []byte, fuel int64, _ error) {
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	seen, violation := observation.clean((*buffer)[:0])
	if violation == nil {
		*buffer, violation = directive.clean(seen)
	}
	if violation != nil {
		return nil, 0, violation
	}
	current := (*buffer)[len(seen):]
	if failure := in.turn(func() (err error) {
		if in.hasDirect && !bytes.Equal(current, in.directive) {
			_, err = in.vm.Call("direct", current, budget)
			if fuel = in.vm.Used(); err != nil {
				return err
			}
			in.directive = append(in.directive[:0], current...)
		}
		output, err = in.vm.Call("think", seen, budget-fuel)
		fuel += in.vm.Used()
		return err
	}); failure != nil {
		return nil, fuel, failure
	}
	return output, fuel, nil
}

func (in *module) turn(work func() error) *Error {
	in.logs.nextCall()
	defer in.pass.leave()
	if err := work(); err != nil {
		return moduleFailure(err)
	}
	return nil
}

// print keeps as many whole characters as fit, with U+FFFD for each byte that is not UTF-8.
func (in *module) print(line []byte) {
	if !in.logs.hasRoom() {
		return
	}
	var text []byte
	for len(line) > 0 {
		r, size := utf8.DecodeRune(line)
		if len(text)+utf8.RuneLen(r) > in.limits.MaxLogLineBytes {
			break
		}
		text, line = utf8.AppendRune(text, r), line[size:]
	}
	in.logs.add(string(text))
}

func (in *module) save(base guest, into *saved) (err error) {
	into.Directive = in.directive
	into.Module, into.pages, err = in.vm.Save(base.(*module).vm)
	return err
}

func (in *module) restore(from *saved) error {
	in.directive = from.Directive
	return in.vm.Restore(from.Module, from.pages)
}

func (in *module) killed() bool { return in.vm.Killed() }
func (in *module) close()       { in.vm.Close() }

// moduleFailure keeps the cause of a failure of ours, which may name files, from the policy's author.
func moduleFailure(err error) *Error {
	if fault, ok := errors.AsType[*wasmguest.Error](err); ok {
		return newError(Code(fault.Code), "%s", fault.Message)
	}
	if errors.Is(err, wasmguest.ErrClosed) {
		return newError(Threw, "%v", wasmguest.ErrClosed)
	}
	slog.Error("running a WASM policy", "error", err)
	return newError(Threw, "the service failed to run the policy, through no fault of its code; deploy it again")
}
