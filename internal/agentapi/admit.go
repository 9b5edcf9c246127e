package agentapi

import (
	"context"
	"io"
	"net/http"
	"sync/atomic"

	"github.com/go-chi/chi/v5"

	"github.com/seatline/seatline/internal/commanders"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/surface"
	"github.com/seatline/seatline/internal/tenants"
)

// request is an authenticated HTTP request. It rides in the context, because on older revisions
// the SDK's own context does not end when the client hangs up.
type request struct {
	http    context.Context
	token   string
	agent   *commanders.Agent
	surface *surface.Surface
	body    []byte
	preview preview
	// recalled is set if the agent came from this replica's memory.
	recalled bool
	// again is the agent as it really is, if the request must be served again. counted is set the second time.
	again   atomic.Pointer[commanders.Agent]
	counted bool
}

type requestKey struct{}

func requestOf(ctx context.Context) *request { return ctx.Value(requestKey{}).(*request) }

// admit reads no body until it knows the token.
func (e *edge) admit(r *http.Request) (req *request, err error) {
	if err := checkOrigin(e.PublicURL, r); err != nil {
		return nil, err
	}
	req = &request{http: r.Context(), token: bearer(r)}
	if req.token == "" {
		return nil, fault.New(fault.BadToken, "sign in with OAuth, or send a commander token or a seat token in the header Authorization: Bearer TOKEN")
	}
	req.agent = e.Commanders.Recall(req.token)
	if req.recalled = req.agent != nil; !req.recalled {
		if err := e.authenticate(req); err != nil {
			return nil, err
		}
	}
	if !belongs(req.agent, r) {
		return nil, commanders.ErrBadToken
	}

	req.body, _ = io.ReadAll(io.LimitReader(r.Body, maxBodyBytes+1)) // the SDK refuses one that is too long, or cut short
	req.preview = previewOf(req.body)
	hot := req.preview.goesToMatch(req.agent)
	// A slow body must not carry a request past a revocation.
	if req.recalled && !hot || !e.Commanders.Unchanged(req.agent) {
		if err := e.authenticate(req); err != nil {
			return nil, err
		}
	}
	if hot && !req.recalled {
		e.Commanders.Remember(req.http, req.token, req.agent)
	}
	return req, nil
}

func (e *edge) authenticate(req *request) (err error) {
	req.recalled = false
	req.agent, err = e.Commanders.Authenticate(req.http, req.token)
	return err
}

// belongs reports whether an agent is of the game in a request's URL.
func belongs(agent *commanders.Agent, r *http.Request) bool {
	return tenants.Handle(agent.Slug, agent.Tenant.Env) == chi.URLParam(r, "studio") && agent.Game == chi.URLParam(r, "game")
}
