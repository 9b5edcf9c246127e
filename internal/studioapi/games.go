package studioapi

import (
	"context"

	"google.golang.org/protobuf/types/known/timestamppb"

	v1 "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/cluster"
	"github.com/seatline/seatline/internal/tenants"
)

const historyLength = 100

type gameService struct {
	tenants   *tenants.Service
	router    *cluster.Router
	publicURL string
}

func (s gameService) PromoteVersion(ctx context.Context, req *v1.PromoteVersionRequest) (*v1.PromoteVersionResponse, error) {
	game, err := s.tenants.Promote(ctx, principal(ctx), req.GetGame(), req.GetVersion(), req.GetAttest()...)
	if err != nil {
		return nil, err
	}
	return &v1.PromoteVersionResponse{Game: s.gameMessage(ctx, game)}, nil
}

func (s gameService) RollBackVersion(ctx context.Context, req *v1.RollBackVersionRequest) (*v1.RollBackVersionResponse, error) {
	game, err := s.tenants.Rollback(ctx, principal(ctx), req.GetGame(), req.GetFromVersion())
	if err != nil {
		return nil, err
	}
	return &v1.RollBackVersionResponse{Game: s.gameMessage(ctx, game)}, nil
}

func (s gameService) GetGame(ctx context.Context, req *v1.GetGameRequest) (*v1.GetGameResponse, error) {
	tenant := principal(ctx).Tenant
	game, err := s.tenants.Game(ctx, tenant, req.GetGame())
	if err != nil {
		return nil, err
	}
	history, err := s.tenants.Promotions(ctx, tenant, game.ID, "", tenants.Page{Size: historyLength})
	if err != nil {
		return nil, err
	}
	return &v1.GetGameResponse{Game: s.gameMessage(ctx, game), Promotions: each(history, promotionMessage)}, nil
}

func (s gameService) ListGames(ctx context.Context, req *v1.ListGamesRequest) (*v1.ListGamesResponse, error) {
	games, next, err := paged(req, func(g tenants.Game) string { return g.ID }, func(after string, limit int32) ([]tenants.Game, error) {
		return s.tenants.ListGames(ctx, principal(ctx).Tenant, tenants.Page{After: after, Size: limit})
	})
	if err != nil {
		return nil, err
	}
	messages := each(games, func(g tenants.Game) *v1.Game { return s.gameMessage(ctx, g) })
	return &v1.ListGamesResponse{Games: messages, NextPageToken: next}, nil
}

func (s gameService) gameMessage(ctx context.Context, g tenants.Game) *v1.Game {
	return &v1.Game{
		Id: g.ID, Title: g.Title, LatestVersion: g.Latest, PromotedVersion: g.Promoted,
		McpUrl: principal(ctx).MCPURL(s.publicURL, g.ID), CreatedAt: timestamppb.New(g.CreatedAt),
	}
}

func promotionMessage(p tenants.Promotion) *v1.Promotion {
	message := &v1.Promotion{Version: p.Version, PromotedBy: p.By.ID, PromotedAt: timestamppb.New(p.PromotedAt)}
	if p.RolledBackAt != nil {
		message.RolledBackBy, message.RolledBackAt = p.RolledBackBy.ID, timestamppb.New(*p.RolledBackAt)
	}
	return message
}

func (s gameService) SetDefaultOptions(ctx context.Context, req *v1.SetDefaultOptionsRequest) (*v1.SetDefaultOptionsResponse, error) {
	return &v1.SetDefaultOptionsResponse{}, s.tenants.SetDefaultOptions(ctx, principal(ctx).Tenant, req.GetGame(), req.GetOptions())
}

func (s gameService) GetDefaultOptions(ctx context.Context, req *v1.GetDefaultOptionsRequest) (*v1.GetDefaultOptionsResponse, error) {
	options, err := s.tenants.DefaultOptions(ctx, principal(ctx).Tenant, req.GetGame())
	return &v1.GetDefaultOptionsResponse{Options: options}, err
}

func (s gameService) SetRenderer(ctx context.Context, req *v1.SetRendererRequest) (*v1.SetRendererResponse, error) {
	return &v1.SetRendererResponse{}, s.tenants.SetRenderer(ctx, principal(ctx).Tenant, req.GetGame(), req.GetScript())
}

func (s gameService) GetRenderer(ctx context.Context, req *v1.GetRendererRequest) (*v1.GetRendererResponse, error) {
	script, err := s.tenants.Renderer(ctx, principal(ctx).Tenant, req.GetGame())
	return &v1.GetRendererResponse{Script: script}, err
}

func (s gameService) SetDefaultMandate(ctx context.Context, req *v1.SetDefaultMandateRequest) (*v1.SetDefaultMandateResponse, error) {
	return &v1.SetDefaultMandateResponse{}, s.tenants.SetDefaultMandate(ctx, principal(ctx).Tenant, req.GetGame(), req.GetMandate())
}

func (s gameService) GetDefaultMandate(ctx context.Context, req *v1.GetDefaultMandateRequest) (*v1.GetDefaultMandateResponse, error) {
	mandate, err := s.tenants.DefaultMandate(ctx, principal(ctx).Tenant, req.GetGame())
	return &v1.GetDefaultMandateResponse{Mandate: mandate}, err
}
