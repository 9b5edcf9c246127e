package agentapi_test

import (
	"context"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/service/servicetest"
)

func TestMain(m *testing.M) { servicetest.Main(m) }

type args = servicetest.Args

// rig is a service with one studio, one commander and its agent.
type rig struct {
	*servicetest.Service
	*servicetest.Agent
	t      *testing.T
	studio *servicetest.Studio
	ada    *servicetest.Commander
}

// inLobby also makes the test parallel.
func inLobby(t *testing.T, edits ...func(*pb.CreateCommanderRequest)) *rig {
	t.Parallel()
	return newRig(t, edits...)
}

func newRig(t *testing.T, edits ...func(*pb.CreateCommanderRequest)) *rig {
	r := &rig{t: t, Service: servicetest.Start(t)}
	r.studio = r.Studio("acme")
	r.ada = r.studio.Commander("ada", edits...)
	r.Agent = r.ada.Agent()
	return r
}

func inMatch(t *testing.T) (*rig, *servicetest.Game) {
	r := inLobby(t)
	match := r.seat()
	r.Begin()
	return r, match
}

func (r *rig) seat() *servicetest.Game { return r.studio.Play(r.ada.Seat("red", "lead")) }

func (r *rig) update(req *pb.UpdateCommanderRequest) {
	req.Commander = r.ada.GetId()
	_, err := r.studio.Commanders.UpdateCommander(r.t.Context(), req)
	require.NoError(r.t, err)
}

func bothRoles(req *pb.CreateCommanderRequest) { req.Roles = nil }

func scopes(granted ...string) *pb.Settings {
	return &pb.Settings{Scopes: &pb.Scopes{Granted: granted}}
}

func policy(code string) args { return args{"runtime": "js", "code": code} }

// openWaits returns once two long waits are open, which the refusal of a third proves. Next yields each as it
// returns, and fails well before a wait would have run out by itself.
func openWaits(t *testing.T, agent *servicetest.Agent, more args) (next func() servicetest.Result) {
	t.Helper()
	call := args{"seconds": 60}
	for name, value := range more {
		call[name] = value
	}
	// Shorter than the poll that covers for a lost wake-up.
	ctx, cancel := context.WithTimeout(t.Context(), servicetest.Patience*2/5)
	t.Cleanup(cancel)
	results := make(chan servicetest.Result, 3)
	for range 3 {
		go func() {
			result, err := agent.Try(ctx, "game_wait", call)
			if err != nil {
				result.Code = err.Error()
			}
			results <- result
		}()
	}
	require.Equal(t, "busy", (<-results).Code)
	return func() servicetest.Result { return <-results }
}

type reply struct {
	status int
	header http.Header
	body   string
}

const listTools = `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`

func toolCall(name, arguments string) string {
	return `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"` + name + `","arguments":` + arguments + `}}`
}

// send makes a request as a client of an older revision would. Headers come as names and values.
func send(ctx context.Context, url, token, body string, headers ...string) (reply, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, url, strings.NewReader(body))
	if err != nil {
		return reply{}, err
	}
	req.Header = http.Header{
		"Authorization": {"Bearer " + token}, "Content-Type": {"application/json"},
		"Accept": {"application/json, text/event-stream"}, "Mcp-Protocol-Version": {"2025-06-18"},
	}
	for i := 0; i < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	req.Host = req.Header.Get("Host")
	res, err := servicetest.HTTP.Do(req)
	if err != nil {
		return reply{}, err
	}
	defer res.Body.Close()
	text, err := io.ReadAll(res.Body)
	return reply{res.StatusCode, res.Header, string(text)}, err
}

func (r *rig) post(url, token, body string, headers ...string) reply {
	r.t.Helper()
	res, err := send(r.t.Context(), url, token, body, headers...)
	require.NoError(r.t, err)
	return res
}
