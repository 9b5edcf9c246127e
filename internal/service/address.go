package service

import (
	"net/http"
	"net/netip"

	"github.com/go-chi/chi/v5/middleware"
)

// clientAddress notes who sent each request. X-Forwarded-For counts only as far as trusted proxies wrote it.
func clientAddress(trusted []netip.Prefix) func(http.Handler) http.Handler {
	if len(trusted) == 0 {
		return middleware.ClientIPFromRemoteAddr
	}
	var proxies []string
	for _, network := range trusted {
		proxies = append(proxies, network.String())
	}
	return middleware.ClientIPFromXFF(proxies...)
}
