// Package fault holds the closed set of errors that callers of the service can see.
//
// An Error's code and message are public; its cause is for our logs alone. Each edge maps
// codes to its transport once, and shows any other error as Internal.
package fault

import (
	"errors"
	"fmt"
	"strings"
)

// Code is the wire name of a kind of error.
type Code string

// The codes that agents and studios share.
const (
	BadMessage      Code = "bad_message"
	BadToken        Code = "bad_token"
	Forbidden       Code = "forbidden"
	ModeUnavailable Code = "mode_unavailable"
	OutOfScope      Code = "out_of_scope"
	RateLimited     Code = "rate_limited"
	Invalid         Code = "invalid"
	Busy            Code = "busy"
	Internal        Code = "internal"
	NotInMatch      Code = "not_in_match"
	Paused          Code = "paused"
	GameUnreachable Code = "game_unreachable"
	QuotaExceeded   Code = "quota_exceeded"

	ApprovalNotFound Code = "approval_not_found"
	ApprovalPending  Code = "approval_pending"
	ApprovalFailed   Code = "approval_failed"
)

// The codes that only studios see.
const (
	NotFound Code = "not_found"
	Exists   Code = "already_exists"
	Conflict Code = "conflict"
	BadFrame Code = "bad_frame"
	Replaced Code = "replaced"
)

// Error is a refusal whose message is safe to show to the caller.
type Error struct {
	Code    Code
	Message string
	cause   error
}

// New makes an Error. A message that can reach an agent must never quote input.
func New(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Because returns a copy of e with a private cause.
func (e *Error) Because(cause error) *Error {
	return &Error{Code: e.Code, Message: e.Message, cause: cause}
}

func (e *Error) Error() string {
	if e.cause != nil {
		return e.Message + ": " + e.cause.Error()
	}
	return e.Message
}

func (e *Error) Unwrap() error { return e.cause }

// From returns the public form of a non-nil error.
func From(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	return &Error{Code: Internal, Message: "the service failed; try again", cause: err}
}

// maxJoined keeps the answer to a request that is wrong throughout readable.
const maxJoined = 16

// Join makes one refusal of a request's problems, a line each, under the code of the first.
// It skips nils, and an error that is no refusal wins over the rest.
func Join(errs ...error) error {
	var first *Error
	var lines []string
	for _, err := range errs {
		if err == nil {
			continue
		}
		refusal := From(err)
		if refusal.Code == Internal {
			return err
		}
		if first == nil {
			first = refusal
		}
		lines = append(lines, refusal.Message)
	}
	if first == nil {
		return nil
	}
	if len(lines) > maxJoined {
		lines = append(lines[:maxJoined], fmt.Sprintf("and %d more", len(lines)-maxJoined))
	}
	return &Error{Code: first.Code, Message: strings.Join(lines, "\n"), cause: first.cause}
}

// Under puts a field's path before each line of a refusal, whose lines begin with names within that field.
func Under(path string, err error) error {
	if err == nil || Is(err, Internal) {
		return err
	}
	refusal := From(err)
	return &Error{Code: refusal.Code, Message: path + "." + strings.ReplaceAll(refusal.Message, "\n", "\n"+path+"."), cause: refusal.cause}
}

// Is reports whether err is a refusal with this code.
func Is(err error, code Code) bool { return err != nil && From(err).Code == code }
