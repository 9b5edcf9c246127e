package oauth_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEveryClientIsRegisteredAsPublic(t *testing.T) {
	r := newRig(t)
	got := r.send(http.MethodPost, "/register", `{"redirect_uris": ["https://client.example/cb"], "logo_uri": "unread",
		"token_endpoint_auth_method": "private_key_jwt", "grant_types": ["authorization_code", "client_credentials"]}`)
	assert.Equal(t, http.StatusCreated, got.status)
	assert.Equal(t, "none", got.text("token_endpoint_auth_method"))
	assert.Equal(t, []any{"authorization_code", "refresh_token"}, got.fields["grant_types"])
	assert.Equal(t, "Unnamed client", got.text("client_name"))
	assert.NotContains(t, got.fields, "client_secret")
}

func TestBadRegistrationsAreRefused(t *testing.T) {
	r := newRig(t)
	for _, name := range []string{"a\x00b", "a\nb", "a\x1b[0m", "a\u202eb", "a\u2066b", "a\u200fb", "a\u200bb", "a\u2028b", strings.Repeat("é", 101)} {
		r.refused("invalid_client_metadata", r.register(name, callback))
	}
	for _, body := range []string{"", "[]", `{"redirect_uris": "x"}`, "{\"client_name\": \"\xff\"}", `{"x": "` + strings.Repeat("x", 16<<10) + `"}`} {
		r.refused("invalid_client_metadata", r.send(http.MethodPost, "/register", body))
	}
	for _, redirects := range [][]string{nil, {callback, "javascript:alert(1)"}, slices.Repeat([]string{callback}, 11)} {
		r.refused("invalid_redirect_uri", r.register("Helper", redirects...))
	}
	assert.Equal(t, 1, r.sql("SELECT FROM oauth_clients"))
	assert.Equal(t, "<b>助手</b> مساعد", r.register("<b>助手</b> مساعد", callback).text("client_name"))
}

func TestTheTableOfClientsIsBounded(t *testing.T) {
	r := newRig(t)
	assert.Equal(t, r.client, r.register("Helper", callback).text("client_id"), "the same metadata is the same client")
	_, refresh := r.connect()
	idle := r.register("Idle", callback).text("client_id")
	assert.NotEqual(t, r.client, idle)

	r.sql("INSERT INTO oauth_clients (id, name, redirect_uris) SELECT n, '', '{}' FROM generate_series(1, 10050) n")
	r.ask(with{"client_id": r.register("Newest", callback).text("client_id")})
	assert.Equal(t, 10_000, r.sql("SELECT FROM oauth_clients WHERE NOT used"))
	r.refused("invalid_client", r.refresh(refresh, with{"client_id": idle}))
	r.tokens(r.refresh(refresh, nil))

	r.pass("366 days")
	r.register("Later", callback)
	assert.Zero(t, r.sql("SELECT FROM oauth_clients WHERE used"))
}
