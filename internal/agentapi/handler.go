package agentapi

import (
	"bytes"
	"context"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/go-json-experiment/json"
	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/seatline/seatline/internal/cluster"
	"github.com/seatline/seatline/internal/commanders"
	"github.com/seatline/seatline/internal/ephemeral"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/lobby"
	"github.com/seatline/seatline/internal/practice"
	"github.com/seatline/seatline/internal/tenants"
)

const (
	maxBodyBytes = 1 << 20
	keptServers  = 256
)

// Deps is what the edge is built on.
type Deps struct {
	Tenants    *tenants.Service
	Commanders *commanders.Service
	Lobby      *lobby.Service
	Practice   *practice.Service
	// PracticeWait is how long practice_run waits before it returns a handle. Zero is as long as clients allow.
	PracticeWait time.Duration
	Router       *cluster.Router
	Ephemeral    *ephemeral.Backend
	PublicURL    *url.URL
	// Stopping ends when the replica is about to stop, and open waits should move to another.
	Stopping context.Context
	Log      *slog.Logger
}

type edge struct {
	Deps
	// plain answers with JSON. streaming answers with events, so that progress can come first.
	plain, streaming http.Handler
	servers          *lru.Cache[string, *mcp.Server]
	inFlight         inFlight
	subscriptions    atomic.Int64
}

// Mount adds the MCP endpoint to r.
func Mount(r chi.Router, d Deps) {
	e := &edge{Deps: d}
	e.servers, _ = lru.New[string, *mcp.Server](keptServers) // fails only for a size below one
	e.plain, e.streaming = e.sdkHandler(true), e.sdkHandler(false)
	r.Handle("/g/{studio}/{game}/mcp", e)
	r.Method(http.MethodGet, "/g/{studio}/{game}/stream", &streams{edge: e})
}

func (e *edge) sdkHandler(plain bool) http.Handler {
	return mcp.NewStreamableHTTPHandler(
		func(r *http.Request) *mcp.Server {
			req := requestOf(r.Context())
			if req.preview.Method == methodListen {
				return e.subscriptionServer(req.surface)
			}
			return e.server(req.surface)
		},
		&mcp.StreamableHTTPOptions{
			Stateless: true, JSONResponse: plain, MaxRequestBodyBytes: maxBodyBytes,
			// Its guard would refuse our public name behind a local proxy. checkOrigin stands in for it.
			DisableLocalhostProtection: true,
		})
}

func (e *edge) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	req, err := e.admit(r)
	if err != nil {
		e.refuse(w, r, err)
		return
	}
	e.serve(w, r, req)
	if agent := req.again.Load(); agent != nil {
		e.serve(w, r, &request{http: req.http, token: req.token, agent: agent, body: req.body, counted: true})
	}
}

func (e *edge) serve(w http.ResponseWriter, r *http.Request, req *request) {
	var err error
	if req.surface, err = e.Tenants.Version(req.http, req.agent.Tenant, req.agent.Game, req.agent.Version()); err != nil {
		e.refuse(w, r, err)
		return
	}
	sdk := e.plain
	switch {
	case req.recalled:
		w = provisional{w, req}
	case req.preview.Method == methodListen:
		var stop func()
		w, stop = keepAlive(w)
		defer stop()
	case bytes.Contains(req.body, []byte(`"practice_run"`)) && bytes.Contains(req.body, []byte(`"progressToken"`)):
		sdk = e.streaming
	}
	r = r.WithContext(context.WithValue(req.http, requestKey{}, req))
	r.Body = io.NopCloser(bytes.NewReader(req.body))
	sdk.ServeHTTP(w, r)
}

// refuse answers a request that never reaches the SDK.
func (e *edge) refuse(w http.ResponseWriter, r *http.Request, err error) {
	body := e.publicError(r.Context(), err)
	status := http.StatusServiceUnavailable
	switch body.Error {
	case fault.BadToken:
		status = http.StatusUnauthorized
		w.Header().Set("WWW-Authenticate", e.challenge(r))
	case fault.Forbidden:
		status = http.StatusForbidden
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.MarshalWrite(w, body)
}
