package tenants

import (
	"bytes"
	"context"
	"crypto/sha256"
	"time"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/policyrunner"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
	"github.com/seatline/seatline/internal/surface"
)

// VersionInfo is the part of a version that needs no parsing.
type VersionInfo struct {
	ID, Game, Version, Title string
	// Digest is the SHA-256 of the stored manifest.
	Digest    []byte
	CreatedAt time.Time
	// Promoted says that this is the environment's promoted version.
	Promoted bool
	// These are empty unless the version has a module. The digest is that of its source.
	ModuleRuntime string
	ModuleDigest  []byte
}

// VersionDetail is all that one environment knows of a version.
type VersionDetail struct {
	VersionInfo
	Surface  *surface.Surface
	FreeText []FreeText
}

// Registration is the result of Register.
type Registration struct {
	VersionDetail
	// Created is false if this manifest was already registered.
	Created  bool
	Warnings []manifest.Problem
}

// Register stores a manifest as a version of its game, and promotes nothing. The error for a
// refused manifest lists every problem, and wraps them as manifest.Problems.
func (s *Service) Register(ctx context.Context, t store.Tenant, manifestJSON []byte) (Registration, error) {
	return s.RegisterHosted(ctx, t, manifestJSON, nil, nil)
}

// RegisterHosted is Register for a version that may have a module. Nothing is stored unless build accepts it.
func (s *Service) RegisterHosted(ctx context.Context, t store.Tenant, manifestJSON []byte, module *ModuleSource, build Builder) (Registration, error) {
	m, err := manifest.Parse(manifestJSON)
	if err != nil {
		return Registration{}, fault.New(fault.Invalid, "the manifest was refused:\n%v", err).Because(err)
	}
	if err := module.check(); err != nil {
		return Registration{}, err
	}
	digest, created := sha256.Sum256(m.JSON), false
	stored, err := s.DescribeVersion(ctx, t, m.ID, m.Version)
	if fault.Is(err, fault.NotFound) {
		if created, err = s.createVersion(ctx, t, m, digest[:], module, build); err == nil {
			stored, err = s.DescribeVersion(ctx, t, m.ID, m.Version)
		}
	}
	if err != nil {
		return Registration{}, err
	}
	if other := stored.difference(digest[:], module.digest()); other != "" {
		return Registration{}, fault.New(fault.Conflict,
			"version %q of %s is registered %s, and versions never change; give this manifest a new version", m.Version, m.ID, other)
	}
	return Registration{VersionDetail: stored, Created: created, Warnings: m.Warnings()}, nil
}

// createVersion reports false if another call stored the version first.
func (s *Service) createVersion(ctx context.Context, t store.Tenant, m *manifest.Manifest, digest []byte, module *ModuleSource, build Builder) (created bool, err error) {
	var program policyrunner.Program
	if module != nil {
		if program, err = build(ctx, m, *module); err != nil {
			return false, refusedModule(err)
		}
	}
	err = s.store.Tx(ctx, t, func(q *db.Queries) error {
		if err := q.EnsureGame(ctx, m.ID); err != nil {
			return err
		}
		added, err := q.CreateManifestVersion(ctx, db.CreateManifestVersionParams{
			ID: store.NewID("v"), Game: m.ID, Version: m.Version, Title: m.Title, Manifest: m.JSON, Digest: digest,
		})
		if created = added > 0; err != nil || !created || module == nil {
			return err
		}
		return q.CreateModule(ctx, db.CreateModuleParams{
			Game: m.ID, Version: m.Version, Runtime: program.Runtime, Code: program.Code, SourceMap: program.SourceMap, Digest: module.digest(),
		})
	})
	return created, err
}

// difference says how the stored version differs from one with these digests, or nothing.
func (v VersionInfo) difference(manifestDigest, moduleDigest []byte) string {
	switch {
	case !bytes.Equal(v.Digest, manifestDigest):
		return "with other content"
	case bytes.Equal(v.ModuleDigest, moduleDigest):
		return ""
	case v.ModuleDigest == nil:
		return "without a module"
	case moduleDigest == nil:
		return "with a module"
	}
	return "with another module"
}

// DescribeVersion returns a registered version, whether or not it was ever promoted.
func (s *Service) DescribeVersion(ctx context.Context, t store.Tenant, game, version string) (VersionDetail, error) {
	derived, err := s.Version(ctx, t, game, version)
	if err != nil {
		return VersionDetail{}, err
	}
	q := s.store.For(t)
	row, err := q.GetManifestVersion(ctx, db.GetManifestVersionParams{Game: game, Version: version})
	if err != nil {
		return VersionDetail{}, err
	}
	fields, err := freeText(ctx, q, derived.Manifest)
	return VersionDetail{VersionInfo: VersionInfo(row), Surface: derived, FreeText: fields}, err
}

// ListVersions returns a game's versions, newest first. The cursor is the ID.
func (s *Service) ListVersions(ctx context.Context, t store.Tenant, game string, page Page) ([]VersionInfo, error) {
	q := s.store.For(t)
	rows, err := q.ListManifestVersions(ctx, db.ListManifestVersionsParams{Game: game, Before: page.After, PageSize: page.Size})
	if err == nil && len(rows) == 0 {
		_, err = getGame(ctx, q, game)
	}
	return convert(rows, func(row db.ListManifestVersionsRow) VersionInfo { return VersionInfo(row) }), err
}
