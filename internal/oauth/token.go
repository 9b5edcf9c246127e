package oauth

import (
	"errors"
	"net/http"
	"net/url"

	"github.com/ory/fosite"

	"github.com/seatline/seatline/internal/store/secret"
)

// secretParameter says where each grant type has its secret.
var secretParameter = map[string]string{"authorization_code": "code", "refresh_token": "refresh_token"}

func (s *Server) token(w http.ResponseWriter, r *http.Request) error {
	if err := s.checkClient(r); err != nil {
		return err
	}
	response, err := s.exchange(w, r)
	if errors.Is(err, errRaced) {
		// Another call came first. Read again, this one is a replay like any other.
		response, err = s.exchange(w, r)
	}
	if err != nil {
		return err
	}
	writeJSON(w, http.StatusOK, map[string]any{
		"token_type": "Bearer", "access_token": response.GetAccessToken(), "expires_in": int(accessLife.Seconds()),
		"refresh_token": response.GetExtra("refresh_token"),
	})
	return nil
}

func (s *Server) exchange(w http.ResponseWriter, r *http.Request) (fosite.AccessResponder, error) {
	ctx, form := r.Context(), r.PostForm
	parameter, ok := secretParameter[form.Get("grant_type")]
	if !ok {
		return nil, invalid("unsupported_grant_type", "grant_type must be authorization_code or refresh_token.")
	}
	g, err := s.findGrant(ctx, form.Get(parameter))
	if err != nil {
		return nil, err
	}
	if g.kind == "" {
		return nil, invalid("invalid_grant", "The %s is unknown, has expired or was revoked. Sign in again.", parameter)
	}
	// OAuth 2.1 lets a client leave it out, since PKCE does its job.
	if form.Get("redirect_uri") == "" {
		form.Set("redirect_uri", g.RedirectUri)
	}
	provider := g.provider()
	request, err := provider.NewAccessRequest(ctx, r, &fosite.DefaultSession{})
	if err != nil {
		return nil, err
	}
	// fosite ignores the resource. A call that names none gets the grant's.
	if asked := form.Get("resource"); asked != "" {
		if game, err := s.locate(ctx, asked); err != nil {
			return nil, err
		} else if game.site.Tenant != g.tenant || game.id != g.Game {
			return nil, errOtherTarget
		}
	}
	if g.kind == secret.RefreshToken {
		if err := s.allow(ctx, w, refreshRate, g.Connection); err != nil {
			return nil, err
		}
	}
	response, err := provider.NewAccessResponse(ctx, request)
	return response, cause(err)
}

// revoke ends the connection of either kind of token. As RFC 7009 has it, an unknown token is no error.
func (s *Server) revoke(_ http.ResponseWriter, r *http.Request) error {
	if err := s.checkClient(r); err != nil {
		return err
	}
	if r.PostForm.Get("token") == "" {
		return invalid("invalid_request", "token is missing.")
	}
	g, err := s.findGrant(r.Context(), r.PostForm.Get("token"))
	if err != nil {
		return err
	}
	// fosite would pass over a spent token, and leave its connection alive.
	g.spent = false
	// Its writer is not used either, which answers 200 when the storage has failed.
	return g.provider().NewRevocationRequest(r.Context(), r)
}

// checkClient reads the form, and tells a client that we have forgotten to register again. A
// metadata document is not fetched: the grant names its client, and must outlast the document's outage.
func (s *Server) checkClient(r *http.Request) error {
	if err := parseForm(r); err != nil {
		return err
	}
	if len(r.PostForm) == 0 {
		return invalid("invalid_request", "The body must be a form, of type application/x-www-form-urlencoded.")
	}
	// Every client is public, so an assertion is ignored as a secret is.
	r.PostForm.Del("client_assertion_type")
	id := r.PostForm.Get("client_id")
	if user, _, ok := r.BasicAuth(); ok {
		id, _ = url.QueryUnescape(user) // one that is malformed is empty
	}
	if id == "" {
		return invalid("invalid_client", "client_id is missing.")
	}
	if isDocumentID(id) {
		return nil
	}
	_, err := s.findClient(r.Context(), id)
	return err
}
