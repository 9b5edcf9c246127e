package signin

import (
	"context"
	"net/netip"

	"github.com/seatline/seatline/internal/store"
)

func (s *Service) AllowCode(ctx context.Context, t store.Tenant, from netip.Addr) error {
	return s.allow(ctx, codeTries, t, from)
}
