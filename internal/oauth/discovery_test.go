package oauth_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
)

const resourceMetadata = "/.well-known/oauth-protected-resource"

func TestTheIssuerHasNoPathAndItsEndpointsAreWhereClientsGuess(t *testing.T) {
	r := newRig(t)
	got := r.send(http.MethodGet, "/.well-known/oauth-authorization-server", "")
	for field, want := range map[string]any{
		"issuer": r.url, "authorization_endpoint": r.url + "/authorize", "token_endpoint": r.url + "/token",
		"registration_endpoint": r.url + "/register", "revocation_endpoint": r.url + "/revoke",
		"code_challenge_methods_supported": []any{"S256"}, "token_endpoint_auth_methods_supported": []any{"none"},
		"client_id_metadata_document_supported": true, "authorization_response_iss_parameter_supported": true,
	} {
		assert.Equal(t, want, got.fields[field], field)
	}
}

func TestOnlyAPromotedGameHasResourceMetadata(t *testing.T) {
	r := newRig(t)
	got := r.send(http.MethodGet, resourceMetadata+"/g/acme.test/tally/mcp", "")
	assert.Equal(t, r.mcp, got.text("resource"))
	assert.Equal(t, []any{r.url}, got.fields["authorization_servers"])

	for _, path := range []string{
		"", "/", "/mcp", "/g/nobody.test/tally/mcp", "/g/acme.test/other/mcp", "/g/acme/tally/mcp", "/g/acme.test/tally", "/g/acme.test/%00/mcp",
	} {
		assert.Equal(t, http.StatusNotFound, r.send(http.MethodGet, resourceMetadata+path, "").status, path)
	}
}

func TestABrowserOnAnyOriginCanCallAllButAuthorize(t *testing.T) {
	r := newRig(t)
	for path, method := range map[string]string{
		"/register": "POST", "/token": "POST", "/revoke": "POST",
		"/.well-known/oauth-authorization-server": "GET", resourceMetadata: "GET", resourceMetadata + "/g/acme.test/tally/mcp": "GET",
	} {
		preflight := r.send(http.MethodOptions, path, "", "Origin", "https://client.example", "Access-Control-Request-Method", method)
		assert.Equal(t, http.StatusNoContent, preflight.status, path)
		assert.Equal(t, method, preflight.header.Get("Access-Control-Allow-Methods"), path)
		for _, got := range []reply{preflight, r.send(method, path, "")} {
			assert.Equal(t, "*", got.header.Get("Access-Control-Allow-Origin"), path)
			assert.Empty(t, got.header.Get("Access-Control-Allow-Credentials"), path)
		}
		assert.Equal(t, http.StatusMethodNotAllowed, r.send(http.MethodPut, path, "").status, path)
	}
	assert.Empty(t, r.authorize(nil).header.Get("Access-Control-Allow-Origin"))
}
