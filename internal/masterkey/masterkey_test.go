package masterkey_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/masterkey"
	"github.com/seatline/seatline/internal/store"
)

func ring(t *testing.T, text string) (r masterkey.Ring) {
	require.NoError(t, r.UnmarshalText([]byte(text)))
	return r
}

func TestASecretOpensOnlyWithItsKeyTenantAndPurpose(t *testing.T) {
	old, next, acme := masterkey.Generate(), masterkey.Generate(), store.Tenant{Studio: "acme", Env: store.Live}
	sealed, err := ring(t, old+"\n").Seal(acme, "mail", []byte("the secret"))
	require.NoError(t, err)
	assert.NotContains(t, string(sealed), "secret")
	open := func(keys string, as store.Tenant, purpose string) string {
		secret, _ := ring(t, keys).Open(as, purpose, sealed)
		return string(secret)
	}
	assert.Equal(t, "the secret", open(next+","+old, acme, "mail"))
	assert.Empty(t, open(next, acme, "mail"))
	assert.Empty(t, open("", acme, "mail"))
	assert.Empty(t, open(old, acme, "post"))
	assert.Empty(t, open(old, store.Tenant{Studio: "acme", Env: store.Test}, "mail"))
	assert.Empty(t, open(old, store.Tenant{Studio: "rival", Env: store.Live}, "mail"))

	sealed, err = ring(t, next+","+old).Seal(acme, "mail", []byte("another"))
	require.NoError(t, err)
	assert.Equal(t, "another", open(next, acme, "mail"), "the first key seals")
}

func TestAMissingOrShortKeyIsExplained(t *testing.T) {
	var none masterkey.Ring
	_, err := none.Seal(store.Tenant{}, "", nil)
	require.ErrorContains(t, err, "--master-key")
	require.ErrorContains(t, none.UnmarshalText([]byte("c2hvcnQ=")), "32 random bytes")
}
