package audit

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
)

// maxAnswerBytes has room for the largest manifest, with every character escaped.
const maxAnswerBytes = 16 << 20

var errTokenEnded = errors.New("the server does not take the token: it is wrong or revoked, or its seat has ended")

// exchange rides in a request's context. It keeps what the MCP client would fold into one kind of error.
type exchange struct {
	name string
	// broke is set if the request got no answer that MCP could read.
	broke atomic.Pointer[error]
}

type exchangeKey struct{}

// wire is under every request, so that no answer can escape the search for the mark.
type wire struct {
	*audit
	base *http.Transport
}

func (w wire) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+w.Token)
	x, _ := r.Context().Value(exchangeKey{}).(*exchange)
	x = cmp.Or(x, &exchange{name: "the connection"})
	answer, err := w.send(r, x.name)
	broke := err
	switch {
	case err != nil:
	case answer.StatusCode == http.StatusUnauthorized:
		broke = errTokenEnded
	case answer.StatusCode >= 300 && !strings.HasPrefix(answer.Header.Get("Content-Type"), "application/json"), answer.StatusCode >= 500:
		broke = fmt.Errorf("the server answered %s with HTTP %d", x.name, answer.StatusCode)
	}
	x.broke.Store(&broke)
	return answer, err
}

// send makes one request, which follows no redirect, and reads all of the answer.
func (w wire) send(r *http.Request, name string) (*http.Response, error) {
	answer, err := w.base.RoundTrip(r)
	if err != nil {
		return nil, err
	}
	defer answer.Body.Close()
	body, err := io.ReadAll(io.LimitReader(answer.Body, maxAnswerBytes+1))
	if err != nil {
		return nil, err
	} else if len(body) > maxAnswerBytes {
		return nil, fmt.Errorf("the answer to %s is over %d MiB", name, maxAnswerBytes>>20)
	}
	seen := strings.ToLower(fmt.Sprint(answer.Header) + string(body))
	c := w.check(markedText)
	c.expect(!strings.Contains(seen, w.mark) && !strings.Contains(seen, strings.ToLower(w.Token)), "the answer to %s holds the mark or the token", name)
	answer.Body = io.NopCloser(bytes.NewReader(body))
	return answer, nil
}

// post sends what no MCP client would, and returns the status.
func (a *audit) post(ctx context.Context, name, body string, header http.Header) (int, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	r, err := http.NewRequestWithContext(ctx, http.MethodPost, a.URL, strings.NewReader(body))
	if err != nil {
		return 0, err
	}
	r.Header = header
	r.Header.Set("Content-Type", "application/json")
	r.Header.Set("Accept", "application/json, text/event-stream")
	answer, err := a.wire.send(r, name)
	if err != nil {
		return 0, err
	}
	return answer.StatusCode, answer.Body.Close()
}
