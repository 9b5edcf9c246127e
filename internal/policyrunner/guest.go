package policyrunner

import (
	"context"
	"errors"
	"strings"

	"github.com/seatline/seatline/internal/manifest"
)

// GuestConfig is the ABI and the limits of a program that is no policy.
type GuestConfig struct {
	// Glue runs before a JavaScript program. It evaluates to a function, which gets each request as a value
	// and returns JSON text or undefined. A WASM program exports such a function itself, as "call".
	Glue string
	// File is what errors call a script that has no source map.
	File string
	// Seed is that of Math.random.
	Seed uint64

	LoadFuel                                  int64
	MemoryBytes, MaxLogLines, MaxLogLineBytes int
}

// Guest is a loaded program that answers JSON with JSON, in the same sandbox as a policy.
// It is used by one goroutine at a time.
type Guest struct {
	// host has what a guest shares with a policy: its limits, its log and its place in the lanes.
	host   *Instance
	callee callee
	file   string
}

// callee is the part of a Guest that differs between runtimes.
type callee interface {
	answer(request []byte, budget int64) (reply []byte, fuel int64, err error)
	close()
}

// LoadGuest starts a program. The caller bounds its size. The program's fault is an *Error, and any other error is ours.
func (e *Engine) LoadGuest(ctx context.Context, p Program, cfg GuestConfig) (*Guest, error) {
	g := &Guest{file: cfg.File, host: &Instance{
		engine: e, pass: pass{lanes: e.lanes}, logs: logs{maxLines: cfg.MaxLogLines},
		limits: &manifest.PolicyMode{MemoryBytes: cfg.MemoryBytes, MaxLogLineBytes: cfg.MaxLogLineBytes},
	}}
	var err error
	switch p.Runtime {
	case JS:
		g.callee, err = loadGlued(g.host, p, cfg)
	case WASM:
		g.callee, err = loadCalled(ctx, g.host, p, cfg)
	default:
		err = newError(RuntimeNotAllowed, `the runtime must be "js" or "wasm"`)
	}
	if failure, ok := errors.AsType[*Error](err); ok {
		failure.Logs = g.TakeLogs()
	}
	if err != nil {
		return nil, g.explain(err)
	}
	return g, nil
}

// Call hands the guest a request, which the host has built from guarded values, and returns its reply.
// That is "null" if it gave none, and has passed no schema. The caller owns it.
func (g *Guest) Call(request []byte, budget int64) (reply []byte, fuel int64, err error) {
	if reply, fuel, err = g.callee.answer(request, budget); err != nil {
		return nil, fuel, g.explain(err)
	}
	if len(reply) == 0 {
		reply = []byte("null")
	}
	return reply, fuel, nil
}

// explain takes the words for a policy out of a failure.
func (g *Guest) explain(err error) error {
	if failure, ok := errors.AsType[*Error](err); ok {
		failure.Message = strings.TrimSuffix(failure.Message, "; the policy's state is lost")
		if failure.File == ScriptName {
			failure.File = g.file
		}
	}
	return err
}

// TakeLogs returns the lines logged since the last take, by failed calls too.
func (g *Guest) TakeLogs() []string { return g.host.TakeLogs() }

// Close frees the guest's memory. It may be called more than once.
func (g *Guest) Close() { g.callee.close() }
