package agentapi

import (
	"net/http"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/seatline/seatline/internal/commanders"
)

// preview is what the edge reads of a request before the SDK does. A batch, or a body of another shape, has none.
type preview struct {
	Method string `json:"method"`
	Params struct {
		Name      string `json:"name"`
		Arguments struct {
			Role string `json:"role"`
		} `json:"arguments"`
	} `json:"params"`
}

func previewOf(body []byte) (p preview) {
	if json.Unmarshal(body, &p) != nil {
		return preview{}
	}
	return p
}

// goesToMatch reports whether a request can succeed only by asking the agent's match, which would say if it had
// ended. Nothing else is served to a recalled agent.
func (p preview) goesToMatch(agent *commanders.Agent) bool {
	if p.Method != "tools/call" || p.Params.Name != "game_observe" && p.Params.Name != "game_act" {
		return false
	}
	role, err := agent.Role(p.Params.Arguments.Role)
	return err == nil && agent.Open(role) != nil
}

// reconsider looks at a recalled agent's answer that did not come from its match. If that has ended,
// the answer may rest on its seat or its manifest, and the request is marked to be served again.
func (e *edge) reconsider(r *request, result mcp.Result, err error) {
	if err == nil && !isLobbyState(result) {
		return
	}
	fresh, freshErr := e.Commanders.Authenticate(r.http, r.token)
	if freshErr != nil || fresh.StillIn(r.agent) {
		return
	}
	// An act must not follow its agent to a seat that was given during the call.
	if slices.ContainsFunc(fresh.Seats, func(seat commanders.Seat) bool { return !seat.Ended }) && !e.Commanders.Unchanged(r.agent) {
		return
	}
	r.again.Store(fresh)
}

func isLobbyState(result mcp.Result) bool {
	called, ok := result.(*mcp.CallToolResult)
	return ok && strings.HasPrefix(called.Content[0].(*mcp.TextContent).Text, `{"phase":"`+phaseLobby)
}

// provisional drops the answer to a request that is to be served again. The SDK writes a plain answer
// only after the tool has returned.
type provisional struct {
	http.ResponseWriter
	request *request
}

func (p provisional) WriteHeader(status int) {
	if p.request.again.Load() == nil {
		p.ResponseWriter.WriteHeader(status)
	}
}

func (p provisional) Write(data []byte) (int, error) {
	if p.request.again.Load() != nil {
		return len(data), nil
	}
	return p.ResponseWriter.Write(data)
}
