package operators

import (
	"context"
	"slices"
	"time"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

var errNoMember = fault.New(fault.NotFound, "this studio has no such member")

// Member is a person who works in a studio's console, or has been invited to.
type Member struct {
	Operator
	// Issuer is the OpenID provider at which they sign in. Without one, they have a sign-in key.
	Issuer string `json:"issuer,omitzero"`
	// SignedInAt is zero until they accept their first invitation.
	SignedInAt time.Time `json:"signedInAt,omitzero"`
	// InvitedUntil is zero unless an invitation is unused.
	InvitedUntil time.Time `json:"invitedUntil,omitzero"`
}

func memberOf(row db.Operator) Member {
	return Member{operatorOf(row), store.Value(row.Issuer), store.Value(row.SignedInAt), store.Value(row.InvitationExpiresAt)}
}

// Members lists them from the first.
func (s *Service) Members(ctx context.Context, studio string) (all []Member, err error) {
	rows, err := s.Store.For(home(studio)).ListOperators(ctx)
	for _, row := range rows {
		all = append(all, memberOf(row))
	}
	return all, err
}

// SetRole holds from the member's next request.
func (s *Service) SetRole(ctx context.Context, studio, id string, role Role) (Operator, error) {
	if err := role.check(); err != nil {
		return Operator{}, err
	}
	return s.alter(ctx, studio, id, role == Admin, func(q *db.Queries) error {
		return q.SetOperatorRole(ctx, db.SetOperatorRoleParams{Operator: id, OperatorRole: string(role)})
	})
}

// Remove ends a member's sessions, key and invitation, and the unused invitations that they made.
func (s *Service) Remove(ctx context.Context, studio, id string) (Operator, error) {
	return s.alter(ctx, studio, id, false, func(q *db.Queries) error { return q.DeleteOperator(ctx, id) })
}

// alter returns the member as they were. An admin who is only invited may never come, and so does not count.
func (s *Service) alter(ctx context.Context, studio, id string, staysAdmin bool, change func(*db.Queries) error) (who Operator, err error) {
	err = s.Store.Tx(ctx, home(studio), func(q *db.Queries) error {
		all, err := q.LockOperators(ctx)
		if err != nil {
			return err
		}
		at := slices.IndexFunc(all, func(row db.Operator) bool { return row.ID == id })
		if at < 0 {
			return errNoMember
		}
		who = operatorOf(all[at])
		admins := slices.DeleteFunc(all, func(row db.Operator) bool { return Role(row.Role) != Admin || row.SignedInAt == nil })
		if !staysAdmin && len(admins) == 1 && admins[0].ID == id {
			return fault.New(fault.Conflict, "this is the studio's last admin; another must have signed in first")
		}
		if !staysAdmin {
			// Whoever made a link may have kept it, and could come back as the member that it is for.
			if err := q.EndInvitations(ctx, id); err != nil {
				return err
			}
		}
		return change(q)
	})
	return who, err
}
