package web

import (
	"cmp"
	"log/slog"
	"net/http"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/seatline/seatline/internal/fault"
)

var statuses = map[fault.Code]int{
	fault.BadToken:        http.StatusUnauthorized,
	fault.Forbidden:       http.StatusForbidden,
	fault.OutOfScope:      http.StatusForbidden,
	fault.NotFound:        http.StatusNotFound,
	fault.Exists:          http.StatusConflict,
	fault.Conflict:        http.StatusConflict,
	fault.RateLimited:     http.StatusTooManyRequests,
	fault.QuotaExceeded:   http.StatusTooManyRequests,
	fault.Internal:        http.StatusInternalServerError,
	fault.Busy:            http.StatusServiceUnavailable,
	fault.GameUnreachable: http.StatusServiceUnavailable,
}

// Status is the HTTP status of an error.
func Status(err error) int { return cmp.Or(statuses[fault.From(err).Code], http.StatusBadRequest) }

// Sentence is what a player may read of an error.
func Sentence(err error) string {
	message := fault.From(err).Message
	first, size := utf8.DecodeRuneInString(message)
	return string(unicode.ToUpper(first)) + strings.TrimSuffix(message[size:], ".") + "."
}

// ErrorTitle heads the page that answers with an error's status.
func ErrorTitle(status int) string {
	switch {
	case status == http.StatusNotFound:
		return "That is not available"
	case status >= http.StatusInternalServerError:
		return "Something went wrong"
	}
	return "That did not work"
}

func (v *Visit) fail(err error) {
	page, level := Page{Title: ErrorTitle(Status(err)), Status: Status(err)}, slog.LevelDebug
	if page.Status >= http.StatusInternalServerError && v.Context().Err() == nil {
		level = slog.LevelError
	}
	// The query can hold a secret.
	v.pages.Log.Log(v.Context(), level, "a page failed", "path", v.R.URL.Path, "error", err)
	if v.Render(page, errorPage(v, page.Title, Sentence(err))) != nil {
		http.Error(v.W, Sentence(err), page.Status)
	}
}
