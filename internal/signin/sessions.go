package signin

import (
	"cmp"
	"context"
	"time"

	"github.com/seatline/seatline/internal/commanders"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/owners"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
	"github.com/seatline/seatline/internal/store/secret"
)

const (
	browserLife                          = 7 * 24 * time.Hour
	defaultTokenSeconds, maxTokenSeconds = 3600, 86400
	// maxSessions is for one owner in one game. One more ends the one that is nearest its expiry.
	maxSessions = 100
)

// Session is a new secret that stands for a player.
type Session struct {
	Token   string
	Expires time.Time
}

// CreateToken mints a bearer token. Zero seconds are an hour.
func (s *Service) CreateToken(ctx context.Context, o owners.Owner, seconds int32) (Session, error) {
	if seconds < 0 || seconds > maxTokenSeconds {
		return Session{}, fault.New(fault.Invalid, "seconds must be 1 to %d", maxTokenSeconds)
	}
	return s.start(ctx, Player{Owner: o}, time.Duration(cmp.Or(seconds, defaultTokenSeconds))*time.Second)
}

// Admit starts a browser's session for a player whom the caller vouches for.
func (s *Service) Admit(ctx context.Context, p Player) (Session, error) {
	return s.start(ctx, p, browserLife)
}

func (s *Service) start(ctx context.Context, p Player, life time.Duration) (session Session, err error) {
	if err := s.check(ctx, p); err != nil {
		return Session{}, err
	}
	err = s.Store.Tx(ctx, p.Tenant, func(q *db.Queries) (err error) {
		session, err = insertSession(ctx, q, p, life)
		return err
	})
	return session, err
}

func insertSession(ctx context.Context, q *db.Queries, p Player, life time.Duration) (Session, error) {
	if err := q.TrimOwnerSessions(ctx, db.TrimOwnerSessionsParams{Game: p.Game, Owner: p.ID, Keep: maxSessions - 1}); err != nil {
		return Session{}, err
	}
	// Each new session clears away several that have expired, so no job needs to visit every tenant.
	if err := q.SweepOwnerSessions(ctx); err != nil {
		return Session{}, err
	}
	token, digest := secret.New(secret.OwnerToken, p.Tenant)
	expires, err := q.CreateOwnerSession(ctx, db.CreateOwnerSessionParams{Digest: digest, Game: p.Game, Owner: p.ID, Name: p.Name, Seconds: life.Seconds()})
	return Session{token, expires}, err
}

// Authenticate finds the owner of an owner token.
func (s *Service) Authenticate(ctx context.Context, token string) (owners.Owner, error) {
	p, err := s.Identify(ctx, token)
	return p.Owner, err
}

// Identify is Authenticate, with the player's name.
func (s *Service) Identify(ctx context.Context, token string) (Player, error) {
	kind, t, digest, _ := secret.Parse(token)
	if kind != secret.OwnerToken {
		return Player{}, fault.New(fault.BadToken, "this is not an owner token, which starts with sl_owner_")
	}
	row, err := s.Store.For(t).FindOwnerSession(ctx, digest)
	if store.IsNotFound(err) {
		err = fault.New(fault.BadToken, "this owner token is unknown, expired or revoked")
	}
	if err != nil {
		return Player{}, err
	}
	return player(t, row.Game, row.Owner, row.Name), nil
}

// End revokes one session, if the token is one.
func (s *Service) End(ctx context.Context, token string) error {
	kind, t, digest, _ := secret.Parse(token)
	if kind != secret.OwnerToken {
		return nil
	}
	return s.Store.For(t).EndOwnerSession(ctx, digest)
}

// Revoke ends all of an owner's sessions, and their unused sign-in.
func (s *Service) Revoke(ctx context.Context, o owners.Owner) error {
	_, game := s.Tenants.Game(ctx, o.Tenant, o.Game)
	if err := fault.Join(game, commanders.CheckOwner("owner", o.ID)); err != nil {
		return err
	}
	return s.Store.Tx(ctx, o.Tenant, func(q *db.Queries) error {
		// This waits for a browser that is spending the sign-in now, so that its session ends too.
		if err := q.DropSignIn(ctx, db.DropSignInParams{Game: o.Game, Owner: o.ID}); err != nil {
			return err
		}
		return q.TrimOwnerSessions(ctx, db.TrimOwnerSessionsParams{Game: o.Game, Owner: o.ID})
	})
}
