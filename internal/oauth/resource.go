package oauth

import (
	"context"
	"regexp"
	"strings"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/tenants"
)

var (
	errTarget      = invalid("invalid_target", "The resource must be the MCP URL of a game on this service.")
	errOtherTarget = invalid("invalid_target", "The resource is not the game that this grant is for.")

	resourceShape = regexp.MustCompile(`^([^/]+//[^/]+)/g/([\w.-]+)/([\w.-]+)/mcp/?$`)
)

// resource is one game in one environment.
type resource struct {
	site tenants.Site
	id   string
}

// locate finds the game of an MCP URL. A game with no promoted version is not yet public.
func (s *Server) locate(ctx context.Context, mcpURL string) (resource, error) {
	parts := resourceShape.FindStringSubmatch(mcpURL)
	if parts == nil || !strings.EqualFold(parts[1], s.issuer) {
		return resource{}, errTarget
	}
	site, err := s.cfg.Tenants.Locate(ctx, parts[2])
	if err == nil {
		_, err = s.cfg.Tenants.Resolve(ctx, site.Tenant, parts[3], "")
	}
	if fault.Is(err, fault.NotFound) || fault.Is(err, fault.Conflict) {
		err = errTarget
	}
	return resource{site, parts[3]}, err
}
