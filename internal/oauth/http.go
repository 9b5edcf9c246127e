package oauth

import (
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/ory/fosite"
)

const (
	maxBodyBytes = 16 << 10
	bodyTimeout  = 10 * time.Second
)

// handler leaves its error for the caller to write.
type handler func(http.ResponseWriter, *http.Request) error

// refusal is an error that the client sees. Its description never quotes input.
func refusal(status int, code, format string, args ...any) *fosite.RFC6749Error {
	return &fosite.RFC6749Error{CodeField: status, ErrorField: code, DescriptionField: fmt.Sprintf(format, args...)}
}

func invalid(code, format string, args ...any) *fosite.RFC6749Error {
	return refusal(http.StatusBadRequest, code, format, args...)
}

// endpoint serves programs. Any origin may call it, since it reads no cookie.
func (s *Server) endpoint(method string, limit rate, h handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		w.Header().Set("Access-Control-Expose-Headers", "Retry-After")
		var err error
		switch r.Method {
		case http.MethodOptions:
			w.Header().Set("Access-Control-Allow-Methods", method)
			w.Header().Set("Access-Control-Allow-Headers", "Authorization, *")
			w.Header().Set("Access-Control-Max-Age", "7200")
			w.WriteHeader(http.StatusNoContent)
		case method:
			err = s.serve(w, r, limit, h)
		default:
			w.Header().Set("Allow", method+", OPTIONS")
			err = refusal(http.StatusMethodNotAllowed, "invalid_request", "The method must be %s.", method)
		}
		if err != nil {
			e := s.public(r, err)
			writeJSON(w, e.CodeField, map[string]string{"error": e.ErrorField, "error_description": e.GetDescription()})
		}
	}
}

// page serves a player's browser.
func (s *Server) page(limit rate, h handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if err := s.serve(w, r, limit, h); err != nil {
			e := s.public(r, err)
			http.Error(w, fmt.Sprintf("This sign-in cannot go on.\n\n%s (%s)", e.GetDescription(), e.ErrorField), e.CodeField)
		}
	}
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request, limit rate, h handler) error {
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Pragma", "no-cache")
	if err := s.allow(r.Context(), w, limit, callerOf(r)); err != nil {
		return err
	}
	if r.Method == http.MethodPost {
		_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(bodyTimeout)) // not every writer has deadlines
	}
	r.Body = http.MaxBytesReader(w, r.Body, maxBodyBytes)
	return h(w, r)
}

// public returns what the client may know of an error, and logs one that is ours.
func (s *Server) public(r *http.Request, err error) *fosite.RFC6749Error {
	e, ok := errors.AsType[*fosite.RFC6749Error](err)
	if ok && e.CodeField < http.StatusInternalServerError {
		return e
	}
	if ok && e.Cause() != nil {
		err = e.Cause()
	}
	if r.Context().Err() == nil {
		s.cfg.Log.Error("an OAuth call failed", "path", r.URL.Path, "error", err)
	}
	return refusal(http.StatusServiceUnavailable, "temporarily_unavailable", "The service failed. Try again.")
}

func writeJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.MarshalWrite(w, body, json.Deterministic(true)) // fails only if the client has gone
}

// parseForm refuses a parameter that is given twice, which two readers could take differently.
func parseForm(r *http.Request) error {
	if r.ParseForm() != nil {
		return invalid("invalid_request", "The parameters must be URL-encoded, in at most %d bytes.", maxBodyBytes)
	}
	for _, values := range r.Form {
		if len(values) > 1 {
			return invalid("invalid_request", "No parameter may be given twice.")
		}
	}
	return nil
}
