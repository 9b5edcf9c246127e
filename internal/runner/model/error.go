package model

import (
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Kind says what to do about a failure.
type Kind int

// The kinds.
const (
	// Passing may be gone on a retry: an overload, a rate limit, a lost connection or a cut stream.
	Passing Kind = iota
	// Setup is the operator's to mend: the key, the account, the model's name or the address.
	Setup
	// TooLong asks for a shorter conversation.
	TooLong
	// Rejected is any other refusal of the request.
	Rejected
)

// Error is a provider's failure. Its message has no key and no control character.
type Error struct {
	Kind       Kind
	Message    string
	RetryAfter time.Duration
}

func (e *Error) Error() string { return e.Message }

// ErrCut is a stream that ended before the reply did, which neither SDK takes for an error.
var ErrCut = errors.New("the stream ended before the reply did")

// Servers agree on little but words. A spent account can be a 400 or a 429, and no wait mends it.
var (
	spent   = regexp.MustCompile(`(?i)insufficient_quota|spend_limit_reached|billing_|credit balance|API usage limits`)
	tooLong = regexp.MustCompile(`(?i)prompt is too long|context[ _](length|size|window|limit)|array_above_max_length`)
	badKey  = regexp.MustCompile(`(?i)authentication_error|permission_error|invalid_api_key|API[ _]key (not |in)valid`)
)

// failure reads an error's body. The status is 0 for one that came in the middle of a stream.
func (e Endpoint) failure(status int, header http.Header, body string) *Error {
	f := &Error{Kind: Rejected, Message: fmt.Sprintf("the provider answered %d: %s", status, e.quote(body)), RetryAfter: retryAfter(header)}
	if status == 0 {
		f.Message = "the provider failed in mid-stream: " + e.quote(body)
	}
	switch {
	case status == http.StatusUnauthorized, status == http.StatusForbidden, badKey.MatchString(body):
		// The body is left out, since providers quote parts of the key.
		f.Kind, f.Message = Setup, fmt.Sprintf("the provider refused %s: it is wrong, missing, or may not use this model", e.KeyName)
	case status == http.StatusPaymentRequired, spent.MatchString(body):
		f.Kind, f.Message = Setup, "the account has no credit left, or has reached its spending limit; "+f.Message
	case status == http.StatusNotFound, status == http.StatusMethodNotAllowed, status/100 == 3:
		f.Kind, f.Message = Setup, "check --model and --base-url; "+f.Message
	case status == http.StatusRequestTimeout, status == http.StatusConflict, status == http.StatusTooManyRequests:
		f.Kind = Passing
	case status == http.StatusRequestEntityTooLarge, tooLong.MatchString(body):
		f.Kind = TooLong
	case status >= http.StatusInternalServerError, status == 0 && !strings.Contains(body, "invalid_request_error"):
		f.Kind = Passing
	}
	return f
}

// Failed makes an [*Error] of what an SDK returned. Event is the body of an error in mid-stream, if it was one.
func (e Endpoint) Failed(err error, event string) error {
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	if event != "" {
		return e.failure(0, nil, event)
	}
	return &Error{Kind: Passing, Message: "the call to the provider failed: " + e.quote(err.Error())}
}

func (e Endpoint) quote(text string) string {
	if e.Key != "" {
		text = strings.ReplaceAll(text, e.Key, "[key]")
	}
	return Line(text, 400)
}

// Line makes another's text safe for a terminal, on one line of a bounded length.
func Line(text string, length int) string {
	return fmt.Sprintf("%.*s", length, strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !strconv.IsPrint(r) }), " "))
}

func retryAfter(header http.Header) time.Duration {
	if wait, err := time.ParseDuration(header.Get("Retry-After-Ms") + "ms"); err == nil {
		return wait
	}
	if wait, err := time.ParseDuration(header.Get("Retry-After") + "s"); err == nil {
		return wait
	}
	if at, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return time.Until(at)
	}
	return 0
}
