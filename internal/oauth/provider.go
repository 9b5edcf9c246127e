package oauth

import (
	"context"
	"errors"
	"net/url"

	"github.com/ory/fosite"
	"github.com/ory/fosite/handler/oauth2"
	"github.com/ory/fosite/handler/pkce"

	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/secret"
)

// provider is fosite for one call. It is a few structs, and its Config is not safe to share.
func (g *grant) provider() *fosite.Fosite {
	config := &fosite.Config{
		AuthorizeCodeLifespan: codeLife, AccessTokenLifespan: accessLife, RefreshTokenLifespan: refreshLife,
		EnforcePKCE: true,
		// Without this, only the scope offline_access would earn a refresh token.
		RefreshTokenScopes: []string{},
	}
	mint := secrets{g.tenant}
	code := &oauth2.AuthorizeExplicitGrantHandler{
		AccessTokenStrategy: mint, RefreshTokenStrategy: mint, AuthorizeCodeStrategy: mint, CoreStorage: g, TokenRevocationStorage: g, Config: config,
	}
	proof := &pkce.Handler{AuthorizeCodeStrategy: mint, Storage: g, Config: config}
	refresh := &oauth2.RefreshTokenGrantHandler{AccessTokenStrategy: mint, RefreshTokenStrategy: mint, TokenRevocationStorage: g, Config: config}

	config.AuthorizeEndpointHandlers = fosite.AuthorizeEndpointHandlers{code, proof}
	// The proof comes first, so that one who has only seen a code cannot end its connection by replaying it.
	config.TokenEndpointHandlers = fosite.TokenEndpointHandlers{proof, code, refresh}
	config.RevocationHandlers = fosite.RevocationHandlers{
		&oauth2.TokenRevocationHandler{AccessTokenStrategy: mint, RefreshTokenStrategy: mint, TokenRevocationStorage: g},
	}
	return fosite.NewOAuth2Provider(g, config)
}

// request is the grant in fosite's terms. It has no scopes: what an agent may do is set on its commander.
func (g *grant) request() *fosite.Request {
	r := fosite.NewRequest()
	r.Client, r.Session = publicClient(g.ClientID), &fosite.DefaultSession{}
	r.Form = url.Values{"redirect_uri": {g.RedirectUri}, "code_challenge": {g.Challenge}, "code_challenge_method": {"S256"}}
	return r
}

func publicClient(id string) fosite.Client {
	return &fosite.DefaultClient{ID: id, Public: true, GrantTypes: grantTypes, ResponseTypes: responseTypes}
}

// cause returns the storage's own error, which fosite wraps as a failure of the server.
func cause(err error) error {
	if e, ok := errors.AsType[*fosite.RFC6749Error](err); ok && e.ErrorField == fosite.ErrServerError.ErrorField && e.Cause() != nil {
		return e.Cause()
	}
	return err
}

// secrets makes a tenant's codes and tokens. What fosite calls a signature is the digest.
type secrets struct{ tenant store.Tenant }

func (s secrets) generate(kind secret.Kind) (text, signature string, err error) {
	text, digest := secret.New(kind, s.tenant)
	return text, string(digest), nil
}

func signatureOf(text string) string {
	_, _, digest, _ := secret.Parse(text)
	return string(digest)
}

func (s secrets) GenerateAuthorizeCode(context.Context, fosite.Requester) (string, string, error) {
	return s.generate(secret.AuthCode)
}

func (s secrets) GenerateAccessToken(context.Context, fosite.Requester) (string, string, error) {
	return s.generate(secret.AccessToken)
}

func (s secrets) GenerateRefreshToken(context.Context, fosite.Requester) (string, string, error) {
	return s.generate(secret.RefreshToken)
}

func (secrets) AuthorizeCodeSignature(_ context.Context, text string) string {
	return signatureOf(text)
}
func (secrets) AccessTokenSignature(_ context.Context, text string) string  { return signatureOf(text) }
func (secrets) RefreshTokenSignature(_ context.Context, text string) string { return signatureOf(text) }

// A secret that was found is valid: PostgreSQL has judged its age.

func (secrets) ValidateAuthorizeCode(context.Context, fosite.Requester, string) error { return nil }
func (secrets) ValidateAccessToken(context.Context, fosite.Requester, string) error   { return nil }
func (secrets) ValidateRefreshToken(context.Context, fosite.Requester, string) error  { return nil }
