package policyrunner

import (
	"errors"
	"regexp"
	"sync"

	"github.com/seatline/seatline/internal/policyrunner/quickjs"
)

// script is the guest that runs JavaScript.
type script struct {
	*Instance
	vm      *quickjs.VM
	origins *Origins
}

func newScript(instance *Instance, p Program, seed uint64) (*script, *Error) {
	in := &script{Instance: instance, origins: p.Origins()}
	var err error
	in.vm, err = in.engine.js.NewVM(quickjs.Options{MemoryBytes: in.limits.MemoryBytes, Seed: seed, Print: in.print, OnRefill: in.pass.refilled})
	if errors.Is(err, quickjs.ErrClosed) {
		return nil, in.stopped(err, 0)
	} else if err != nil {
		return nil, newError(MemoryLimit, "the service has no memory for another policy")
	}
	return in, nil
}

func loadScript(instance *Instance, p Program, seed uint64) (guest, *Error) {
	in, failure := newScript(instance, p, seed)
	if failure != nil {
		return nil, failure
	}
	var declaration []byte
	failure = in.turn(loadBudgets*in.budget(), func() (failure *Error) {
		if failure = in.load(string(p.Code)); failure == nil {
			declaration, failure = in.call(exportDeclaration, quickjs.Undefined)
		}
		return failure
	})
	if failure == nil && declaration != nil {
		in.modes, failure = readModes(declaration)
	}
	if failure != nil {
		in.close()
		return nil, failure
	}
	return in, nil
}

var moduleSyntax = regexp.MustCompile(`(?m)^\s*(import|export)\s`)

func (in *script) eval(code string) (quickjs.Value, *Error) {
	result := in.vm.Eval(code, ScriptName)
	if result != quickjs.Exception {
		return result, nil
	}
	failure := in.thrown()
	// A running script can throw a SyntaxError too. Only compiling alone tells the two apart.
	if failure.Code == Threw && in.vm.Compile(code, ScriptName) == quickjs.Exception {
		failure.Code = Compile
		if moduleSyntax.MatchString(code) {
			failure.Message += "; code is a classic script, so send one with import or export as modules and entry"
		}
	}
	return result, failure
}

// run is eval for a script whose last value is of no use.
func (in *script) run(code string) *Error {
	result, failure := in.eval(code)
	in.vm.Release(result)
	return failure
}

func (in *script) load(code string) *Error {
	if failure := in.run(code); failure != nil {
		return failure
	}
	detail, failure := in.call(exportBind, quickjs.Undefined)
	if failure == nil {
		in.detail, failure = readDetail(in.manifest, detail)
	}
	return failure
}

func (in *script) init(budget int64, matchData input) error {
	_, _, err := in.callWith(exportInit, budget, matchData, input{})
	return err
}

func (in *script) think(budget int64, observation, directive input) ([]byte, int64, error) {
	return in.callWith(exportThink, budget, observation, directive)
}

// Encoders are pooled so that an idle instance holds no buffer.
var encoders = sync.Pool{New: func() any { return new(quickjs.Encoder) }}

// callWith guards and encodes each input in one pass. The directive is built anew for every call, so that a
// script which changes it changes nothing for the next.
func (in *script) callWith(export int, budget int64, argument, directive input) (output []byte, fuel int64, _ error) {
	var encoded [2]*quickjs.Encoder
	defer func() {
		for _, encoder := range encoded {
			if encoder != nil {
				encoders.Put(encoder)
			}
		}
	}()
	for i, given := range [...]input{argument, directive} {
		if given.schema != nil {
			encoded[i] = encoders.Get().(*quickjs.Encoder)
			encoded[i].Reset()
			if violation := given.schema.Guard(given.text, encoded[i]); violation != nil {
				return nil, 0, violation
			}
		}
	}
	if failure := in.turn(budget, func() (failure *Error) {
		if encoded[1] != nil {
			if _, failure = in.call(exportDirect, in.vm.Read(encoded[1])); failure != nil {
				return failure
			}
		}
		value := quickjs.Undefined
		if encoded[0] != nil {
			value = in.vm.Read(encoded[0])
		}
		output, failure = in.call(export, value)
		return failure
	}); failure != nil {
		return nil, in.vm.Used(), failure
	}
	return output, in.vm.Used(), nil
}

func (in *script) print(line quickjs.Value) {
	if in.logs.hasRoom() {
		text, _ := in.vm.AppendText(nil, line, in.limits.MaxLogLineBytes)
		in.logs.add(string(text))
	}
}

func (in *script) save(base guest, into *saved) (err error) {
	into.Script, into.pages, err = in.vm.Save(base.(*script).vm)
	return err
}

func (in *script) restore(from *saved) error { return in.vm.Restore(from.Script, from.pages) }

func (in *script) killed() bool { return in.vm.Err() != nil }
func (in *script) close()       { in.vm.Close() }
