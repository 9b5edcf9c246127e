// Package members is the console's "Keys and members": studio keys, people and operator tokens.
//
// Only a person can change any of them, so a leaked operator token cannot make itself a successor.
// Each secret is shown once, in the answer to the form that made it.
package members

import (
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/operators"
	"github.com/seatline/seatline/web/console"
	"github.com/seatline/seatline/web/form"
)

const name = "members"

type section struct{ *console.Console }

// Mount adds the section.
func Mount(c *console.Console) {
	m, s := section{c}, c.Section(name)
	post := func(pattern, verb string, h console.Handler) {
		s.Post(pattern, verb, func(v *console.Visit) error {
			if v.Script {
				return fault.New(fault.Forbidden, "an operator token cannot change keys, members or tokens; an admin does that in a browser")
			}
			return h(v)
		})
	}
	s.Get("", func(v *console.Visit) error { return m.keys(v, nil) })
	post("", "create-key", m.createKey)
	post("keys/{key}/revoke", "revoke-key", m.revokeKey)
	s.Get("people", func(v *console.Visit) error { return m.people(v, nil) })
	post("people", "invite", m.invite)
	post("people/{member}/invite", "invite-again", m.inviteAgain)
	post("people/{member}/role", "set-role", m.setRole)
	post("people/{member}/remove", "remove", m.remove)
	s.Get("tokens", func(v *console.Visit) error { return m.tokens(v, nil) })
	post("tokens", "create-token", m.createToken)
	post("tokens/{token}/revoke", "revoke-token", m.revokeToken)
}

func nameControl(v *console.Visit, hint string) *form.Control {
	return &form.Control{Name: "name", Label: "Name", Value: v.Form("name"), Hint: hint}
}

func roleControl(v *console.Visit) *form.Control {
	c := &form.Control{Kind: form.Segments, Name: "role", Label: "Role", Hint: "A viewer sees everything and changes nothing.", Options: []form.Option{
		{Value: string(operators.Viewer), Label: "Viewer"}, {Value: string(operators.Admin), Label: "Admin"},
	}}
	if len(c.Choose(v.Form("role"))) == 0 {
		c.Choose(string(operators.Viewer))
	}
	return c
}
