package agentapi

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/seatline/seatline/internal/commanders"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/surface"
)

const (
	methodListen = "subscriptions/listen"
	// A match's start and end wake nobody, so a subscription also looks this often.
	statusEvery = 2 * time.Second
	// maxSubscriptions is for a whole replica, and bounds what that polling costs.
	maxSubscriptions = 1000
)

// subscription is one subscriptions/listen request. It has a server of its own, because the SDK sends
// an update to everyone on a server who subscribes to that URI.
type subscription struct {
	*edge
	server *mcp.Server
	// last is each role's status, without its tick, as the client may know it.
	last map[string]status
	// acknowledged is closed once the client has been told that it is subscribed.
	acknowledged chan struct{}
}

func (e *edge) subscriptionServer(of *surface.Surface) *mcp.Server {
	options := serverOptions(of)
	options.SubscribeHandler = func(context.Context, *mcp.SubscribeRequest) error { return nil }
	options.UnsubscribeHandler = func(context.Context, *mcp.UnsubscribeRequest) error { return nil }
	s := &subscription{edge: e, server: mcp.NewServer(implementation(of), options), last: map[string]status{}, acknowledged: make(chan struct{})}
	s.server.AddReceivingMiddleware(e.guard, s.listen)
	acknowledge := sync.OnceFunc(func() { close(s.acknowledged) })
	s.server.AddSendingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
			defer acknowledge() // that is the first thing sent
			return next(ctx, method, req)
		}
	})
	return s.server
}

func (s *subscription) listen(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		params, _ := req.GetParams().(*mcp.SubscriptionsListenParams)
		if params == nil || params.Notifications == nil || len(params.Notifications.ResourceSubscriptions) == 0 {
			return next(ctx, method, req)
		}
		if s.subscriptions.Add(1) > maxSubscriptions {
			s.subscriptions.Add(-1)
			return nil, fault.New(fault.Busy, "this replica has its limit of %d subscriptions; use game_wait", maxSubscriptions)
		}
		defer s.subscriptions.Add(-1)
		r := requestOf(ctx)
		woken, stop := s.Ephemeral.Watch(commanders.Topic(r.agent.Tenant, r.agent.Commander))
		defer stop()
		params.Notifications.ResourceSubscriptions = slices.Compact(slices.Sorted(slices.Values(params.Notifications.ResourceSubscriptions)))
		for _, uri := range params.Notifications.ResourceSubscriptions {
			role, err := statusRole(r.agent, uri)
			if err != nil {
				return nil, err
			}
			leave, err := s.inFlight.enter(ctx, subscriptions, r.agent, role)
			if err != nil {
				return nil, err
			}
			defer leave()
			if _, err := s.changed(r.http, r.agent, role); err != nil {
				return nil, fault.From(err)
			}
		}

		// The SDK holds the stream open until ctx ends.
		ctx, end := context.WithCancel(ctx)
		defer context.AfterFunc(r.http, end)()
		defer context.AfterFunc(s.Stopping, end)()
		var following sync.WaitGroup
		defer following.Wait()
		defer end()
		following.Go(func() {
			defer end()
			defer matches.Contain(s.Log, end)
			s.follow(ctx, r.token, woken)
		})
		return next(ctx, method, req)
	}
}

// follow announces changes until the credential, or one of the roles, is gone.
func (s *subscription) follow(ctx context.Context, token string, woken <-chan struct{}) {
	select {
	case <-ctx.Done():
	case <-s.acknowledged:
	}
	for {
		select {
		case <-ctx.Done():
			return
		case <-woken:
		case <-time.After(statusEvery):
		}
		agent, err := s.Commanders.Authenticate(ctx, token)
		if fault.Is(err, fault.BadToken) {
			return
		} else if err != nil {
			continue // nothing is sent until the credential can be checked again
		}
		for role := range s.last {
			if !slices.Contains(agent.Roles, role) {
				return
			}
			if changed, _ := s.changed(ctx, agent, role); changed {
				_ = s.server.ResourceUpdated(ctx, &mcp.ResourceUpdatedNotificationParams{URI: statusURI(role)}) // it never fails
			}
		}
	}
}

// changed leaves out the tick, which would wake a client for as long as a match runs. It never asks
// the match, since a question that came as it fell asleep would wake it again.
func (s *subscription) changed(ctx context.Context, agent *commanders.Agent, role string) (bool, error) {
	now, err := s.status(ctx, agent, role, s.storedStanding)
	if now.Tick = 0; err != nil || now == s.last[role] {
		return false, err
	}
	s.last[role] = now
	return true, nil
}
