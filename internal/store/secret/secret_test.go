package secret_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/secret"
)

func TestASecretCarriesItsKindAndTenant(t *testing.T) {
	for _, kind := range []secret.Kind{secret.StudioKey, secret.CommanderToken, secret.SeatToken} {
		for _, env := range []string{store.Test, store.Live} {
			tenant := store.Tenant{Studio: store.NewID("st"), Env: env}
			text, digest := secret.New(kind, tenant)
			assert.Regexp(t, "^sl_"+string(kind)+"_"+env+"_[a-z0-9_]+$", text)

			gotKind, gotTenant, gotDigest, ok := secret.Parse(text)
			require.True(t, ok)
			assert.Equal(t, kind, gotKind)
			assert.Equal(t, tenant, gotTenant)
			assert.Equal(t, digest, gotDigest)

			again, _ := secret.New(kind, tenant)
			assert.NotEqual(t, text, again)
		}
	}
}

func TestEditingTheClaimChangesTheDigest(t *testing.T) {
	text, digest := secret.New(secret.SeatToken, store.Tenant{Studio: "st_1", Env: store.Test})
	for from, to := range map[string]string{"_seat_": "_key_", "_test_": "_live_", "_st_1_": "_st_2_"} {
		_, _, edited, ok := secret.Parse(strings.Replace(text, from, to, 1))
		require.True(t, ok)
		assert.NotEqual(t, digest, edited)
	}
}

func TestParseRefusesOtherText(t *testing.T) {
	text, _ := secret.New(secret.StudioKey, store.Tenant{Studio: "st_1", Env: store.Test})
	for _, bad := range []string{
		"", "sl_key_test_", text[:len(text)-1], text + "\n", " " + text, strings.ToUpper(text),
		strings.Replace(text, "test", "prod", 1), strings.Replace(text, "st_1", "st\x001", 1),
	} {
		_, _, _, ok := secret.Parse(bad)
		assert.False(t, ok, "%q", bad)
	}
}
