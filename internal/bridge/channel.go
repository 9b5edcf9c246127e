package bridge

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	statusPrefix = "seatline://status/"
	// quietFor is how long after its last call a model is taken to have ended its turn.
	quietFor = 5 * time.Second
	// A client is not told when a subscription ends, so it is made afresh this often.
	renewEvery = 30 * time.Second
)

// channel wakes Claude Code when a role's status asks for its agent. It sends only words of our own and
// the status, which has no free text. It is also the transport, since the SDK cannot send such a notification.
type channel struct {
	mcp.Transport
	upstream   *upstream
	connection mcp.Connection

	open     atomic.Int32
	returned chan struct{}
}

// status is a role's, less its tick.
type status struct {
	Role     string `json:"role"`
	Phase    string `json:"phase"`
	Match    string `json:"match"`
	Outcome  string `json:"outcome"`
	Decision int64  `json:"decision"`
	Approval struct {
		ID     string `json:"id"`
		Status string `json:"status"`
	} `json:"approval"`
	Unread int `json:"unread"`
}

func (c *channel) Connect(ctx context.Context) (connection mcp.Connection, err error) {
	c.connection, err = c.Transport.Connect(ctx)
	return c.connection, err
}

// offer declares the channel, on the revisions that have it, and calls begin once the harness is ready.
func (c *channel) offer(options *mcp.ServerOptions, begin func()) {
	options.Capabilities.Experimental = map[string]any{"claude/channel": map[string]any{}}
	options.SupportedProtocolVersions = slices.DeleteFunc(mcp.SupportedProtocolVersions(), func(revision string) bool { return revision > "2025-11-25" })
	options.Instructions += "\nAn event on this server's channel means that the game needs you: call game_wait for the role that it names."
	options.InitializedHandler = func(context.Context, *mcp.InitializedRequest) { begin() }
}

func (c *channel) calling() (done func()) {
	c.open.Add(1)
	return func() {
		c.open.Add(-1)
		ring(c.returned)
	}
}

// watch reads every role's status when one may have changed, but not while the model is playing: its waits tell it more.
func (c *channel) watch(ctx context.Context) {
	last, told := map[string]status{}, map[string]status{}
	look := time.NewTimer(0)
	defer look.Stop()
	for playing := false; ; {
		select {
		case <-ctx.Done():
			return
		case <-c.returned:
			playing = true
			look.Reset(quietFor)
			continue
		case <-c.upstream.updated:
			if playing {
				continue
			}
		case <-look.C:
			look.Reset(renewEvery)
			c.subscribe(ctx)
		}
		if c.open.Load() > 0 {
			continue
		}
		for _, uri := range c.statuses(ctx) {
			now, err := c.read(ctx, uri)
			if err != nil {
				continue // the next look tries again
			}
			was, known := last[uri]
			if playing || !known {
				was = now // only what is still open can be news
			}
			if why := now.news(was); why != "" && now != told[uri] && c.wake(ctx, now, why) == nil {
				told[uri] = now
			}
			last[uri] = now
		}
		playing = false
	}
}

func (s status) news(was status) string {
	switch {
	case s.Unread > 0:
		return "Your owner has sent you a message."
	case s.Decision != 0:
		return "It is your turn."
	case s.Outcome != was.Outcome && s.Outcome != "running" && s.Outcome != "":
		return "Your match is over."
	case s.Phase != was.Phase && s.Phase == "match":
		return "Your match has started."
	case s.Match != was.Match && s.Match != "":
		return "You have a seat in a match."
	case s.Approval != was.Approval && s.Approval.ID != "" && s.Approval.Status != "pending":
		return "Your owner has answered your request."
	default:
		return ""
	}
}

func (c *channel) statuses(ctx context.Context) (uris []string) {
	for resource, err := range c.upstream.Resources(ctx, nil) {
		if err != nil || !strings.HasPrefix(resource.URI, statusPrefix) {
			break // they come first
		}
		uris = append(uris, resource.URI)
	}
	return uris
}

// subscribe may fail: the status is then only as fresh as the next look.
func (c *channel) subscribe(ctx context.Context) {
	for _, uri := range c.statuses(ctx) {
		_ = c.upstream.Unsubscribe(ctx, &mcp.UnsubscribeParams{URI: uri})
		_ = c.upstream.Subscribe(ctx, &mcp.SubscribeParams{URI: uri})
	}
}

func (c *channel) read(ctx context.Context, uri string) (s status, err error) {
	read, err := c.upstream.ReadResource(ctx, &mcp.ReadResourceParams{URI: uri})
	if err != nil || len(read.Contents) == 0 {
		return s, cmp.Or(err, io.ErrUnexpectedEOF)
	}
	return s, json.Unmarshal([]byte(read.Contents[0].Text), &s)
}

func (c *channel) wake(ctx context.Context, s status, why string) error {
	params, err := json.Marshal(map[string]any{"content": why + " Call game_wait.", "meta": map[string]string{"role": s.Role}})
	if err != nil {
		return err
	}
	return c.connection.Write(ctx, &jsonrpc.Request{Method: "notifications/claude/channel", Params: params})
}
