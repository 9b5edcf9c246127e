package tenants

import (
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/store/secret"
	"github.com/seatline/seatline/internal/store/storetest"
)

func TestAuthenticateRefusesAllButAStoredStudioKey(t *testing.T) {
	s := New(storetest.New(t))
	test, _ := newStudio(t, s, "acme")
	_, key, err := s.CreateKey(t.Context(), test.Tenant, "")
	require.NoError(t, err)
	unknown, _ := secret.New(secret.StudioKey, test.Tenant)
	agents, _ := secret.New(secret.CommanderToken, test.Tenant)
	for _, bad := range []string{"", "key", unknown, agents, strings.Replace(key, "_test_", "_live_", 1)} {
		_, err := s.Authenticate(t.Context(), bad)
		requireRefusal(t, err, fault.BadToken, "studio key")
	}
}

func TestRotatingAKey(t *testing.T) {
	s, ctx := New(storetest.New(t)), t.Context()
	test, live := newStudio(t, s, "acme")
	_, err := s.RevokeKey(ctx, test.Tenant, test.KeyID)
	requireRefusal(t, err, fault.Conflict, "last test key")
	_, err = s.RevokeKey(ctx, test.Tenant, live.KeyID)
	requireRefusal(t, err, fault.NotFound, "no test key")

	key, text, err := s.CreateKey(ctx, test.Tenant, "build server")
	require.NoError(t, err)
	assert.Equal(t, text[len(text)-4:], key.Hint)
	_, err = s.Authenticate(ctx, text)
	require.NoError(t, err)

	revoked, err := s.RevokeKey(ctx, test.Tenant, key.ID)
	require.NoError(t, err)
	require.NotNil(t, revoked.RevokedAt)
	_, err = s.Authenticate(ctx, text)
	requireRefusal(t, err, fault.BadToken, "revoked")
	again, err := s.RevokeKey(ctx, test.Tenant, key.ID)
	require.NoError(t, err)
	assert.Equal(t, revoked, again)

	keys, err := s.ListKeys(ctx, test.Tenant, Page{Size: 10})
	require.NoError(t, err)
	assert.Equal(t, []string{key.ID, test.KeyID}, convert(keys, func(k Key) string { return k.ID }))
}

func TestParallelRevocationsLeaveOneKey(t *testing.T) {
	s, ctx := New(storetest.New(t)), t.Context()
	test, _ := newStudio(t, s, "acme")
	ids := []string{test.KeyID}
	for len(ids) < maxWorkingKeys {
		key, _, err := s.CreateKey(ctx, test.Tenant, "")
		require.NoError(t, err)
		ids = append(ids, key.ID)
	}
	_, _, err := s.CreateKey(ctx, test.Tenant, "")
	requireRefusal(t, err, fault.Conflict, "revoke one first")

	refusals := make(chan error, len(ids))
	var all sync.WaitGroup
	for _, id := range ids {
		all.Go(func() {
			if _, err := s.RevokeKey(ctx, test.Tenant, id); err != nil {
				refusals <- err
			}
		})
	}
	all.Wait()
	require.Len(t, refusals, 1)
	requireRefusal(t, <-refusals, fault.Conflict, "last")
}
