package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/time/rate"
)

// What the service allows one credential, for tools and for the rest of the protocol apart.
const (
	callsPerSecond = 10
	callBurst      = 20
	callRefill     = callBurst / callsPerSecond * time.Second
)

const (
	hashKey     = "dev.playerthree/surfaceHash"
	callTimeout = time.Minute
	// retries sit out a limit that something else on the token has used up.
	retries = 50
)

type client struct {
	session           *mcp.ClientSession
	wire              wire
	toolPace, ownPace *rate.Limiter
}

func (a *audit) connect(ctx context.Context) error {
	pace := func() *rate.Limiter { return rate.NewLimiter(rate.Limit(a.Pace), callBurst/2) }
	c := &client{wire: wire{a, http.DefaultTransport.(*http.Transport).Clone()}, toolPace: pace(), ownPace: pace()}
	web := &http.Client{Transport: c.wire, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	err := a.exchange(ctx, "the handshake", func(ctx context.Context) (err error) {
		c.session, err = mcp.NewClient(&mcp.Implementation{Name: "seatline-audit", Version: "1"}, nil).
			Connect(ctx, &mcp.StreamableClientTransport{Endpoint: a.URL, HTTPClient: web, DisableStandaloneSSE: true}, nil)
		return err
	})
	if err != nil {
		c.wire.base.CloseIdleConnections()
		return err
	}
	a.client = c
	return nil
}

func (c *client) close() {
	_ = c.session.Close() // the server keeps no session
	c.wire.base.CloseIdleConnections()
}

// stop keeps the first reason that the server can no longer be asked, and returns it.
func (a *audit) stop(reason error) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.stopped = cmp.Or(a.stopped, reason)
	return a.stopped
}

// exchange runs one request of the MCP client. Its error is a *jsonrpc.Error if the server refused; any other stops the audit.
func (a *audit) exchange(ctx context.Context, name string, request func(context.Context) error) error {
	if err := a.stop(nil); err != nil {
		return err
	}
	x := &exchange{name: name}
	ctx, cancel := context.WithTimeout(context.WithValue(ctx, exchangeKey{}, x), callTimeout)
	defer cancel()
	err := request(ctx)
	if err == nil {
		return nil
	}
	if broke := x.broke.Load(); broke != nil && *broke != nil {
		return a.stop(*broke)
	}
	if refusal, ok := errors.AsType[*jsonrpc.Error](err); ok && x.broke.Load() != nil {
		return refusal
	}
	return a.stop(fmt.Errorf("%s: %w", name, err))
}

func refused(err error) bool {
	_, ok := err.(*jsonrpc.Error) //nolint:errorlint // exchange returns a refusal bare, and wraps what only looks like one
	return ok
}

// ask is a paced request that is not a tool's.
func ask[P, R any](ctx context.Context, a *audit, name string, method func(context.Context, P) (R, error), params P) (result R, err error) {
	for range retries {
		if err := a.ownPace.Wait(ctx); err != nil {
			return result, err
		}
		err = a.exchange(ctx, name, func(ctx context.Context) (err error) {
			result, err = method(ctx, params)
			return err
		})
		// The protocol has no code for a limit.
		if !refused(err) || !strings.Contains(err.Error(), "calls a second") {
			break
		}
		sleep(ctx, time.Second/callsPerSecond)
	}
	return result, err
}

func (a *audit) resource(ctx context.Context, uri string) (string, error) {
	read, err := ask(ctx, a, "resources/read", a.session.ReadResource, &mcp.ReadResourceParams{URI: uri})
	if err != nil {
		return "", err
	}
	if len(read.Contents) != 1 || read.Contents[0] == nil || len(read.Contents[0].Blob) > 0 {
		return "", errors.New("a resource is not one text")
	}
	return read.Contents[0].Text, nil
}
