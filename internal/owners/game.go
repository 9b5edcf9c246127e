package owners

import (
	"context"
	"strings"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/commanders/settings"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/surface"
)

// DescribeGame returns the promoted version, as an owner's forms need it.
func (s *Service) DescribeGame(ctx context.Context, o Owner, _ *pb.DescribeGameRequest) (*pb.DescribeGameResponse, error) {
	promoted, err := s.Tenants.Resolve(ctx, o.Tenant, o.Game, "")
	if err != nil {
		return nil, err
	}
	site, err := s.Tenants.Site(ctx, o.Tenant)
	if err != nil {
		return nil, err
	}
	m := promoted.Manifest
	starting, err := s.Tenants.Starting(ctx, o.Tenant, m)
	if err != nil {
		return nil, err
	}
	game := &pb.DescribeGameResponse{
		Id: m.ID, Title: m.Title, Studio: site.Name, McpUrl: site.MCPURL(s.PublicURL, m.ID), PageUrl: strings.TrimRight(s.PublicURL, "/") + site.GamePath(m.ID),
		Scopes: surface.Scopes(m), WhenAbsent: settings.Absences(m), BotLevels: m.Opponents.Values,
		DirectiveSchema: schemaText(m.Directive), LimitsSchema: schemaText(m.Limits), FreeText: m.FreeText(), Defaults: settings.Fill(m, starting),
	}
	for _, role := range m.Roles.Values {
		game.Roles = append(game.Roles, &pb.RoleDoc{Role: role, Doc: m.RoleDocs[role]})
	}
	for _, skill := range m.Skills {
		game.Skills = append(game.Skills, skill.Name)
	}
	if chat := m.Control.Chat; chat != nil {
		game.MaxTellChars, game.PingSchema = int32(chat.MaxTellChars), schemaText(chat.Ping)
	}
	return game, nil
}

func schemaText(n *manifest.Node) string {
	if n == nil {
		return ""
	}
	return string(surface.JSONSchema(n))
}
