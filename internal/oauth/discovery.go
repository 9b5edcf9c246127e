package oauth

import (
	"errors"
	"net/http"
	"strings"
)

const resourceMetadataPath = "/.well-known/oauth-protected-resource"

var (
	grantTypes    = []string{"authorization_code", "refresh_token"}
	responseTypes = []string{"code"}
)

// describeServer answers as RFC 8414 has it.
func (s *Server) describeServer(w http.ResponseWriter, _ *http.Request) error {
	writeJSON(w, http.StatusOK, map[string]any{
		"issuer":                 s.issuer,
		"authorization_endpoint": s.issuer + "/authorize",
		"token_endpoint":         s.issuer + "/token",
		"registration_endpoint":  s.issuer + "/register",
		"revocation_endpoint":    s.issuer + "/revoke",

		"grant_types_supported":                          grantTypes,
		"response_types_supported":                       responseTypes,
		"response_modes_supported":                       []string{"query"},
		"code_challenge_methods_supported":               []string{"S256"},
		"token_endpoint_auth_methods_supported":          []string{noAuthentication},
		"revocation_endpoint_auth_methods_supported":     []string{noAuthentication},
		"client_id_metadata_document_supported":          true,
		"authorization_response_iss_parameter_supported": true,
	})
	return nil
}

// describeResource answers as RFC 9728 has it.
func (s *Server) describeResource(w http.ResponseWriter, r *http.Request) error {
	game, err := s.locate(r.Context(), s.issuer+strings.TrimPrefix(r.URL.Path, resourceMetadataPath))
	if errors.Is(err, errTarget) {
		return refusal(http.StatusNotFound, "not_found", "There is no game at this path.")
	} else if err != nil {
		return err
	}
	writeJSON(w, http.StatusOK, map[string]any{
		"resource":                 game.site.MCPURL(s.issuer, game.id),
		"resource_name":            game.site.Name,
		"authorization_servers":    []string{s.issuer},
		"bearer_methods_supported": []string{"header"},
	})
	return nil
}
