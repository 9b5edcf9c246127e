package studioapi

import (
	"context"

	v1 "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/commanders"
	"github.com/seatline/seatline/internal/practice"
)

type policyService struct {
	commanders *commanders.Service
	practice   *practice.Service
}

func (s policyService) ListPolicies(ctx context.Context, req *v1.ListPoliciesRequest) (*v1.ListPoliciesResponse, error) {
	shelf, err := s.commanders.Shelf(ctx, principal(ctx).Tenant, req.GetCommander(), req.GetRole())
	if err != nil {
		return nil, err
	}
	policies, err := shelf.List(ctx)
	return &v1.ListPoliciesResponse{Policies: policies}, err
}

func (s policyService) ExportPolicy(ctx context.Context, req *v1.ExportPolicyRequest) (*v1.ExportPolicyResponse, error) {
	shelf, err := s.commanders.Shelf(ctx, principal(ctx).Tenant, req.GetCommander(), req.GetRole())
	if err != nil {
		return nil, err
	}
	exported, err := shelf.Export(ctx, shelf.Surface, int(req.GetVersion()))
	return &v1.ExportPolicyResponse{Package: string(exported.Package)}, err
}

func (s policyService) ImportPolicy(ctx context.Context, req *v1.ImportPolicyRequest) (*v1.ImportPolicyResponse, error) {
	return s.practice.Import(ctx, s.commanders, principal(ctx).Tenant, req)
}

type poolService struct{ commanders *commanders.Service }

func (s poolService) ListPool(ctx context.Context, req *v1.ListPoolRequest) (*v1.ListPoolResponse, error) {
	page, next, err := paged(req, (*v1.PoolEntry).GetId, func(before string, limit int32) ([]*v1.PoolEntry, error) {
		return s.commanders.ListPool(ctx, principal(ctx).Tenant, req, before, limit)
	})
	return &v1.ListPoolResponse{Entries: page, NextPageToken: next}, err
}

func (s poolService) SetPoolEntryDisabled(ctx context.Context, req *v1.SetPoolEntryDisabledRequest) (*v1.SetPoolEntryDisabledResponse, error) {
	state := commanders.PoolListed
	if req.GetDisabled() {
		state = commanders.PoolDisabled
	}
	return &v1.SetPoolEntryDisabledResponse{}, s.commanders.SetPoolState(ctx, principal(ctx).Tenant, req.GetEntry(), state)
}

func (s poolService) UnpublishPoolEntry(ctx context.Context, req *v1.UnpublishPoolEntryRequest) (*v1.UnpublishPoolEntryResponse, error) {
	return &v1.UnpublishPoolEntryResponse{}, s.commanders.SetPoolState(ctx, principal(ctx).Tenant, req.GetEntry(), commanders.PoolUnpublished)
}
