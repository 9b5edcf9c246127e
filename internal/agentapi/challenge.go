package agentapi

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/go-chi/chi/v5"
)

// bearer returns the request's token, or "" if it has none.
func bearer(r *http.Request) string {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}

// challenge tells a client where to learn how to sign in (RFC 9728). Only a token that was sent is an error (RFC 6750).
func (e *edge) challenge(r *http.Request) string {
	metadata := url.URL{
		Scheme: e.PublicURL.Scheme, Host: e.PublicURL.Host,
		Path: "/.well-known/oauth-protected-resource/g/" + chi.URLParam(r, "studio") + "/" + chi.URLParam(r, "game") + "/mcp",
	}
	challenge := `Bearer resource_metadata="` + metadata.String() + `"`
	if bearer(r) != "" {
		challenge += `, error="invalid_token"`
	}
	return challenge
}
