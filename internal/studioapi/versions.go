package studioapi

import (
	"context"
	"encoding/hex"

	"google.golang.org/protobuf/types/known/timestamppb"

	v1 "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/tenants"
)

func (s gameService) RegisterManifest(ctx context.Context, req *v1.RegisterManifestRequest) (*v1.RegisterManifestResponse, error) {
	module, err := moduleSource(req.GetModule())
	if err != nil {
		return nil, err
	}
	tenant := principal(ctx).Tenant
	registered, err := s.tenants.RegisterHosted(ctx, tenant, []byte(req.GetManifest()), module, s.router.ModuleBuilder(tenant))
	if script := req.GetModule().GetRenderer(); err == nil && script != "" {
		err = s.tenants.SetRenderer(ctx, tenant, registered.Game, script)
	}
	if err != nil {
		return nil, err
	}
	return &v1.RegisterManifestResponse{
		Version: versionMessage(registered.VersionInfo), Surface: surfaceMessage(registered.VersionDetail),
		Created: registered.Created, Warnings: each(registered.Warnings, problemMessage),
	}, nil
}

func (s gameService) ListVersions(ctx context.Context, req *v1.ListVersionsRequest) (*v1.ListVersionsResponse, error) {
	cursor := func(v tenants.VersionInfo) string { return v.ID }
	versions, next, err := paged(req, cursor, func(after string, limit int32) ([]tenants.VersionInfo, error) {
		return s.tenants.ListVersions(ctx, principal(ctx).Tenant, req.GetGame(), tenants.Page{After: after, Size: limit})
	})
	if err != nil {
		return nil, err
	}
	return &v1.ListVersionsResponse{Versions: each(versions, versionMessage), NextPageToken: next}, nil
}

func (s gameService) GetVersion(ctx context.Context, req *v1.GetVersionRequest) (*v1.GetVersionResponse, error) {
	tenant, version := principal(ctx).Tenant, req.GetVersion()
	if version == "" {
		promoted, err := s.tenants.Resolve(ctx, tenant, req.GetGame(), "")
		if err != nil {
			return nil, err
		}
		version = promoted.Manifest.Version
	}
	detail, err := s.tenants.DescribeVersion(ctx, tenant, req.GetGame(), version)
	if err != nil {
		return nil, err
	}
	return &v1.GetVersionResponse{
		Version: versionMessage(detail.VersionInfo), Surface: surfaceMessage(detail),
		Manifest: string(detail.Surface.Manifest.JSON),
	}, nil
}

func versionMessage(v tenants.VersionInfo) *v1.ManifestVersion {
	return &v1.ManifestVersion{
		Game: v.Game, Version: v.Version, Title: v.Title, Digest: hex.EncodeToString(v.Digest),
		Promoted: v.Promoted, CreatedAt: timestamppb.New(v.CreatedAt),
		ModuleRuntime: v.ModuleRuntime, ModuleDigest: hex.EncodeToString(v.ModuleDigest),
	}
}

func surfaceMessage(v tenants.VersionDetail) *v1.VersionSurface {
	return &v1.VersionSurface{SurfaceHash: v.Surface.Hash, PolicyHash: v.Surface.PolicyHash, FreeText: each(v.FreeText, freeTextMessage)}
}

func freeTextMessage(f tenants.FreeText) *v1.FreeTextField {
	message := &v1.FreeTextField{Field: f.Field, AttestedBy: f.AttestedBy}
	if f.AttestedBy != "" {
		message.AttestedAt = timestamppb.New(f.AttestedAt)
	}
	return message
}

func problemMessage(p manifest.Problem) *v1.ManifestProblem {
	return &v1.ManifestProblem{Path: p.Path, Cause: p.Cause, Fix: p.Fix}
}
