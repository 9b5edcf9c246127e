package agentapi

import (
	"bytes"
	"context"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/go-json-experiment/json"
	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/seatline/seatline/internal/cluster"
	"github.com/seatline/seatline/internal/commanders"
	"github.com/seatline/seatline/internal/ephemeral"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/practice"
	"github.com/seatline/seatline/internal/surface"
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
}

// request is an authenticated HTTP request. It rides in the context, because on older revisions
// the SDK's own context does not end when the client hangs up.
type request struct {
	http    context.Context
	token   string
	agent   *commanders.Agent
	surface *surface.Surface
}

type requestKey struct{}

func requestOf(ctx context.Context) *request { return ctx.Value(requestKey{}).(*request) }

// Mount adds the MCP endpoint to r.
func Mount(r chi.Router, d Deps) {
	e := &edge{Deps: d}
	e.servers, _ = lru.New[string, *mcp.Server](keptServers) // fails only for a size below one
	e.plain, e.streaming = e.sdkHandler(true), e.sdkHandler(false)
	r.Handle("/g/{studio}/{game}/mcp", e)
}

func (e *edge) sdkHandler(plain bool) http.Handler {
	return mcp.NewStreamableHTTPHandler(
		func(r *http.Request) *mcp.Server { return e.server(requestOf(r.Context()).surface) },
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
	// The SDK refuses a body that is too long, or cut short.
	body, _ := io.ReadAll(io.LimitReader(r.Body, maxBodyBytes+1))
	r.Body = io.NopCloser(bytes.NewReader(body))
	sdk := e.plain
	if bytes.Contains(body, []byte(`"practice_run"`)) && bytes.Contains(body, []byte(`"progressToken"`)) {
		sdk = e.streaming
	}
	sdk.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), requestKey{}, req)))
}

func (e *edge) admit(r *http.Request) (*request, error) {
	if err := checkOrigin(e.PublicURL, r); err != nil {
		return nil, err
	}
	req := &request{http: r.Context(), token: bearer(r)}
	if req.token == "" {
		return nil, fault.New(fault.BadToken, "sign in with OAuth, or send a commander token or a seat token in the header Authorization: Bearer TOKEN")
	}
	var err error
	if req.agent, err = e.Commanders.Authenticate(r.Context(), req.token); err != nil {
		return nil, err
	}
	if tenants.Handle(req.agent.Slug, req.agent.Tenant.Env) != chi.URLParam(r, "studio") || req.agent.Game != chi.URLParam(r, "game") {
		return nil, commanders.ErrBadToken
	}
	req.surface, err = e.Tenants.Version(r.Context(), req.agent.Tenant, req.agent.Game, req.agent.Version())
	return req, err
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
