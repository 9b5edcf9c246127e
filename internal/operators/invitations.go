package operators

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
	"github.com/seatline/seatline/internal/store/secret"
)

const (
	// InvitationLife is how long an invitation can be accepted.
	InvitationLife = 7 * 24 * time.Hour
	maxMembers     = 200
)

var errNoInvitation = fault.New(fault.NotFound, "this invitation was used, replaced or withdrawn, or has lapsed; ask an admin of the studio for another")

// Invitation lets whoever holds its secret become a member, once.
type Invitation struct {
	Operator
	Secret string
}

// Invite adds a member, who has no access until they accept. The invitation lasts only while by, the inviter's ID, is an admin.
func (s *Service) Invite(ctx context.Context, studio, name string, role Role, by string) (made Invitation, err error) {
	if err := cmp.Or(CheckName(name), role.check()); err != nil {
		return made, err
	}
	err = s.Store.Tx(ctx, home(studio), func(q *db.Queries) error {
		if all, err := lockForInviter(ctx, q, by); err != nil {
			return err
		} else if len(all) >= maxMembers {
			return fault.New(fault.Conflict, "this studio has %d members, which is the limit; remove one first", maxMembers)
		}
		id := store.NewID("op")
		if err := q.CreateOperator(ctx, db.CreateOperatorParams{Operator: id, Name: name, OperatorRole: string(role)}); err != nil {
			return err
		}
		made, err = invite(ctx, q, studio, id, by)
		return err
	})
	if store.IsUnique(err, "operators_name") {
		err = fault.New(fault.Exists, "a member already has this name")
	}
	return made, err
}

// InviteAgain replaces a member's invitation. Their old way of signing in works until they accept it.
func (s *Service) InviteAgain(ctx context.Context, studio, id, by string) (made Invitation, err error) {
	err = s.Store.Tx(ctx, home(studio), func(q *db.Queries) (err error) {
		if _, err = lockForInviter(ctx, q, by); err == nil {
			made, err = invite(ctx, q, studio, id, by)
		}
		return err
	})
	return made, err
}

// lockForInviter holds the members, so that one who is being removed or demoted cannot slip an invitation in.
func lockForInviter(ctx context.Context, q *db.Queries, by string) ([]db.Operator, error) {
	all, err := q.LockOperators(ctx)
	isAdmin := func(row db.Operator) bool { return row.ID == by && Role(row.Role) == Admin }
	if err == nil && strings.HasPrefix(by, "op_") && !slices.ContainsFunc(all, isAdmin) {
		err = fault.New(fault.Forbidden, "only an admin can invite")
	}
	return all, err
}

func invite(ctx context.Context, q *db.Queries, studio, id, by string) (Invitation, error) {
	text, digest := secret.New(secret.Invitation, home(studio))
	row, err := q.SetInvitation(ctx, db.SetInvitationParams{Operator: id, Inviter: by, Digest: digest, Seconds: InvitationLife.Seconds()})
	if store.IsNotFound(err) {
		err = errNoMember
	}
	return Invitation{operatorOf(row), text}, err
}

// Rescue is for whoever runs the service. It invites the member of this name again, or else a new admin.
func (s *Service) Rescue(ctx context.Context, studio, name string) (made Invitation, err error) {
	members, err := s.Members(ctx, studio)
	if err != nil {
		return made, err
	}
	change := Change{Tenant: home(studio), By: Operator{ID: "service", Name: "seatline tenant"}, Action: "members.invite", Target: name}
	err = s.Record(ctx, &change, func() (err error) {
		for _, m := range members {
			if m.Name == name {
				made, err = s.InviteAgain(ctx, studio, m.ID, change.By.ID)
				return err
			}
		}
		made, err = s.Invite(ctx, studio, name, Admin, change.By.ID)
		return err
	})
	return made, err
}

// Invited returns whom an invitation is for, and does not use it up.
func (s *Service) Invited(ctx context.Context, studio, invitation string) (Member, error) {
	row, err := s.Store.For(home(studio)).FindInvitation(ctx, digestOf(invitation, secret.Invitation, home(studio)))
	if store.IsNotFound(err) {
		err = errNoInvitation
	}
	return memberOf(row), err
}

// Accept uses an invitation up, and signs its member in here and out everywhere else. From then on they sign in
// with the account, or if that is zero, with the new key.
func (s *Service) Accept(ctx context.Context, studio, invitation string, with Account, address string) (session Session, key string, err error) {
	params := db.AcceptInvitationParams{Digest: digestOf(invitation, secret.Invitation, home(studio)), Issuer: &with.Issuer, Subject: &with.Subject}
	if with == (Account{}) {
		key, params.KeyDigest = secret.New(secret.SignInKey, home(studio))
		params.Issuer, params.Subject = nil, nil
	}
	session, err = s.admit(ctx, admission{studio: studio, address: address, action: "access.accept", unknown: errNoInvitation},
		func(q *db.Queries) (db.Operator, error) { return q.AcceptInvitation(ctx, params) })
	if store.IsUnique(err, "operators_account") {
		err = fault.New(fault.Exists, "another member already signs in with this account")
	}
	return session, key, err
}
