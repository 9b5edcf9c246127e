package matchlog

import (
	"context"
	"log/slog"

	"github.com/seatline/seatline/internal/lobby"
	"github.com/seatline/seatline/internal/masterkey"
	"github.com/seatline/seatline/internal/matchlog/entry"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/tenants"
)

// Service is safe for concurrent use. Reading needs only Store and Tenants.
type Service struct {
	Store     *store.Store
	Tenants   *tenants.Service
	Lobby     *lobby.Service
	MasterKey masterkey.Ring
	PublicURL string
	Log       *slog.Logger
}

// authority is the name in a tenant's keys.
func (s *Service) authority(ctx context.Context, t store.Tenant) (string, error) {
	site, err := s.Tenants.Site(ctx, t)
	return entry.Authority(site.Handle()), err
}
