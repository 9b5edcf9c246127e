package policyrunner

import (
	"context"
	"errors"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/seatline/seatline/internal/policyrunner/wasmguest"
)

// callExport is the one function of a WASM guest.
const callExport = "call"

// called is the callee that runs WASM.
type called struct{ *module }

func loadCalled(ctx context.Context, host *Instance, p Program, cfg GuestConfig) (callee, error) {
	code, err := host.engine.wasm.Compile(ctx, p.Code, wasmguest.Spec{
		Funcs: []wasmguest.Func{{Name: callExport, Replies: true}}, MemoryBytes: cfg.MemoryBytes,
	})
	if err != nil {
		return nil, guestFailure(err)
	}
	defer code.Close()
	defer host.pass.leave()
	c := called{&module{Instance: host}}
	c.vm, err = code.Instantiate(wasmguest.Options{StartFuel: cfg.LoadFuel, MaxOutputBytes: maxOutputBytes, Log: c.print, OnRefill: host.pass.refilled})
	return c, guestFailure(err)
}

func (c called) answer(request []byte, budget int64) (reply []byte, fuel int64, err error) {
	c.logs.nextCall()
	defer c.pass.leave()
	if reply, err = c.vm.Call(callExport, request, budget); err == nil && len(reply) > 0 && !jsontext.Value(reply).IsValid() {
		return nil, c.vm.Used(), newError(BadOutput, "its reply is not JSON")
	}
	return reply, c.vm.Used(), guestFailure(err)
}

// guestFailure leaves an error of ours as it is, since the caller can try again and shows it to nobody.
func guestFailure(err error) error {
	if _, ok := errors.AsType[*wasmguest.Error](err); ok {
		return moduleFailure(err)
	}
	return err
}
