package signin

import (
	"context"
	"time"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
	"github.com/seatline/seatline/internal/store/secret"
)

const signInLife = 5 * time.Minute

// The pages that take a code and a link, under a game's path.
const (
	CodePage = "signin"
	LinkPage = "signin/link"
)

var errBadLink = fault.New(fault.BadToken, "this link has expired or has been used; ask the game for a new one")

// SignIn is two ways to start one browser's session. Using either spends both.
type SignIn struct {
	Link, Code, PageURL string
	Expires             time.Time
}

// CreateSignIn replaces the player's last.
func (s *Service) CreateSignIn(ctx context.Context, p Player) (SignIn, error) {
	if err := s.check(ctx, p); err != nil {
		return SignIn{}, err
	}
	site, err := s.Tenants.Site(ctx, p.Tenant)
	if err != nil {
		return SignIn{}, err
	}
	q := s.Store.For(p.Tenant)
	if err := q.SweepSignIns(ctx); err != nil {
		return SignIn{}, err
	}
	token, digest := secret.New(secret.SignInLink, p.Tenant)
	code, base := newCode(), s.url(site.GamePath(p.Game))
	expires, err := q.PutSignIn(ctx, db.PutSignInParams{
		Game: p.Game, Owner: p.ID, Name: p.Name, LinkDigest: digest, CodeDigest: s.codeDigest(code), Seconds: signInLife.Seconds(),
	})
	return SignIn{Link: base + LinkPage + "?token=" + token, Code: code, PageURL: base + CodePage, Expires: expires}, err
}

// PeekLink says whom a link would sign in, and does not spend it.
func (s *Service) PeekLink(ctx context.Context, t store.Tenant, game, token string) (Player, error) {
	kind, _, digest, _ := secret.Parse(token)
	if kind != secret.SignInLink {
		return Player{}, errBadLink
	}
	row, err := s.Store.For(t).FindSignIn(ctx, digest)
	if store.IsNotFound(err) || err == nil && row.Game != game {
		return Player{}, errBadLink
	}
	return player(t, game, row.Owner, row.Name), err
}

// SpendLink starts the session that a link stands for.
func (s *Service) SpendLink(ctx context.Context, t store.Tenant, game, token string) (Session, error) {
	kind, _, digest, _ := secret.Parse(token)
	if kind != secret.SignInLink {
		return Session{}, errBadLink
	}
	return s.spend(ctx, t, game, digest, errBadLink)
}

func (s *Service) spend(ctx context.Context, t store.Tenant, game string, digest []byte, refusal error) (session Session, err error) {
	err = s.Store.Tx(ctx, t, func(q *db.Queries) error {
		row, err := q.SpendSignIn(ctx, digest)
		if store.IsNotFound(err) || err == nil && row.Game != game {
			return refusal
		} else if err != nil {
			return err
		}
		session, err = insertSession(ctx, q, player(t, game, row.Owner, row.Name), browserLife)
		return err
	})
	return session, err
}
