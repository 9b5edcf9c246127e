package agentapi

import (
	"context"
	stdjson "encoding/json"
	"fmt"
	"maps"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/surface"
)

// hashKey is where the surface's hash rides in _meta.
const hashKey = "dev.playerthree/surfaceHash"

// private keeps shared caches from serving one agent's result to another.
const private = "private"

// server returns the MCP server of a surface. It holds nothing of a tenant or an agent, so equal surfaces share it.
func (e *edge) server(s *surface.Surface) *mcp.Server {
	if server, ok := e.servers.Get(s.Hash); ok {
		return server
	}
	server := mcp.NewServer(implementation(s), serverOptions(s))
	for _, t := range s.Tools {
		var schema struct {
			Properties map[string]any `json:"properties"`
		}
		_ = json.Unmarshal(t.InputSchema, &schema) // the surface's own JSON
		names, run := slices.Sorted(maps.Keys(schema.Properties)), tools[t.Name]
		server.AddTool(&mcp.Tool{
			Name: t.Name, Title: t.Title, Description: t.Description, InputSchema: stdjson.RawMessage(t.InputSchema),
			Annotations: &mcp.ToolAnnotations{
				Title: t.Title, ReadOnlyHint: t.ReadOnly, DestructiveHint: &t.Destructive, IdempotentHint: t.Idempotent, OpenWorldHint: new(false),
			},
		}, func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return e.callTool(ctx, run, names, req)
		})
	}
	addSkills(server, s.Skills)
	addManifest(server)
	e.addStatus(server)
	server.AddReceivingMiddleware(e.guard)
	e.servers.Add(s.Hash, server)
	return server
}

func implementation(s *surface.Surface) *mcp.Implementation {
	return &mcp.Implementation{Name: s.Manifest.ID, Title: s.Manifest.Title, Version: s.Manifest.Version}
}

func serverOptions(s *surface.Surface) *mcp.ServerOptions {
	return &mcp.ServerOptions{
		Instructions: s.Instructions,
		// No listChanged: most clients have no stream on which to hear of a change.
		Capabilities: &mcp.ServerCapabilities{
			Tools: &mcp.ToolCapabilities{}, Resources: &mcp.ResourceCapabilities{Subscribe: true},
			Extensions: map[string]any{skillsExtension: map[string]any{}},
		},
		SetCacheable: func(_ context.Context, _ mcp.Request, c *mcp.Cacheable) { c.CacheScope = private },
	}
}

// guard wraps every method: it limits the rate, turns errors and panics into results, and marks what is served.
func (e *edge) guard(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (result mcp.Result, err error) {
		r := requestOf(ctx)
		call, isTool := req.(*mcp.CallToolRequest)
		defer func() {
			if p := recover(); p != nil {
				err = fault.From(fmt.Errorf("panic: %v\n%s", p, debug.Stack()))
			}
			if err != nil && isTool {
				result, err = e.errorResult(r, call, err), nil
			} else if err != nil {
				result, err = nil, e.protocolError(r, err)
			}
		}()
		if !strings.HasPrefix(method, "notifications/") && !r.counted {
			if err := e.checkRate(r, isTool); err != nil {
				return nil, err
			}
		}
		// The SDK would answer these although we do not declare them.
		if strings.HasPrefix(method, "prompts/") || strings.HasPrefix(method, "logging/") {
			return nil, &jsonrpc.Error{Code: jsonrpc.CodeMethodNotFound}
		}
		// A subscription or a ping is the client's doing, and says nothing of the agent.
		if method != methodListen && method != "ping" {
			defer e.Commanders.Calling(r.http, r.agent)()
		}
		if isTool {
			if r.recalled {
				defer func() { e.reconsider(r, result, err) }()
			}
			if err := checkSurface(r.surface, call.Params); err != nil {
				return nil, err
			}
		}
		if result, err = next(ctx, method, req); err == nil {
			stamp(result, r.surface)
		}
		return result, err
	}
}

// checkSurface explains a call that was made from an older tool list; clients keep one for up to a day.
func checkSurface(s *surface.Surface, call *mcp.CallToolParamsRaw) error {
	if hash, pinned := call.Meta[hashKey]; pinned && hash != s.Hash {
		return fault.New(fault.ModeUnavailable, "the game's surface has changed; list the tools again and call game_briefing")
	}
	if !slices.ContainsFunc(s.Tools, func(t surface.Tool) bool { return t.Name == call.Name }) {
		return fault.New(fault.ModeUnavailable, "this game has no such tool now; list the tools again and call game_briefing")
	}
	return nil
}

// stamp adds the surface's hash to a result.
func stamp(result mcp.Result, s *surface.Surface) {
	switch result := result.(type) {
	case *mcp.InitializeResult:
		// The revisions with a handshake need a session for a subscription.
		result.Capabilities.Resources = &mcp.ResourceCapabilities{}
	case *mcp.ListToolsResult, *mcp.DiscoverResult, *mcp.CallToolResult:
	default:
		return
	}
	meta := map[string]any{hashKey: s.Hash}
	maps.Copy(meta, result.GetMeta())
	result.SetMeta(meta)
}
