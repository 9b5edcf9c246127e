package agentapi_test

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/service/servicetest"
)

// program is a client of the stream. It reads only when asked to.
type program struct {
	*websocket.Conn
	t   testing.TB
	ctx context.Context
}

func streamURL(c *servicetest.Commander) string {
	return strings.TrimSuffix(c.GetMcpUrl(), "mcp") + "stream"
}

// dial returns the status of a refusal, or else the program. Headers come as names and values.
func dial(t testing.TB, url string, headers ...string) (*program, int) {
	ctx, cancel := context.WithTimeout(t.Context(), servicetest.Patience)
	t.Cleanup(cancel)
	options := &websocket.DialOptions{HTTPClient: &http.Client{Transport: servicetest.HTTP.Transport}, HTTPHeader: http.Header{}}
	for i := 0; i < len(headers); i += 2 {
		options.HTTPHeader.Set(headers[i], headers[i+1])
	}
	options.Host = options.HTTPHeader.Get("Host")
	conn, res, err := websocket.Dial(ctx, url, options) //nolint:bodyclose // Dial closes it
	if err != nil {
		require.NotNil(t, res, err)
		return nil, res.StatusCode
	}
	conn.SetReadLimit(-1)
	t.Cleanup(func() { _ = conn.CloseNow() })
	return &program{conn, t, ctx}, res.StatusCode
}

func (r *rig) program() *program {
	p, status := dial(r.t, streamURL(r.ada), "Authorization", "Bearer "+r.ada.Token)
	require.Equal(r.t, http.StatusSwitchingProtocols, status)
	return p
}

func (p *program) send(message any) { require.NoError(p.t, wsjson.Write(p.ctx, p.Conn, message)) }

func (p *program) act(id int, adds ...int) {
	p.send(args{"type": "act", "id": id, "intents": servicetest.Add(adds...)["intents"]})
}

func (p *program) read() servicetest.Result {
	p.t.Helper()
	_, data, err := p.Read(p.ctx)
	require.NoError(p.t, err)
	message := servicetest.Result{Text: string(data)}
	require.NoError(p.t, json.Unmarshal(data, &message.Value))
	return message
}

// next skips to the next message of a type. An error is never skipped.
func (p *program) next(kind string) servicetest.Result {
	p.t.Helper()
	for {
		message := p.read()
		if message.Get("type") == kind {
			return message
		}
		require.NotEqual(p.t, "error", message.Get("type"), message.Text)
	}
}

// endsWith reads to the end of the stream.
func (p *program) endsWith(code string) {
	p.t.Helper()
	require.Subset(p.t, p.next("error").Value, args{"error": code, "fatal": true})
	_, _, err := p.Read(p.ctx)
	require.NotEqual(p.t, websocket.StatusCode(-1), websocket.CloseStatus(err), err)
}
