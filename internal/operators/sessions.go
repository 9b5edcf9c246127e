package operators

import (
	"context"
	"time"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
	"github.com/seatline/seatline/internal/store/secret"
)

// SessionLife is how long a browser stays signed in.
const SessionLife = 7 * 24 * time.Hour

var (
	errSignedOut = fault.New(fault.BadToken, "you are signed out; sign in again")
	errBadToken  = fault.New(fault.BadToken, "this is not a working operator token of this environment")
)

// Identify returns the member of this studio whose browser holds a session.
func (s *Service) Identify(ctx context.Context, studio, session string) (Operator, error) {
	kind, t, digest, _ := secret.Parse(session)
	if kind != secret.OperatorSession || t != home(studio) {
		return Operator{}, errSignedOut
	}
	row, err := s.Store.For(t).FindOperatorSession(ctx, digest)
	if store.IsNotFound(err) {
		err = errSignedOut
	}
	return Operator{ID: row.ID, Name: row.Name, Role: Role(row.Role)}, err
}

// Authenticate returns the script that holds a token of this environment.
func (s *Service) Authenticate(ctx context.Context, t store.Tenant, token string) (Operator, error) {
	kind, claimed, digest, _ := secret.Parse(token)
	if kind != secret.OperatorToken || claimed != t {
		return Operator{}, errBadToken
	}
	row, err := s.Store.For(t).FindOperatorToken(ctx, digest)
	if store.IsNotFound(err) {
		err = errBadToken
	}
	return Operator{ID: row.ID, Name: row.Name, Role: Role(row.Role)}, err
}

// Enrol adds a member and returns a session.
func (s *Service) Enrol(ctx context.Context, studio, name string, role Role) (string, error) {
	q := s.Store.For(home(studio))
	row, err := q.CreateOperator(ctx, db.CreateOperatorParams{Operator: store.NewID("op"), Name: name, OperatorRole: string(role)})
	if err != nil {
		return "", err
	}
	text, digest := secret.New(secret.OperatorSession, home(studio))
	return text, q.CreateOperatorSession(ctx, db.CreateOperatorSessionParams{Operator: row.ID, Digest: digest, Seconds: SessionLife.Seconds()})
}
