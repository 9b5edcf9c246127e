package wasmguest

import (
	"errors"
	"fmt"
)

// Code is the wire name of a way in which a guest can fail.
type Code string

// The closed set of codes.
const (
	BadModule         Code = "bad_module"
	ImportsNotAllowed Code = "imports_not_allowed"
	MissingExport     Code = "missing_export"
	MemoryLimit       Code = "memory_limit"
	Timeout           Code = "timeout"
	Threw             Code = "threw"
	BadOutput         Code = "bad_output"
)

// ErrClosed comes from using an Engine, a Module or an Instance that has been closed.
var ErrClosed = errors.New("the sandbox is closed")

// Error is a guest's failure. Its message may hold numbers that the guest chose, but none of its text.
type Error struct {
	Code    Code
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("%s: %s", e.Code, e.Message) }

func failf(code Code, format string, args ...any) *Error {
	return &Error{code, fmt.Sprintf(format, args...)}
}
