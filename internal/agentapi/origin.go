package agentapi

import (
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"github.com/seatline/seatline/internal/fault"
)

// checkOrigin refuses what a hostile page could make a browser send: a request from another origin,
// or one to a name of its own that it has pointed at us.
func checkOrigin(public *url.URL, r *http.Request) error {
	host := (&url.URL{Host: r.Host}).Hostname()
	if _, err := netip.ParseAddr(host); err != nil && !strings.EqualFold(host, public.Hostname()) && !loopback(host) {
		return fault.New(fault.Forbidden, "the Host header is not this service's public name, %s", public.Host)
	}
	header := r.Header.Get("Origin")
	if header == "" {
		return nil
	}
	origin, err := url.Parse(header)
	if err == nil && (origin.Scheme == public.Scheme && strings.EqualFold(origin.Host, public.Host) || loopback(origin.Hostname()) && loopback(public.Hostname())) {
		return nil
	}
	return fault.New(fault.Forbidden, "pages of other origins cannot call this endpoint")
}

func loopback(host string) bool {
	address, _ := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || address.IsLoopback()
}
