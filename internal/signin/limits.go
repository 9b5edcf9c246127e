package signin

import (
	"context"
	"math"
	"net/netip"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/store"
)

type rate struct {
	perSecond float64
	burst     int
}

// limit is how often strangers may try something at one tenant: from one network, and in all.
type limit struct {
	name            string
	network, tenant rate
}

var (
	// A year of guessing at the tenant's full rate, against 10,000 live codes, succeeds with a chance of 0.6%.
	// It takes 120 networks to use that rate up, and it is back as soon as they stop.
	codeTries = limit{"code", rate{1.0 / 6, 10}, rate{20, 200}}
	// Each of these costs up to three requests to the studio's provider.
	openIDSteps = limit{"openid", rate{0.5, 40}, rate{60, 600}}
)

// allow asks for the network first, so that a guesser who is refused takes nothing from the others.
func (s *Service) allow(ctx context.Context, l limit, t store.Tenant, from netip.Addr) error {
	key := "signin:" + l.name + ":" + t.Studio + ":" + t.Env
	ok, wait := s.Limits.Allow(ctx, key+":"+network(from), l.network.perSecond, l.network.burst)
	if ok {
		ok, wait = s.Limits.Allow(ctx, key, l.tenant.perSecond, l.tenant.burst)
	}
	if !ok {
		return fault.New(fault.RateLimited, "there have been too many tries; wait %.0f s and try again", math.Ceil(wait.Seconds()))
	}
	return nil
}

// network counts a whole IPv6 site as one, since one person can hold that many addresses.
func network(from netip.Addr) string {
	if from = from.Unmap(); from.Is6() {
		return netip.PrefixFrom(from, 48).Masked().String()
	}
	return from.String()
}
