package studioapi

import (
	"context"

	v1 "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/commanders"
	"github.com/seatline/seatline/internal/lobby"
)

type commanderService struct {
	commanders *commanders.Service
	lobby      *lobby.Service
	publicURL  string
	stopping   context.Context
}

func (s commanderService) CreateCommander(ctx context.Context, req *v1.CreateCommanderRequest) (*v1.CreateCommanderResponse, error) {
	commander, token, err := s.commanders.Create(ctx, principal(ctx).Tenant, req)
	return &v1.CreateCommanderResponse{Commander: s.withURL(ctx, commander), Token: token}, err
}

func (s commanderService) GetCommander(ctx context.Context, req *v1.GetCommanderRequest) (*v1.GetCommanderResponse, error) {
	commander, err := s.commanders.Get(ctx, principal(ctx).Tenant, req.GetCommander())
	return &v1.GetCommanderResponse{Commander: s.withURL(ctx, commander)}, err
}

func (s commanderService) ListCommanders(ctx context.Context, req *v1.ListCommandersRequest) (*v1.ListCommandersResponse, error) {
	page, next, err := paged(req, (*v1.Commander).GetId, func(after string, limit int32) ([]*v1.Commander, error) {
		return s.commanders.List(ctx, principal(ctx).Tenant, req.GetGame(), req.GetOwner(), after, limit)
	})
	page = each(page, func(c *v1.Commander) *v1.Commander { return s.withURL(ctx, c) })
	return &v1.ListCommandersResponse{Commanders: page, NextPageToken: next}, err
}

func (s commanderService) UpdateCommander(ctx context.Context, req *v1.UpdateCommanderRequest) (*v1.UpdateCommanderResponse, error) {
	commander, err := s.commanders.Update(ctx, principal(ctx).Tenant, req)
	return &v1.UpdateCommanderResponse{Commander: s.withURL(ctx, commander)}, err
}

func (s commanderService) RotateCommanderToken(ctx context.Context, req *v1.RotateCommanderTokenRequest) (*v1.RotateCommanderTokenResponse, error) {
	token, err := s.commanders.RotateToken(ctx, principal(ctx).Tenant, req.GetCommander())
	return &v1.RotateCommanderTokenResponse{Token: token}, err
}

func (s commanderService) RevokeCommanderTokens(ctx context.Context, req *v1.RevokeCommanderTokensRequest) (*v1.RevokeCommanderTokensResponse, error) {
	return &v1.RevokeCommanderTokensResponse{}, s.commanders.RevokeTokens(ctx, principal(ctx).Tenant, req.GetCommander())
}

func (s commanderService) withURL(ctx context.Context, c *v1.Commander) *v1.Commander {
	if c != nil {
		c.McpUrl = principal(ctx).MCPURL(s.publicURL, c.GetGame())
	}
	return c
}
