package lobby

import (
	"context"

	"github.com/seatline/seatline/internal/commanders"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
	"github.com/seatline/seatline/internal/tenants"
)

// Clocks.
const (
	Realtime = "realtime"
	Lockstep = "lockstep"
)

// ErrNotFound is also the answer for another tenant's match.
var ErrNotFound = fault.New(fault.NotFound, "this key's environment has no such match")

// Service is safe for concurrent use.
type Service struct {
	Store      *store.Store
	Tenants    *tenants.Service
	Commanders *commanders.Service
}

// find returns a match with the manifest that it is pinned to.
func (s *Service) find(ctx context.Context, t store.Tenant, id string) (db.Match, *manifest.Manifest, error) {
	row, err := s.Store.For(t).GetMatch(ctx, id)
	if store.IsNotFound(err) {
		err = ErrNotFound
	}
	if err != nil {
		return row, nil, err
	}
	version, err := s.Tenants.Version(ctx, t, row.Game, row.Version)
	if err != nil {
		return row, nil, err
	}
	return row, version.Manifest, nil
}
