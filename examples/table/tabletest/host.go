package tabletest

import (
	"bufio"
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/examples/table"
	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/sdk/go/game"
)

// Hosted is a table on the real service, with its page on loopback.
type Hosted struct {
	*table.Host
	Studio *servicetest.Studio
	// URL is the page's, and ends in a slash.
	URL string
	// Stop ends the host, as the end of its process would.
	Stop func()

	t testing.TB
}

// Host runs a table on a client of its own until it is stopped or the test ends, and returns once the commander is seated.
func Host(t testing.TB, s *servicetest.Service, studio *servicetest.Studio, g table.Game) *Hosted {
	own := studio.Via(s.API, game.WebSocket)
	host, err := table.Open(t.Context(), own.Client, g, s.Log)
	require.NoError(t, err)
	server := httptest.NewServer(host.Handler())
	ctx, cancel := context.WithCancel(t.Context())
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		assert.NoError(t, host.Run(ctx))
	}()
	h := &Hosted{Host: host, Studio: studio, URL: server.URL + "/", t: t, Stop: sync.OnceFunc(func() {
		cancel()
		<-stopped
		own.Close()
		server.Close()
	})}
	t.Cleanup(h.Stop)
	select {
	case <-host.Ready():
	case <-stopped:
		t.FailNow()
	}
	return h
}

// Agent connects as the commander, with a new token.
func (h *Hosted) Agent() *servicetest.Agent {
	rotated, err := h.Studio.Commanders.RotateCommanderToken(h.t.Context(), &pb.RotateCommanderTokenRequest{Commander: h.Commander.GetId()})
	require.NoError(h.t, err)
	return servicetest.Connect(h.t, h.Commander.GetMcpUrl(), rotated.GetToken())
}

// MatchID is that of the match in which the commander sits.
func (h *Hosted) MatchID() string {
	found, err := h.Studio.Commanders.GetCommander(h.t.Context(), &pb.GetCommanderRequest{Commander: h.Commander.GetId()})
	require.NoError(h.t, err)
	return found.GetCommander().GetMatch()
}

// Shown is what the page's stream says now.
func (h *Hosted) Shown() (shown servicetest.Result) {
	req, err := http.NewRequestWithContext(h.t.Context(), http.MethodGet, h.URL+"events", nil)
	require.NoError(h.t, err)
	res, err := servicetest.HTTP.Do(req)
	require.NoError(h.t, err)
	defer res.Body.Close()
	for lines, found := bufio.NewScanner(res.Body), false; !found; {
		require.True(h.t, lines.Scan())
		shown.Text, found = strings.CutPrefix(lines.Text(), "data: ")
	}
	require.NoError(h.t, json.Unmarshal([]byte(shown.Text), &shown.Value))
	return shown
}

// Shows waits until the page's stream has a value at a path.
func (h *Hosted) Shows(path string, value any) {
	h.t.Helper()
	servicetest.Eventually(h.t, "the page has the right "+path, func() bool { return h.Shown().Get(path) == value })
}

// Turn waits for the agent's turn, or for the end of its match.
func Turn(t testing.TB, agent *servicetest.Agent) (wait servicetest.Result) {
	t.Helper()
	servicetest.Eventually(t, "the agent has its turn", func() bool {
		wait = agent.OK("game_wait", servicetest.Args{"seconds": 5})
		return wait.Get("wake") == "turn" || Over(wait)
	})
	return wait
}

// Over says whether a wait told of the end.
func Over(wait servicetest.Result) bool {
	return wait.Get("outcome") != nil && wait.Get("outcome") != "running"
}

// Answer is the arguments of the game_act that answers a turn.
func Answer(t testing.TB, turn servicetest.Result, intent any) servicetest.Args {
	return servicetest.Args{"decision": turn.Get("decision"), "intents": []any{Encode(t, intent)}}
}
