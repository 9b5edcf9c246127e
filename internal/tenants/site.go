package tenants

import (
	"context"
	"strings"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/store"
)

// testSuffix follows the slug in the URLs of a test environment. No slug has a dot.
const testSuffix = "." + store.Test

var errNoSite = fault.New(fault.NotFound, "there is no such studio")

// Site is a tenant as the public reaches it.
type Site struct {
	Tenant     store.Tenant
	Slug, Name string
}

// Handle is how URLs name a studio's environment: "acme" for live, and "acme.test" for test.
func Handle(slug, env string) string {
	if env == store.Test {
		return slug + testSuffix
	}
	return slug
}

// Handle is the site's name in URLs.
func (s Site) Handle() string { return Handle(s.Slug, s.Tenant.Env) }

// GamePath is the path of a game's player's page. Its other pages and its MCP endpoint are under it.
func (s Site) GamePath(game string) string { return "/g/" + s.Handle() + "/" + game + "/" }

// MCPURL is where the agents of a game connect.
func (s Site) MCPURL(publicURL, game string) string {
	return strings.TrimRight(publicURL, "/") + s.GamePath(game) + "mcp"
}

// Locate finds the tenant that a URL names.
func (s *Service) Locate(ctx context.Context, handle string) (Site, error) {
	t := store.Tenant{Env: store.Live}
	slug, test := strings.CutSuffix(handle, testSuffix)
	if test {
		t.Env = store.Test
	}
	if !slugShape.MatchString(slug) {
		return Site{}, errNoSite
	}
	var err error
	if t.Studio, err = s.store.Global().FindSlug(ctx, slug); store.IsNotFound(err) {
		return Site{}, errNoSite
	} else if err != nil {
		return Site{}, err
	}
	return s.Site(ctx, t)
}

// Site returns a tenant's public names.
func (s *Service) Site(ctx context.Context, t store.Tenant) (Site, error) {
	studio, err := s.store.For(t).GetStudio(ctx)
	if store.IsNotFound(err) {
		err = errNoSite
	}
	return Site{Tenant: t, Slug: studio.Slug, Name: studio.Name}, err
}
