package main

import (
	"bytes"
	"context"
	"encoding/json"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/storetest"
	"github.com/seatline/seatline/internal/tenants"
)

func TestTenantCreateOnAnEmptyDatabase(t *testing.T) {
	url := storetest.UnmigratedURL(t)
	t.Setenv("SEATLINE_DATABASE_URL", url)
	create := func(args ...string) ([]byte, error) {
		var out bytes.Buffer
		parser := kong.Must(&cli{}, kong.Writers(&out, &out), kong.BindTo(t.Context(), (*context.Context)(nil)))
		command, err := parser.Parse(append([]string{"tenant", "create"}, args...))
		require.NoError(t, err)
		err = command.Run()
		return out.Bytes(), err
	}

	out, err := create("acme", "--name", "Acme Games", "--json")
	require.NoError(t, err)
	var printed struct{ ID, Name, LiveKey string }
	require.NoError(t, json.Unmarshal(out, &printed))
	assert.Equal(t, "Acme Games", printed.Name)
	caller, err := tenants.New(storetest.Open(t, url)).Authenticate(t.Context(), printed.LiveKey)
	require.NoError(t, err)
	assert.Equal(t, store.Tenant{Studio: printed.ID, Env: store.Live}, caller.Tenant)

	_, err = create("acme")
	require.ErrorContains(t, err, "taken")
	out, err = create("bolt")
	require.NoError(t, err)
	assert.Regexp(t, `(?s)sl_key_test_.*sl_key_live_`, string(out))
}
