package agentapi

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// addManifest serves the one part of the surfaceHash that no tool does. As a resource it costs a model nothing.
func addManifest(server *mcp.Server) {
	resource := &mcp.Resource{
		URI: "seatline://manifest", Name: "manifest", MIMEType: "application/json",
		Description: "The game's whole manifest, for programs that check surfaceHash. An agent needs only game_briefing.",
	}
	server.AddResource(resource, func(ctx context.Context, _ *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		// Manifests that differ only in the order of their members share this server.
		return textResource(string(requestOf(ctx).surface.Manifest.JSON)), nil
	})
}
