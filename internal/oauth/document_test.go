package oauth_test

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/go-chi/chi/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/egress"
	"github.com/seatline/seatline/internal/oauth"
	"github.com/seatline/seatline/internal/tenants"
)

// publisher serves clients' metadata documents on loopback.
type publisher struct {
	*httptest.Server
	fetches atomic.Int32
}

func newPublisher(t *testing.T) *publisher {
	p := &publisher{}
	p.Server = httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		p.fetches.Add(1)
		id, name, redirect, more := "https://"+r.Host+r.URL.Path, "Published", "http://127.0.0.1/callback", ""
		switch r.URL.Path {
		case "/several-methods":
			more = `, "token_endpoint_auth_method": "private_key_jwt", "token_endpoint_auth_methods_supported": ["private_key_jwt", "none"]`
		case "/key-only":
			more = `, "token_endpoint_auth_method": "private_key_jwt"`
		case "/another-id":
			id += "2"
		case "/bidi":
			name = "a\u202eb"
		case "/script":
			redirect = "javascript:alert(1)"
		case "/large":
			more = strings.Repeat(" ", 5<<10)
		case "/moved":
			w.Header().Set("Location", "/good")
			w.WriteHeader(http.StatusFound)
		case "/missing":
			w.WriteHeader(http.StatusNotFound)
		}
		fmt.Fprintf(w, `{"client_id": %q, "client_name": %q, "redirect_uris": [%q]%s}`, id, name, redirect, more)
	}))
	t.Cleanup(p.Close)
	return p
}

// trusting returns the rig as seen through a replica of /authorize that may reach the publisher, and trusts its certificate.
func (r *rig) trusting(p *publisher) *rig {
	client := egress.Client([]netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")})
	client.Transport.(*http.Transport).TLSClientConfig = p.Client().Transport.(*http.Transport).TLSClientConfig
	mux := chi.NewRouter()
	oauth.New(oauth.Config{
		Store: r.Store, Tenants: tenants.New(r.Store), Ephemeral: r.Ephemeral, PublicURL: parse(r.t, r.url), Egress: client, Log: r.Log,
	}).Mount(mux)
	server := httptest.NewServer(mux)
	r.t.Cleanup(server.Close)
	other := *r
	other.url = server.URL
	return &other
}

func TestAClientIsKnownByItsDocument(t *testing.T) {
	r, p := newRig(t), newPublisher(t)
	front := r.trusting(p)
	// ChatGPT's lists several methods.
	for _, path := range []string{"/good", "/several-methods"} {
		client := with{"client_id": p.URL + path}
		request, err := r.page.Request(t.Context(), r.studio.Tenant, tally, front.ask(client))
		require.NoError(t, err)
		assert.Equal(t, oauth.Request{ClientName: "Published", VerifiedDomain: "127.0.0.1", RedirectURI: callback}, request)
		front.stopped("redirect_uri", front.authorize(with{"client_id": p.URL + path, "redirect_uri": "https://other.example/"}))

		_, refresh := r.tokens(r.redeem(front.code(client), client))
		access, _ := r.tokens(r.refresh(refresh, client))
		assert.True(t, r.works(access))
	}
	assert.EqualValues(t, 2, p.fetches.Load(), "each is fetched once")
	assert.Equal(t, 2, r.sql("SELECT FROM connections WHERE client_name = 'Published' AND verified_domain = '127.0.0.1'"))
}

func TestBadDocumentsAreRefused(t *testing.T) {
	p := newPublisher(t)
	r := newRig(t).trusting(p)
	for _, id := range []string{p.URL, p.URL + "/", p.URL + "/a/../good", p.URL + "/good#x", strings.Replace(p.URL, "https", "http", 1) + "/good",
		strings.Replace(p.URL, "//", "//user@", 1) + "/good"} {
		r.stopped("not registered", r.authorize(with{"client_id": id}))
	}
	assert.Zero(t, p.fetches.Load())

	causes := map[string]string{
		"/key-only": "method none", "/another-id": "own URL", "/bidi": "client_name", "/script": "redirect URI",
		"/large": "could not be fetched", "/moved": "could not be fetched", "/missing": "could not be fetched",
	}
	for path, cause := range causes {
		r.stopped(cause, r.authorize(with{"client_id": p.URL + path}))
	}
	assert.EqualValues(t, len(causes), p.fetches.Load(), "the redirect is not followed")
}

func TestByDefaultNoDocumentIsFetchedFromLoopback(t *testing.T) {
	r := newRig(t)
	var connections atomic.Int32
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.Config.ConnState = func(net.Conn, http.ConnState) { connections.Add(1) }
	server.StartTLS()
	defer server.Close()
	r.stopped("could not be fetched", r.authorize(with{"client_id": server.URL + "/good"}))
	assert.Zero(t, connections.Load())
}
