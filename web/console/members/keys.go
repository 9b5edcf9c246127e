package members

import (
	"github.com/seatline/seatline/internal/operators"
	"github.com/seatline/seatline/internal/tenants"
	"github.com/seatline/seatline/web/console"
)

func (m section) keys(v *console.Visit, problem error) error {
	keys, err := m.Tenants.ListKeys(v.Context(), v.Tenant, tenants.Page{After: v.After(), Size: console.PageSize + 1})
	if err != nil {
		return err
	}
	keys, next := console.Paged(keys, func(k tenants.Key) string { return k.ID })
	return v.Render(console.Page{Title: "Keys", Problem: problem, Data: map[string]any{"keys": keys, "next": next}}, keysPage(v, keys, next))
}

func (m section) createKey(v *console.Visit) error {
	v.Target(v.Form("name"))
	if err := operators.CheckName(v.Form("name")); err != nil {
		return m.keys(v, err)
	}
	key, text, err := m.Tenants.CreateKey(v.Context(), v.Tenant, v.Form("name"))
	if err != nil {
		return m.keys(v, err)
	}
	v.Target(key.Name + " " + key.ID)
	return v.Render(console.Page{Title: "New key"}, newKeyPage(v, key, text))
}

func (m section) revokeKey(v *console.Visit) error {
	key, err := m.Tenants.RevokeKey(v.Context(), v.Tenant, v.Param("key"))
	if err != nil {
		return err
	}
	v.Target(key.Name + " " + key.ID)
	return v.Done("The key is revoked.", v.Path(name))
}

func (m section) tokens(v *console.Visit, problem error) error {
	tokens, err := m.Operators.Tokens(v.Context(), v.Tenant)
	if err != nil {
		return err
	}
	return v.Render(console.Page{Title: "Operator tokens", Problem: problem, Data: map[string]any{"tokens": tokens}}, tokensPage(v, tokens))
}

func (m section) createToken(v *console.Visit) error {
	v.Target(v.Form("name") + " as " + v.Form("role"))
	text, err := m.Operators.CreateToken(v.Context(), v.Tenant, v.Form("name"), operators.Role(v.Form("role")), v.Operator)
	if err != nil {
		return m.tokens(v, err)
	}
	return v.Render(console.Page{Title: "New operator token"}, newTokenPage(v, text))
}

func (m section) revokeToken(v *console.Visit) error {
	token, err := m.Operators.RevokeToken(v.Context(), v.Tenant, v.Param("token"))
	if err != nil {
		return err
	}
	v.Target(token + " " + v.Param("token"))
	return v.Done("The token is revoked.", v.Path(name, "tokens"))
}
