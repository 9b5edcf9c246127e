package operators

import (
	"cmp"
	"context"
	"time"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
	"github.com/seatline/seatline/internal/store/secret"
)

const maxTokens = 100

// Token is what is known of a script's token after its secret has been shown.
type Token struct {
	Operator
	// Hint is the secret's last four characters.
	Hint      string    `json:"hint"`
	CreatedBy string    `json:"createdBy"`
	CreatedAt time.Time `json:"createdAt"`
}

// Tokens lists an environment's, from the newest.
func (s *Service) Tokens(ctx context.Context, t store.Tenant) (all []Token, err error) {
	rows, err := s.Store.For(t).ListOperatorTokens(ctx)
	for _, row := range rows {
		all = append(all, Token{Operator{row.ID, row.Name, Role(row.Role)}, row.Hint, row.CreatedBy, row.CreatedAt})
	}
	return all, err
}

// CreateToken returns a secret for the only time.
func (s *Service) CreateToken(ctx context.Context, t store.Tenant, name string, role Role, by Operator) (string, error) {
	if err := cmp.Or(CheckName(name), role.check()); err != nil {
		return "", err
	}
	text, digest := secret.New(secret.OperatorToken, t)
	return text, s.Store.Tx(ctx, t, func(q *db.Queries) error {
		// The lock makes the count hold.
		if _, err := q.LockOperators(ctx); err != nil {
			return err
		}
		if all, err := q.ListOperatorTokens(ctx); err != nil {
			return err
		} else if len(all) >= maxTokens {
			return fault.New(fault.Conflict, "this environment has %d operator tokens; revoke one first", maxTokens)
		}
		return q.CreateOperatorToken(ctx, db.CreateOperatorTokenParams{
			Token: store.NewID("ot"), Name: name, OperatorRole: string(role), Digest: digest, Hint: text[len(text)-4:], CreatedBy: by.Name,
		})
	})
}

// RevokeToken holds from the script's next request.
func (s *Service) RevokeToken(ctx context.Context, t store.Tenant, id string) (name string, err error) {
	if name, err = s.Store.For(t).DeleteOperatorToken(ctx, id); store.IsNotFound(err) {
		err = fault.New(fault.NotFound, "this environment has no such operator token")
	}
	return name, err
}

// Authenticate returns the script that holds a token of this environment.
func (s *Service) Authenticate(ctx context.Context, t store.Tenant, token string) (Operator, error) {
	row, err := s.Store.For(t).FindOperatorToken(ctx, digestOf(token, secret.OperatorToken, t))
	if store.IsNotFound(err) {
		err = fault.New(fault.BadToken, "this is not a working operator token of this environment; one starts with sl_operator_%s_", t.Env)
	}
	return Operator{ID: row.ID, Name: row.Name, Role: Role(row.Role)}, err
}
