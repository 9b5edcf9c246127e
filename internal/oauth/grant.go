package oauth

import (
	"context"
	"errors"

	"github.com/seatline/seatline/internal/commanders"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
	"github.com/seatline/seatline/internal/store/secret"
)

// errRaced means that a grant was spent or revoked between its reading and its use.
var errRaced = errors.New("the grant has changed")

// grant is what the secret in one call stands for. It is also that call's storage for fosite.
type grant struct {
	*Server
	// kind is empty if the secret is unknown or has expired.
	kind   secret.Kind
	tenant store.Tenant
	spent  bool
	// A token fills in only Digest, Game, ClientID, Commander and Connection.
	db.Authorization
}

func (s *Server) findGrant(ctx context.Context, text string) (g *grant, err error) {
	kind, t, digest, _ := secret.Parse(text)
	g = &grant{Server: s, kind: kind, tenant: t}
	q := s.cfg.Store.For(t)
	switch kind {
	case secret.AuthCode:
		g.Authorization, err = q.GetAuthorizationByCode(ctx, digest)
		g.spent = g.Connection != ""
	case secret.RefreshToken:
		var row db.GetRefreshTokenRow
		row, err = q.GetRefreshToken(ctx, digest)
		g.Game, g.ClientID, g.Commander, g.Connection, g.spent = row.Game, row.ClientID, row.Commander, row.ID, row.Spent
	case secret.AccessToken:
		var row db.GetAccessTokenRow
		row, err = q.GetAccessToken(ctx, digest)
		g.ClientID, g.Commander, g.Connection = row.ClientID, row.Commander, row.ID
	default:
		return &grant{Server: s}, nil
	}
	if store.IsNotFound(err) {
		return &grant{Server: s}, nil
	}
	g.Digest = digest
	return g, err
}

// redeem spends a code, in the transaction that makes its connection.
func (g *grant) redeem(ctx context.Context, access, refresh []byte) error {
	err := g.cfg.Commanders.Connect(ctx, g.tenant, commanders.Grant{
		Commander: g.Commander, Roles: g.Roles, ClientID: g.ClientID, ClientName: g.ClientName, VerifiedDomain: g.VerifiedDomain, Life: refreshLife,
	}, func(q *db.Queries, connection string) error {
		if err := won(q.RedeemCode(ctx, db.RedeemCodeParams{Digest: g.Digest, Connection: connection, Seconds: codeMemory.Seconds()})); err != nil {
			return err
		}
		return g.issue(ctx, q, connection, access, refresh)
	})
	if fault.Is(err, fault.NotFound) || fault.Is(err, fault.Conflict) {
		return invalid("invalid_grant", "The commander has been removed or has lost a role since the player approved.")
	}
	return err
}

// rotate spends a refresh token. Earlier access tokens live on, since other processes of the client may hold them.
func (g *grant) rotate(ctx context.Context, access, refresh []byte) error {
	return g.cfg.Store.Tx(ctx, g.tenant, func(q *db.Queries) error {
		// A revocation also locks the connection first, so the two take turns.
		if err := q.RenewConnection(ctx, db.RenewConnectionParams{Connection: g.Connection, Seconds: refreshLife.Seconds()}); err != nil {
			return err
		}
		if err := won(q.SpendRefreshToken(ctx, db.SpendRefreshTokenParams{Digest: g.Digest, Grace: refreshGrace.Seconds()})); err != nil {
			return err
		}
		if err := q.PruneTokens(ctx, g.Connection); err != nil {
			return err
		}
		return g.issue(ctx, q, g.Connection, access, refresh)
	})
}

func (g *grant) issue(ctx context.Context, q *db.Queries, connection string, access, refresh []byte) error {
	if err := q.CreateAccessToken(ctx, db.CreateAccessTokenParams{Digest: access, Connection: connection, Seconds: accessLife.Seconds()}); err != nil {
		return err
	}
	if err := q.CreateRefreshToken(ctx, db.CreateRefreshTokenParams{Digest: refresh, Connection: connection, Seconds: refreshLife.Seconds()}); err != nil {
		return err
	}
	return q.KeepClient(ctx, g.ClientID)
}

// end revokes the connection, even if the caller hangs up.
func (g *grant) end(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), revokeTimeout)
	defer cancel()
	if g.spent {
		g.cfg.Log.Warn("a spent code or token came back, so its connection ends", "studio", g.tenant.Studio, "connection", g.Connection)
	}
	if err := g.cfg.Commanders.RevokeConnection(ctx, g.tenant, g.Commander, g.Connection); !fault.Is(err, fault.NotFound) {
		return err
	}
	return nil
}

func won(rows int64, err error) error {
	if err == nil && rows == 0 {
		return errRaced
	}
	return err
}
