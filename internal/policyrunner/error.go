package policyrunner

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"

	"github.com/seatline/seatline/internal/policyrunner/fuel"
	"github.com/seatline/seatline/internal/policyrunner/quickjs"
)

// Code is the wire name of a way in which a policy can fail.
type Code string

// The closed set of codes.
const (
	RuntimeNotAllowed Code = "runtime_not_allowed"
	TooLarge          Code = "too_large"
	Compile           Code = "compile"
	MissingExport     Code = "missing_export"
	BadModule         Code = "bad_module"
	ImportsNotAllowed Code = "imports_not_allowed"
	MemoryLimit       Code = "memory_limit"
	Timeout           Code = "timeout"
	Threw             Code = "threw"
	BadOutput         Code = "bad_output"
)

const maxMessageChars = 1000

// Error is a policy's failure. Message and Logs can hold the policy's own text, so they are for its author alone.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"message,omitempty"`
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitzero"`
	Column  int    `json:"column,omitzero"`
	// Logs is what the script logged before Load failed.
	Logs []string `json:"logs,omitempty"`
}

func (e *Error) Error() string {
	if e.Line > 0 {
		return fmt.Sprintf("%s: %s (%s:%d:%d)", e.Code, e.Message, e.File, e.Line, e.Column)
	}
	return fmt.Sprintf("%s: %s", e.Code, e.Message)
}

func newError(code Code, format string, args ...any) *Error {
	message := []rune(fmt.Sprintf(format, args...))
	return &Error{Code: code, Message: string(message[:min(len(message), maxMessageChars)])}
}

// ScriptName is the File of an error in an artifact's code.
const ScriptName = "policy.js"

var scriptPosition = regexp.MustCompile(regexp.QuoteMeta(ScriptName) + `:(\d{1,9}):(\d{1,9})`)

// at places the error at the innermost frame of a stack trace that is in a file of the policy's author.
func (e *Error) at(stack string, origins *Origins) *Error {
	for _, match := range scriptPosition.FindAllStringSubmatch(stack, -1) {
		line, _ := strconv.Atoi(match[1])
		column, _ := strconv.Atoi(match[2])
		if e.File, e.Line, e.Column = origins.Of(line, column); e.File != "" {
			break
		}
	}
	return e
}

func (in *Instance) stopped(cause error, budget int64) *Error {
	switch {
	case errors.Is(cause, fuel.ErrExhausted):
		return newError(Timeout, "ran past the budget of %d fuel and could not be interrupted; the policy's state is lost", budget)
	case errors.Is(cause, quickjs.ErrMemory):
		return newError(MemoryLimit, "needed more than %d bytes of memory; the policy's state is lost", in.limits.MemoryBytes)
	case errors.Is(cause, quickjs.ErrClosed):
		return newError(Threw, "%v", quickjs.ErrClosed)
	}
	return newError(Threw, "the engine stopped, most likely from nesting too deep; the policy's state is lost")
}
