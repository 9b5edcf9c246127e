package studioapi

import (
	"context"

	"google.golang.org/protobuf/types/known/timestamppb"

	v1 "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/owners"
	"github.com/seatline/seatline/internal/signin"
	"github.com/seatline/seatline/internal/tenants"
)

type signInService struct{ signin *signin.Service }

func (signInService) owner(ctx context.Context, game, id string) owners.Owner {
	return owners.Owner{Tenant: principal(ctx).Tenant, Game: game, ID: id}
}

func (s signInService) redirectURI(ctx context.Context) string {
	return s.signin.RedirectURI(tenants.Site{Tenant: principal(ctx).Tenant, Slug: principal(ctx).Slug})
}

func (s signInService) CreateOwnerToken(ctx context.Context, req *v1.CreateOwnerTokenRequest) (*v1.CreateOwnerTokenResponse, error) {
	session, err := s.signin.CreateToken(ctx, s.owner(ctx, req.GetGame(), req.GetOwner()), req.GetSeconds())
	return &v1.CreateOwnerTokenResponse{Token: session.Token, ExpiresAt: timestamppb.New(session.Expires)}, err
}

func (s signInService) CreateSignIn(ctx context.Context, req *v1.CreateSignInRequest) (*v1.CreateSignInResponse, error) {
	made, err := s.signin.CreateSignIn(ctx, signin.Player{Owner: s.owner(ctx, req.GetGame(), req.GetOwner()), Name: req.GetDisplayName()})
	return &v1.CreateSignInResponse{Link: made.Link, Code: made.Code, PageUrl: made.PageURL, ExpiresAt: timestamppb.New(made.Expires)}, err
}

func (s signInService) RevokeOwnerSessions(ctx context.Context, req *v1.RevokeOwnerSessionsRequest) (*v1.RevokeOwnerSessionsResponse, error) {
	return &v1.RevokeOwnerSessionsResponse{}, s.signin.Revoke(ctx, s.owner(ctx, req.GetGame(), req.GetOwner()))
}

//nolint:revive // the name is generated from the proto
func (s signInService) SetOpenIdProvider(ctx context.Context, req *v1.SetOpenIdProviderRequest) (*v1.SetOpenIdProviderResponse, error) {
	err := s.signin.SetProvider(ctx, principal(ctx).Tenant, req.GetProvider(), req.GetClientSecret())
	return &v1.SetOpenIdProviderResponse{RedirectUri: s.redirectURI(ctx)}, err
}

//nolint:revive // the name is generated from the proto
func (s signInService) GetOpenIdProvider(ctx context.Context, _ *v1.GetOpenIdProviderRequest) (*v1.GetOpenIdProviderResponse, error) {
	provider, hasSecret, err := s.signin.Provider(ctx, principal(ctx).Tenant)
	return &v1.GetOpenIdProviderResponse{Provider: provider, HasClientSecret: hasSecret, RedirectUri: s.redirectURI(ctx)}, err
}

func (s signInService) SetBranding(ctx context.Context, req *v1.SetBrandingRequest) (*v1.SetBrandingResponse, error) {
	return &v1.SetBrandingResponse{}, s.signin.SetBranding(ctx, principal(ctx).Tenant, req.GetBranding())
}

func (s signInService) GetBranding(ctx context.Context, _ *v1.GetBrandingRequest) (*v1.GetBrandingResponse, error) {
	branding, err := s.signin.Branding(ctx, principal(ctx).Tenant)
	return &v1.GetBrandingResponse{Branding: branding}, err
}
