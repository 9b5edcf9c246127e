package web

import (
	"net"
	"net/http"
	"net/url"
	"regexp"
)

var proxyHeader = regexp.MustCompile(`(?i)forwarded|^via$|-ip$|^(cf|tailscale|ngrok)-|^x-original-`)

// Direct is false through a tunnel or proxy, which connects from this machine on a stranger's behalf,
// and for a stranger's page whose name has been pointed here.
func Direct(r *http.Request) bool {
	for name := range r.Header {
		if proxyHeader.MatchString(name) {
			return false
		}
	}
	return Loopback(r.RemoteAddr) && Loopback(r.Host)
}

// Loopback reports whether a host, with or without a port, is this machine.
func Loopback(address string) bool {
	host := (&url.URL{Host: address}).Hostname()
	return host == "localhost" || net.ParseIP(host).IsLoopback()
}
