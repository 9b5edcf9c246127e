package operators

import (
	"context"
	"time"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
	"github.com/seatline/seatline/internal/store/secret"
)

const (
	// SessionLife is how long a browser stays signed in.
	SessionLife = 7 * 24 * time.Hour
	// maxSessions is for one member. One more ends the oldest.
	maxSessions = 20
)

var (
	errSignedOut = fault.New(fault.BadToken, "you are signed out; sign in again")
	errBadKey    = fault.New(fault.BadToken, "this is not a working sign-in key; one starts with sl_member_, and an admin can invite you again if yours is lost")
	errStranger  = fault.New(fault.Forbidden, "this account is not that of a member; ask an admin of the studio for an invitation")
)

// Session is what a member's browser keeps.
type Session struct{ Studio, Secret string }

// Account is a person at an OpenID provider.
type Account struct{ Issuer, Subject string }

// digestOf is nil, which finds no row, unless the text is a secret of this kind and tenant.
func digestOf(text string, kind secret.Kind, t store.Tenant) []byte {
	if is, of, digest, _ := secret.Parse(text); is == kind && of == t {
		return digest
	}
	return nil
}

// SignInWithKey starts a session in the studio that the key names.
func (s *Service) SignInWithKey(ctx context.Context, key, address string) (Session, error) {
	_, t, _, _ := secret.Parse(key)
	return s.admit(ctx, admission{t.Studio, address, "access.sign-in", maxSessions - 1, errBadKey}, func(q *db.Queries) (db.Operator, error) {
		return q.FindOperatorByKey(ctx, digestOf(key, secret.SignInKey, home(t.Studio)))
	})
}

// SignInWithAccount admits only an account with which an invitation was accepted, since players have accounts there too.
func (s *Service) SignInWithAccount(ctx context.Context, studio string, a Account, address string) (Session, error) {
	return s.admit(ctx, admission{studio, address, "access.sign-in", maxSessions - 1, errStranger}, func(q *db.Queries) (db.Operator, error) {
		return q.FindOperatorByAccount(ctx, db.FindOperatorByAccountParams{Issuer: a.Issuer, Subject: a.Subject})
	})
}

type admission struct {
	studio, address, action string
	// keep is how many of the member's other sessions stay.
	keep int32
	// unknown is the error if there is no such member.
	unknown error
}

func (s *Service) admit(ctx context.Context, a admission, find func(*db.Queries) (db.Operator, error)) (Session, error) {
	text, digest := secret.New(secret.OperatorSession, home(a.studio))
	err := s.Store.Tx(ctx, home(a.studio), func(q *db.Queries) error {
		row, err := find(q)
		if store.IsNotFound(err) {
			return a.unknown
		} else if err != nil {
			return err
		}
		return record(ctx, q, &Change{By: operatorOf(row), Address: a.address, Action: a.action}, func() error {
			if err := q.PruneOperatorSessions(ctx, db.PruneOperatorSessionsParams{Operator: row.ID, Keep: a.keep}); err != nil {
				return err
			}
			return q.CreateOperatorSession(ctx, db.CreateOperatorSessionParams{Operator: row.ID, Digest: digest, Seconds: SessionLife.Seconds()})
		})
	})
	return Session{a.studio, text}, err
}

// Identify returns the member whose browser holds a session.
func (s *Service) Identify(ctx context.Context, session Session) (Operator, error) {
	row, err := s.Store.For(home(session.Studio)).FindOperatorSession(ctx, session.digest())
	if store.IsNotFound(err) {
		err = errSignedOut
	}
	return Operator{ID: row.ID, Name: row.Name, Role: Role(row.Role)}, err
}

func (s Session) digest() []byte { return digestOf(s.Secret, secret.OperatorSession, home(s.Studio)) }

// SignOut ends a session, or all of its member's.
func (s *Service) SignOut(ctx context.Context, session Session, everywhere bool, address string) error {
	who, err := s.Identify(ctx, session)
	if err != nil {
		return err
	}
	q, change := s.Store.For(home(session.Studio)), Change{By: who, Address: address, Action: "access.sign-out"}
	return record(ctx, q, &change, func() error {
		if everywhere {
			change.Target = "everywhere"
			return q.PruneOperatorSessions(ctx, db.PruneOperatorSessionsParams{Operator: who.ID})
		}
		return q.DeleteOperatorSession(ctx, session.digest())
	})
}
