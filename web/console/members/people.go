package members

import (
	"github.com/seatline/seatline/internal/operators"
	"github.com/seatline/seatline/web/console"
)

func (m section) people(v *console.Visit, problem error) error {
	people, err := m.Operators.Members(v.Context(), v.Tenant.Studio)
	if err != nil {
		return err
	}
	issuer, err := m.SignIn.OperatorsIssuer(v.Context(), v.Tenant.Studio)
	if err != nil {
		return err
	}
	return v.Render(console.Page{Title: "Members", Problem: problem, Data: map[string]any{"members": people}}, peoplePage(v, people, issuer))
}

func (m section) invite(v *console.Visit) error {
	v.Target(v.Form("name") + " as " + v.Form("role"))
	invitation, err := m.Operators.Invite(v.Context(), v.Tenant.Studio, v.Form("name"), operators.Role(v.Form("role")), v.Operator.ID)
	if err != nil {
		return m.people(v, err)
	}
	return v.Render(console.Page{Title: "Invitation"}, invitationPage(v, invitation))
}

func (m section) inviteAgain(v *console.Visit) error {
	invitation, err := m.Operators.InviteAgain(v.Context(), v.Tenant.Studio, v.Param("member"), v.Operator.ID)
	if err != nil {
		return err
	}
	v.Target(invitation.Name)
	return v.Render(console.Page{Title: "Invitation"}, invitationPage(v, invitation))
}

func (m section) setRole(v *console.Visit) error {
	who, err := m.Operators.SetRole(v.Context(), v.Tenant.Studio, v.Param("member"), operators.Role(v.Form("role")))
	if err != nil {
		return err
	}
	v.Target(who.Name + " as " + v.Form("role"))
	return v.Done("The role is changed.", v.Path(name, "people"))
}

func (m section) remove(v *console.Visit) error {
	who, err := m.Operators.Remove(v.Context(), v.Tenant.Studio, v.Param("member"))
	if err != nil {
		return err
	}
	v.Target(who.Name)
	return v.Done("The member is removed. Keys and tokens that they made still work.", v.Path(name, "people"))
}
