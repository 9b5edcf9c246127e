package bridge

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/url"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Config says which game to reach, and as whom.
type Config struct {
	URL string
	// Token is a commander's or a seat's. Without one, the player signs in.
	Token string
	// Folder holds the profiles, and Profile tells apart several commanders of one game.
	// With a Token and no Folder, a pin lasts only as long as its session.
	Folder, Profile string
	// Channel wakes Claude Code when the game needs its agent.
	Channel bool
	// Open shows the player the consent page.
	Open func(url string)
	HTTP *http.Client
}

var errURL = errors.New("--url must be the game's MCP URL, on https unless it is on this machine")

// upstream is a session with a game whose surface is the pinned one.
type upstream struct {
	*mcp.ClientSession
	hash  string
	tools []*mcp.Tool
	// updated receives when a status may have changed.
	updated chan struct{}
}

// Private reports whether a secret may be sent to an address: it is on https, or on this machine.
func Private(address *url.URL) bool {
	host := address.Hostname()
	return address.Scheme == "https" && host != "" || address.Scheme == "http" && (host == "localhost" || net.ParseIP(host).IsLoopback())
}

func (c Config) dial(ctx context.Context, accept string, mayAsk bool) (*upstream, error) {
	if address, err := url.Parse(c.URL); err != nil || !Private(address) {
		return nil, errURL
	}
	signIn, err := c.newSignIn()
	if err != nil {
		return nil, err
	}
	defer signIn.close()
	signIn.allowed.Store(mayAsk)
	credentials, err := signIn.handler()
	if err != nil {
		return nil, err
	}
	up := &upstream{updated: make(chan struct{}, 1)}
	client := mcp.NewClient(&mcp.Implementation{Name: "seatline-agent", Version: "1"}, &mcp.ClientOptions{
		ResourceUpdatedHandler: func(context.Context, *mcp.ResourceUpdatedNotificationRequest) { ring(up.updated) },
	})
	if err := mcp.AddSendingCustomMethod[*mcp.ListResourcesParams, *skillList](client, "skills/list"); err != nil {
		return nil, err
	}
	if up.ClientSession, err = client.Connect(ctx, &mcp.StreamableClientTransport{Endpoint: c.URL, HTTPClient: c.HTTP, OAuthHandler: credentials}, nil); err != nil {
		return nil, err
	}
	var now *surface
	if now, up.tools, err = readSurface(ctx, up.ClientSession); err == nil {
		up.hash, err = now.Hash, c.pin(now, accept)
	}
	if err != nil {
		return nil, errors.Join(err, up.Close())
	}
	return up, nil
}

// call passes on nothing that comes from another surface than the pinned one.
func (up *upstream) call(ctx context.Context, tool string, arguments any) (*mcp.CallToolResult, error) {
	result, err := up.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: arguments, Meta: mcp.Meta{hashKey: up.hash}})
	if err != nil {
		return nil, err
	}
	if result.Meta[hashKey] != up.hash {
		return nil, ErrChanged
	}
	result.Meta = mcp.Meta{hashKey: up.hash} // the rest is about this session
	return result, nil
}

// explainChange opens a new session, whose refusal says what has changed.
func (c Config) explainChange(ctx context.Context) error {
	again, err := c.dial(ctx, "", false)
	if err == nil {
		err = errors.Join(ErrChanged, again.Close())
	}
	return err
}

func ring(bell chan struct{}) {
	select {
	case bell <- struct{}{}:
	default:
	}
}

// Connect signs in and pins the game's surface, and returns its hash. Accept is the hash of a change to accept.
func (c Config) Connect(ctx context.Context, accept string) (string, error) {
	up, err := c.dial(ctx, accept, true)
	if err != nil {
		return "", err
	}
	return up.hash, up.Close()
}

// Serve passes a harness's calls on until it leaves, ctx ends, or the game's surface changes.
func (c Config) Serve(ctx context.Context, harness mcp.Transport) error {
	up, err := c.dial(ctx, "", true)
	if err != nil {
		return err
	}
	defer up.Close()
	serving, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	wakes := &channel{Transport: harness, upstream: up, returned: make(chan struct{}, 1)}
	options := &mcp.ServerOptions{Instructions: up.InitializeResult().Instructions, Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}}}
	var watching sync.WaitGroup
	if c.Channel {
		wakes.offer(options, func() { watching.Go(func() { wakes.watch(serving) }) })
	}
	server := mcp.NewServer(up.InitializeResult().ServerInfo, options)
	for _, tool := range up.tools {
		server.AddTool(tool, func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			defer wakes.calling()()
			result, err := up.call(ctx, tool.Name, req.Params.Arguments)
			if errors.Is(err, ErrChanged) {
				stop(ErrChanged)
			}
			return result, err
		})
	}
	err = server.Run(serving, wakes)
	stop(nil)
	watching.Wait()
	if !errors.Is(context.Cause(serving), ErrChanged) {
		return err
	}
	return c.explainChange(ctx)
}
