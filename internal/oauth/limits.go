package oauth

import (
	"context"
	"net/http"
	"net/netip"
	"strconv"
	"time"

	"github.com/go-chi/chi/v5/middleware"
)

type rate struct {
	name      string
	perSecond float64
	burst     int
}

// These are for one address. A hosted client calls for all of its users from a few, but /authorize comes from a player's own.
var (
	discoveryRate = rate{"discovery", 20, 200}
	registerRate  = rate{"register", 1, 60}
	authorizeRate = rate{"authorize", 1, 60}
	tokenRate     = rate{"token", 20, 200}
	revokeRate    = rate{"revoke", 5, 60}
)

// refreshRate is for one connection, and bounds the rows that it can hold.
var refreshRate = rate{"refresh", 1.0 / 60, 30}

func (s *Server) allow(ctx context.Context, w http.ResponseWriter, limit rate, who string) error {
	ok, wait := s.cfg.Ephemeral.Allow(ctx, "oauth/"+limit.name+"/"+who, limit.perSecond, limit.burst)
	if ok {
		return nil
	}
	seconds := int(wait/time.Second) + 1
	w.Header().Set("Retry-After", strconv.Itoa(seconds))
	return refusal(http.StatusTooManyRequests, "too_many_requests", "There have been too many requests. Try again in %d s.", seconds)
}

// callerOf names who a request counts against. Those with no known address share one allowance.
func callerOf(r *http.Request) string {
	address := middleware.GetClientIPAddr(r.Context())
	if address.Is6() {
		// One subscriber has a whole /64.
		return netip.PrefixFrom(address, 64).Masked().String()
	}
	return address.String()
}
