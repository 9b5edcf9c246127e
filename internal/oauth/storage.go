package oauth

import (
	"context"
	"errors"
	"time"

	"github.com/ory/fosite"

	"github.com/seatline/seatline/internal/store/db"
	"github.com/seatline/seatline/internal/store/secret"
)

// find answers fosite's look-ups from the row that the call has read.
func (g *grant) find(kind secret.Kind, signature string, ifSpent error) (fosite.Requester, error) {
	switch {
	case g.kind != kind || string(g.Digest) != signature:
		return nil, fosite.ErrNotFound
	case g.spent:
		return g.request(), ifSpent
	}
	return g.request(), nil
}

// GetClient is given only IDs that checkClient has passed.
func (g *grant) GetClient(_ context.Context, id string) (fosite.Client, error) {
	return publicClient(id), nil
}

func (g *grant) GetAuthorizeCodeSession(_ context.Context, signature string, _ fosite.Session) (fosite.Requester, error) {
	return g.find(secret.AuthCode, signature, fosite.ErrInvalidatedAuthorizeCode)
}

func (g *grant) GetPKCERequestSession(_ context.Context, signature string, _ fosite.Session) (fosite.Requester, error) {
	return g.find(secret.AuthCode, signature, nil)
}

func (g *grant) GetRefreshTokenSession(_ context.Context, signature string, _ fosite.Session) (fosite.Requester, error) {
	return g.find(secret.RefreshToken, signature, fosite.ErrInactiveToken)
}

func (g *grant) GetAccessTokenSession(_ context.Context, signature string, _ fosite.Session) (fosite.Requester, error) {
	return g.find(secret.AccessToken, signature, nil)
}

func (g *grant) CreateAuthorizeCodeSession(ctx context.Context, signature string, _ fosite.Requester) error {
	err := won(g.cfg.Store.For(g.tenant).ApproveAuthorization(ctx, db.ApproveAuthorizationParams{
		ID: g.ID, Digest: []byte(signature), Commander: g.Commander, Roles: g.Roles, Seconds: codeLife.Seconds(),
	}))
	if errors.Is(err, errRaced) {
		return errNoRequest
	}
	return err
}

// CreateRefreshTokenSession is fosite's last write of an exchange, and does all of them in one transaction.
func (g *grant) CreateRefreshTokenSession(ctx context.Context, refresh, access string, _ fosite.Requester) error {
	if g.kind == secret.AuthCode {
		return g.redeem(ctx, []byte(access), []byte(refresh))
	}
	return g.rotate(ctx, []byte(access), []byte(refresh))
}

// RevokeRefreshToken is called whenever RevokeAccessToken is, and ends both kinds.
func (g *grant) RevokeRefreshToken(ctx context.Context, _ string) error { return g.end(ctx) }

// These are done by the writes above.

func (*grant) InvalidateAuthorizeCodeSession(context.Context, string) error             { return nil }
func (*grant) RotateRefreshToken(context.Context, string, string) error                 { return nil }
func (*grant) CreateAccessTokenSession(context.Context, string, fosite.Requester) error { return nil }
func (*grant) RevokeAccessToken(context.Context, string) error                          { return nil }
func (*grant) DeleteAccessTokenSession(context.Context, string) error                   { return nil }
func (*grant) DeleteRefreshTokenSession(context.Context, string) error                  { return nil }

// The challenge is in the code's own row, and lasts as long: no failed attempt can remove it.

func (*grant) CreatePKCERequestSession(context.Context, string, fosite.Requester) error { return nil }
func (*grant) DeletePKCERequestSession(context.Context, string) error                   { return nil }

// No client authenticates, so no assertion is valid.

func (*grant) ClientAssertionJWTValid(context.Context, string) error { return fosite.ErrInvalidClient }
func (*grant) SetClientAssertionJWT(context.Context, string, time.Time) error {
	return fosite.ErrInvalidClient
}
