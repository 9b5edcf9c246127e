package oauth_test

import (
	"fmt"
	"net/http"
	"net/netip"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/service"
)

// exhaust repeats a call until it is limited, and returns how many passed.
func (r *rig) exhaust(call func(n int) reply) int {
	r.t.Helper()
	for n := range 2000 {
		if got := call(n); got.status == http.StatusTooManyRequests {
			assert.NotEmpty(r.t, got.header.Get("Retry-After"))
			return n
		}
	}
	require.FailNow(r.t, "the call has no limit")
	return 0
}

func TestEveryEndpointIsLimitedWhateverAddressTheCallerClaims(t *testing.T) {
	r := newRig(t)
	for path, method := range map[string]string{"/register": "POST", "/authorize": "GET", "/token": "POST", "/revoke": "POST", resourceMetadata: "GET"} {
		passed := r.exhaust(func(n int) reply {
			return r.send(method, path, "", "X-Forwarded-For", fmt.Sprintf("2001:db8:%d::1", n))
		})
		assert.GreaterOrEqual(t, passed, 59, path)
	}
}

func TestBehindATrustedProxyEachCallerHasItsOwnLimit(t *testing.T) {
	r := newRig(t)
	r.url = r.AddAPI(func(api *service.API) { api.TrustedProxies = []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")} }).URL
	from := func(forwarded string) reply {
		return r.send(http.MethodPost, "/register", "", "X-Forwarded-For", forwarded)
	}
	// Neither what a caller puts first nor the end of its IPv6 address makes it another caller.
	r.exhaust(func(n int) reply { return from(fmt.Sprintf("2001:db8:%[1]d::1, 2001:db8::%[1]d", n)) })
	assert.GreaterOrEqual(t, r.exhaust(func(int) reply { return from("2001:db8:0:1::1") }), 60)
}

func TestOneConnectionCannotRefreshWithoutEnd(t *testing.T) {
	r := newRig(t)
	_, refresh := r.connect()
	assert.InDelta(t, 30, r.exhaust(func(int) reply {
		got := r.refresh(refresh, nil)
		if got.status != http.StatusTooManyRequests {
			_, refresh = r.tokens(got)
		}
		return got
	}), 1)
	_, another := r.connect()
	r.tokens(r.refresh(another, nil))
}
