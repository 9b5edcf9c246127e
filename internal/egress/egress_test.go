package egress

import (
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var loopback = []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}

// Nothing here is dialled.
func TestWhichAddressesArePublic(t *testing.T) {
	for text := range strings.FieldsSeq(`0.0.0.0 0.1.2.3 127.0.0.1 127.9.9.9 10.0.0.1 172.16.0.1 172.31.255.255 192.168.1.1
		169.254.1.1 100.64.0.1 100.127.255.255 192.0.0.1 192.0.2.1 198.19.0.1 203.0.113.1 224.0.0.1 240.0.0.1 255.255.255.255
		:: ::1 ::10.0.0.1 ::ffff:10.0.0.1 ::ffff:127.0.0.1 64:ff9b::10.0.0.1 2002:a00:1:: 2001::1 2001:db8::1
		fc00::1 fd00::1 fe80::1 fe80::1%eth0 fec0::1 ff02::1`) {
		assert.False(t, public(netip.MustParseAddr(text)), text)
	}
	assert.False(t, public(netip.Addr{}))
	for text := range strings.FieldsSeq(`11.0.0.1 100.128.0.1 172.32.0.1 198.20.0.1 ::ffff:11.0.0.1 2600::1 2001:200::1`) {
		assert.True(t, public(netip.MustParseAddr(text)), text)
	}
}

func TestLoopbackIsReachedOnlyIfAllowed(t *testing.T) {
	for name, start := range map[string]func(*httptest.Server){"http": (*httptest.Server).Start, "https": (*httptest.Server).StartTLS} {
		t.Run(name, func(t *testing.T) {
			var connections atomic.Int32
			server := httptest.NewUnstartedServer(http.RedirectHandler("/elsewhere", http.StatusFound))
			server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
				if state == http.StateNew {
					connections.Add(1)
				}
			}
			start(server)
			defer server.Close()
			get := func(url string, allow []netip.Prefix) (int, error) {
				client := Client(allow)
				client.Transport.(*http.Transport).TLSClientConfig = server.Client().Transport.(*http.Transport).TLSClientConfig
				res, err := client.Get(url)
				if err != nil {
					return 0, err
				}
				return res.StatusCode, res.Body.Close()
			}

			for _, url := range []string{server.URL, strings.Replace(server.URL, "127.0.0.1", "localhost", 1)} {
				for _, allow := range [][]netip.Prefix{nil, {netip.MustParsePrefix("127.0.0.2/32")}} {
					_, err := get(url, allow)
					require.ErrorIs(t, err, ErrRefused)
				}
			}
			status, err := get(server.URL, loopback)
			require.NoError(t, err)
			assert.Equal(t, http.StatusFound, status, "the redirect is not followed")
			assert.EqualValues(t, 1, connections.Load())
		})
	}
}

func TestAnAllowedServerStillNeedsACertificate(t *testing.T) {
	server := httptest.NewTLSServer(http.NotFoundHandler())
	defer server.Close()
	_, err := Client(loopback).Get(server.URL) //nolint:bodyclose // there is no response
	assert.ErrorContains(t, err, "certificate")
}
