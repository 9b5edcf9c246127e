//go:build full && unix

package e2e

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"github.com/stretchr/testify/require"
	"golang.org/x/oauth2"

	"github.com/seatline/seatline/internal/service/servicetest"
)

// harness is an official MCP client with its own OAuth support, which has been given only the MCP URL.
type harness interface {
	client
	// skipAnHour moves the clock by which the client judges its access token, if it has one.
	skipAnHour()
	// requests has a line for each one to the authorization server, such as "POST /token refresh_token 400 invalid_grant".
	requests() []string
}

// browse is the player, who is handed the URL that a harness would open. It runs on the test's goroutine.
type browse func(authorizeURL string)

type goHarness struct {
	servicetest.Agent
	t       *testing.T
	handler *auth.AuthorizationCodeHandler
	log     output
}

// connectGo returns a connected client. Its player consents once, and never again.
func connectGo(t *testing.T, mcpURL string, player browse) *goHarness {
	t.Helper()
	h := &goHarness{t: t}
	asks, answers, connected := make(chan string, 1), make(chan url.Values, 1), make(chan error, 1)
	routes := http.NewServeMux()
	routes.HandleFunc("GET /callback", func(w http.ResponseWriter, r *http.Request) {
		answers <- r.URL.Query()
		_, _ = io.WriteString(w, "Signed in.")
	})
	callback := httptest.NewServer(routes)
	t.Cleanup(callback.Close)

	var asked atomic.Bool
	var err error
	h.handler, err = auth.NewAuthorizationCodeHandler(&auth.AuthorizationCodeHandlerConfig{
		Client: &http.Client{Transport: h},
		DynamicClientRegistrationConfig: &auth.DynamicClientRegistrationConfig{
			Metadata: &oauthex.ClientRegistrationMetadata{ClientName: "Go harness", RedirectURIs: []string{callback.URL + "/callback"}},
		},
		AuthorizationCodeFetcher: func(ctx context.Context, request *auth.AuthorizationArgs) (*auth.AuthorizationResult, error) {
			if asked.Swap(true) {
				return nil, errors.New("the player must sign in again")
			}
			asks <- request.URL
			select {
			case answer := <-answers:
				return &auth.AuthorizationResult{Code: answer.Get("code"), State: answer.Get("state"), Iss: answer.Get("iss")}, nil
			case <-ctx.Done():
				return nil, ctx.Err()
			}
		},
	})
	require.NoError(t, err)
	go func() {
		var err error
		h.Session, err = mcp.NewClient(&mcp.Implementation{Name: "harness", Version: "1"}, nil).
			Connect(t.Context(), &mcp.StreamableClientTransport{Endpoint: mcpURL, OAuthHandler: h.handler}, nil)
		connected <- err
	}()
	select {
	case authorizeURL := <-asks:
		player(authorizeURL)
	case err := <-connected:
		require.FailNow(t, "the client never asked the player", "%v", err)
	}
	require.NoError(t, <-connected)
	t.Cleanup(func() { _ = h.Session.Close() })
	return h
}

// token is the very one that the client holds.
func (h *goHarness) token() *oauth2.Token {
	h.t.Helper()
	source, err := h.handler.TokenSource(h.t.Context())
	require.NoError(h.t, err)
	token, err := source.Token()
	require.NoError(h.t, err)
	return token
}

// The Go client refreshes by its clock alone: after a 401 it asks the player again.
func (h *goHarness) skipAnHour() {
	token := h.token()
	token.Expiry = token.Expiry.Add(-time.Hour)
}

func (h *goHarness) requests() []string {
	return strings.Split(strings.TrimSpace(h.log.String()), "\n")
}

func (h *goHarness) RoundTrip(req *http.Request) (*http.Response, error) {
	res, err := http.DefaultTransport.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	defer res.Body.Close()
	answer, err := io.ReadAll(res.Body)
	res.Body = io.NopCloser(bytes.NewReader(answer))
	words := []any{req.Method, req.URL.Path}
	if req.URL.Path == "/token" {
		body, _ := req.GetBody()
		sent, _ := io.ReadAll(body)
		form, _ := url.ParseQuery(string(sent))
		words = append(words, form.Get("grant_type"))
	}
	if words = append(words, res.StatusCode); bytes.Contains(answer, []byte(`"invalid_grant"`)) {
		words = append(words, "invalid_grant")
	}
	_, _ = fmt.Fprintln(&h.log, words...)
	return res, err
}
