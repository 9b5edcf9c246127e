package servicetest

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"github.com/stretchr/testify/require"
	"golang.org/x/oauth2"

	"github.com/seatline/seatline/internal/oauth"
)

// NoRedirects is HTTP, but returns a redirect instead of following it.
var NoRedirects = &http.Client{
	Transport: HTTP.Transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// Connection is an OAuth client's first tokens, with what it needs to refresh them.
type Connection struct {
	*oauth2.Token
	Config *oauth2.Config
}

// SignIn gets a connection through the real endpoints. With no roles, it has all of the commander's.
func (s *Studio) SignIn(c *Commander, roles ...string) Connection {
	s.t.Helper()
	const callback = "http://127.0.0.1/callback"
	issuer, _, _ := strings.Cut(c.GetMcpUrl(), "/g/")
	client, err := oauthex.RegisterClient(s.t.Context(), issuer+"/register",
		&oauthex.ClientRegistrationMetadata{ClientName: "servicetest", RedirectURIs: []string{callback}}, HTTP)
	require.NoError(s.t, err)
	config := &oauth2.Config{ClientID: client.ClientID, RedirectURL: callback, Endpoint: oauth2.Endpoint{
		AuthURL: issuer + "/authorize", TokenURL: issuer + "/token", AuthStyle: oauth2.AuthStyleInParams,
	}}
	verifier, resource := oauth2.GenerateVerifier(), oauth2.SetAuthURLParam("resource", c.GetMcpUrl())
	answer := s.Consent(config.AuthCodeURL("", oauth2.S256ChallengeOption(verifier), resource), c, roles...)
	token, err := config.Exchange(context.WithValue(s.t.Context(), oauth2.HTTPClient, HTTP), answer.Get("code"), oauth2.VerifierOption(verifier), resource)
	require.NoError(s.t, err)
	return Connection{token, config}
}

// Consent opens a client's authorization URL, approves as the consent page would, and returns what the client is sent.
func (s *Studio) Consent(authorizeURL string, c *Commander, roles ...string) url.Values {
	s.t.Helper()
	res, err := NoRedirects.Get(authorizeURL)
	require.NoError(s.t, err)
	require.NoError(s.t, res.Body.Close())
	page, err := res.Location()
	require.NoError(s.t, err, res.Status)
	if len(roles) == 0 {
		roles = c.GetRoles()
	}
	server := oauth.New(oauth.Config{Store: s.service.Store, PublicURL: page, Log: s.service.Log})
	redirect, err := server.Approve(s.t.Context(), s.Tenant, c.GetGame(), page.Query().Get("request"), c.GetId(), roles)
	require.NoError(s.t, err, page)
	back, err := url.Parse(redirect)
	require.NoError(s.t, err)
	return back.Query()
}
