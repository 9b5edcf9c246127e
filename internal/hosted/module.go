package hosted

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"strings"

	"github.com/seatline/seatline/internal/policyrunner"
)

// Exports names the functions that a JavaScript module's entry exports, for Engine.Bundle.
var Exports = []string{"createGame", "createBot"}

//go:embed glue.js
var glue string

// module is one instance of a studio's program.
type module struct {
	guest   *policyrunner.Guest
	request []byte
	used    int64 // the fuel of the last call
}

func load(ctx context.Context, engine *policyrunner.Engine, p policyrunner.Program, seed uint64) (*module, error) {
	if len(p.Code) > MaxModuleBytes {
		return nil, &policyrunner.Error{
			Code: policyrunner.TooLarge, Message: fmt.Sprintf("the module has %d bytes, and the limit is %d", len(p.Code), MaxModuleBytes),
		}
	}
	guest, err := engine.LoadGuest(ctx, p, policyrunner.GuestConfig{
		Glue: glue, File: "module.js", Seed: seed,
		LoadFuel: loadFuel, MemoryBytes: memoryBytes, MaxLogLines: logLinesPerCall, MaxLogLineBytes: logLineBytes,
	})
	if err != nil {
		return nil, blame("loading", err)
	}
	return &module{guest: guest}, nil
}

// call takes arguments as JSON texts that the host made or has guarded. A method that returns nothing gives null.
func (m *module) call(fuel int64, method string, args ...string) (reply []byte, err error) {
	m.request = append(append(append(m.request[:0], `["`...), method...), '"')
	for _, arg := range args {
		m.request = append(append(m.request, ','), arg...)
	}
	m.request = append(m.request, ']')
	if reply, m.used, err = m.guest.Call(m.request, fuel); err != nil {
		return nil, blame(method, err)
	}
	return reply, nil
}

func (m *module) close() {
	if m != nil {
		m.guest.Close()
	}
}

// blame puts the method's name before a module's failure, and gives the glue's own errors their codes.
func blame(method string, err error) error {
	failure, ok := errors.AsType[*policyrunner.Error](err)
	if !ok {
		return fmt.Errorf("%s: %w", method, err)
	}
	for _, code := range []policyrunner.Code{policyrunner.BadOutput, policyrunner.MissingExport} {
		if message, ok := strings.CutPrefix(failure.Message, string(code)+": "); ok {
			failure.Code, failure.Message = code, message
		}
	}
	failure.Message = method + ": " + failure.Message
	return failure
}

func missing(message string) error {
	return &policyrunner.Error{Code: policyrunner.MissingExport, Message: "createGame: " + message}
}

func badOutput(method, format string, args ...any) error {
	return &policyrunner.Error{Code: policyrunner.BadOutput, Message: method + ": " + fmt.Sprintf(format, args...)}
}
