package egress

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"syscall"
	"time"
)

const (
	timeout        = 5 * time.Second
	maxHeaderBytes = 32 << 10
)

// ErrRefused is in the error of a request that was never sent.
var ErrRefused = errors.New("only public HTTPS addresses can be reached, unless the operator allows others")

// Client follows no redirect, uses no proxy and gives up after 5 s. Callers limit the body that they read.
func Client(allow []netip.Prefix) *http.Client {
	allowed := func(a netip.Addr) bool {
		return slices.ContainsFunc(allow, func(p netip.Prefix) bool { return p.Contains(a) })
	}
	secure := dialer(func(a netip.Addr) bool { return public(a) || allowed(a) })
	transport := &http.Transport{DialContext: dialer(allowed).DialContext, DisableKeepAlives: true, MaxResponseHeaderBytes: maxHeaderBytes}
	transport.DialTLSContext = func(ctx context.Context, network, address string) (net.Conn, error) {
		return (&tls.Dialer{NetDialer: secure, Config: transport.TLSClientConfig}).DialContext(ctx, network, address)
	}
	return &http.Client{
		Transport: transport, Timeout: timeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

func dialer(may func(netip.Addr) bool) *net.Dialer {
	return &net.Dialer{Timeout: timeout, Control: func(_, address string, _ syscall.RawConn) error {
		if to, err := netip.ParseAddrPort(address); err != nil || !may(to.Addr().Unmap()) {
			return ErrRefused
		}
		return nil
	}}
}
