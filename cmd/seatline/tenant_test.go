package main

import (
	"bytes"
	"context"
	"encoding/json"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/operators"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/storetest"
	"github.com/seatline/seatline/internal/tenants"
)

func TestTenantCreateOnAnEmptyDatabase(t *testing.T) {
	url := storetest.UnmigratedURL(t)
	t.Setenv("SEATLINE_DATABASE_URL", url)
	tenant := func(args ...string) ([]byte, error) {
		var out bytes.Buffer
		parser := kong.Must(&cli{}, kong.Writers(&out, &out), kong.BindTo(t.Context(), (*context.Context)(nil)))
		command, err := parser.Parse(append([]string{"tenant"}, args...))
		require.NoError(t, err)
		err = command.Run()
		return out.Bytes(), err
	}

	out, err := tenant("create", "acme", "--name", "Acme Games", "--json")
	require.NoError(t, err)
	var printed struct{ ID, Name, LiveKey, Invitation string }
	require.NoError(t, json.Unmarshal(out, &printed))
	assert.Equal(t, "Acme Games", printed.Name)
	caller, err := tenants.New(storetest.Open(t, url)).Authenticate(t.Context(), printed.LiveKey)
	require.NoError(t, err)
	assert.Equal(t, store.Tenant{Studio: printed.ID, Env: store.Live}, caller.Tenant)

	_, err = tenant("create", "acme")
	require.ErrorContains(t, err, "taken")
	out, err = tenant("create", "bolt", "--console-url", "https://console.example")
	require.NoError(t, err)
	assert.Regexp(t, `(?s)sl_key_test_.*sl_key_live_.*https://console.example/console/bolt/-/invitation\?secret=sl_invite_`, string(out))

	invited := func(link string) (operators.Member, error) {
		_, secret, _ := strings.Cut(link, "secret=")
		return (&operators.Service{Store: storetest.Open(t, url)}).Invited(t.Context(), printed.ID, secret)
	}
	first := printed.Invitation
	member, err := invited(first)
	require.NoError(t, err)
	assert.Equal(t, operators.Admin, member.Role)
	out, err = tenant("invite", "acme", "admin", "--json")
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(out, &printed))
	again, err := invited(printed.Invitation)
	require.NoError(t, err)
	assert.Equal(t, member.ID, again.ID)
	_, err = invited(first)
	require.ErrorContains(t, err, "replaced")
	_, err = tenant("invite", "nobody", "admin")
	require.ErrorContains(t, err, "no such studio")
}
