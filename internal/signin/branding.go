package signin

import (
	"context"
	"regexp"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

var colourShape = regexp.MustCompile(`^(#[0-9a-fA-F]{6})?$`)

// SetBranding replaces the colours of a tenant's pages.
func (s *Service) SetBranding(ctx context.Context, t store.Tenant, b *pb.Branding) error {
	if err := fault.Join(checkColour("accent", b.GetAccent()), checkColour("darkAccent", b.GetDarkAccent())); err != nil {
		return fault.Under("branding", err)
	}
	return s.Store.For(t).SetBranding(ctx, db.SetBrandingParams{Accent: b.GetAccent(), DarkAccent: b.GetDarkAccent()})
}

func checkColour(field, colour string) error {
	if !colourShape.MatchString(colour) {
		return fault.New(fault.Invalid, `%s must be # and six hex digits, such as "#0f766e"`, field)
	}
	return nil
}

// Branding is empty until it is set.
func (s *Service) Branding(ctx context.Context, t store.Tenant) (*pb.Branding, error) {
	row, err := s.Store.For(t).GetBranding(ctx)
	if store.IsNotFound(err) {
		err = nil
	}
	return &pb.Branding{Accent: row.Accent, DarkAccent: row.DarkAccent}, err
}
