package servicetest

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/require"
)

// Args are a tool's arguments.
type Args = map[string]any

// Agent is the official MCP client with a token.
type Agent struct {
	Session *mcp.ClientSession

	t testing.TB
}

// Connect opens a session on the newest revision of the protocol, until the test ends.
func Connect(t testing.TB, url, token string) *Agent {
	t.Helper()
	return ConnectAs(t, url, token, "")
}

// ConnectAs is Connect on a given revision.
func ConnectAs(t testing.TB, url, token, revision string) *Agent {
	t.Helper()
	return connect(t, url, token, revision, nil)
}

// ConnectWith is Connect with a client's handlers.
func ConnectWith(t testing.TB, url, token string, options *mcp.ClientOptions) *Agent {
	t.Helper()
	return connect(t, url, token, "", options)
}

func connect(t testing.TB, url, token, revision string, options *mcp.ClientOptions) *Agent {
	t.Helper()
	transport := &mcp.StreamableClientTransport{Endpoint: url, HTTPClient: &http.Client{Transport: bearer(token)}}
	client := mcp.NewClient(&mcp.Implementation{Name: "servicetest", Version: "1"}, options)
	session, err := client.Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: revision})
	require.NoError(t, err)
	t.Cleanup(func() { _ = session.Close() })
	return &Agent{Session: session, t: t}
}

type bearer string

func (b bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(b))
	return HTTP.Transport.RoundTrip(r)
}

// Result is a tool's answer.
type Result struct {
	// Code is the tool error's code, or empty.
	Code string
	// Text is the answer's JSON, and Value the same decoded.
	Text  string
	Value map[string]any
}

// Get follows a path such as "acks.0.code", and returns nil where it leads nowhere. Numbers are float64.
func (r Result) Get(path string) any {
	var value any = r.Value
	for step := range strings.SplitSeq(path, ".") {
		object, _ := value.(map[string]any)
		list, _ := value.([]any)
		if i, err := strconv.Atoi(step); err == nil && i < len(list) {
			value = list[i]
		} else {
			value = object[step]
		}
	}
	return value
}

// Try calls a tool from any goroutine. Its error is one of the protocol or of HTTP, never a tool's.
func (a *Agent) Try(ctx context.Context, name string, args any) (result Result, err error) {
	raw, err := a.Session.CallTool(ctx, &mcp.CallToolParams{Name: name, Arguments: args})
	if err != nil {
		return result, err
	}
	if len(raw.Content) != 1 {
		return result, errors.New("a result must have one text")
	}
	result.Text = raw.Content[0].(*mcp.TextContent).Text
	err = json.Unmarshal([]byte(result.Text), &result.Value)
	if raw.IsError {
		result.Code, _ = result.Value["error"].(string)
	}
	return result, err
}

// Call calls a tool, and sits out the rate limit as a polite agent would.
func (a *Agent) Call(name string, args any) (result Result) {
	a.t.Helper()
	Eventually(a.t, "the rate limit lets "+name+" through", func() bool {
		var err error
		result, err = a.Try(a.t.Context(), name, args)
		require.NoError(a.t, err)
		return result.Code != "rate_limited"
	})
	return result
}

// OK is Call for a call that must succeed.
func (a *Agent) OK(name string, args any) Result {
	a.t.Helper()
	result := a.Call(name, args)
	require.Empty(a.t, result.Code, "%s: %s", name, result.Text)
	return result
}

// Go starts a call, and returns a function that waits for its result.
func (a *Agent) Go(name string, args any) func() Result {
	var result Result
	failed := make(chan error, 1)
	go func() {
		var err error
		result, err = a.Try(a.t.Context(), name, args)
		failed <- err
	}()
	return func() Result {
		a.t.Helper()
		require.NoError(a.t, <-failed)
		return result
	}
}

// WaitFor loops on game_wait until the result has a value at a path, and returns that result.
func (a *Agent) WaitFor(path string, value any) (result Result) {
	a.t.Helper()
	Eventually(a.t, "game_wait has the right "+path, func() bool {
		result = a.OK("game_wait", Args{"seconds": 1})
		return result.Get(path) == value
	})
	return result
}

// Begin says that the agent is ready, and returns the wait that sees the match start.
func (a *Agent) Begin() Result {
	a.t.Helper()
	a.OK("game_ready", nil)
	return a.WaitFor("phase", "match")
}
