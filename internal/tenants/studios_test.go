package tenants

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/storetest"
)

func TestMain(m *testing.M) { storetest.Main(m) }

// newStudio returns the holders of a new studio's two keys.
func newStudio(t *testing.T, s *Service, slug string) (test, live Principal) {
	t.Helper()
	_, keys, err := s.CreateStudio(t.Context(), slug, "")
	require.NoError(t, err)
	test, err = s.Authenticate(t.Context(), keys.Test)
	require.NoError(t, err)
	live, err = s.Authenticate(t.Context(), keys.Live)
	require.NoError(t, err)
	return test, live
}

func requireRefusal(t *testing.T, err error, code fault.Code, text string) {
	t.Helper()
	require.Error(t, err)
	require.Equal(t, code, fault.From(err).Code, "%v", err)
	require.Contains(t, fault.From(err).Message, text)
}

func TestAStudioGetsAKeyForEachEnvironment(t *testing.T) {
	test, live := newStudio(t, New(storetest.New(t)), "acme")
	assert.Equal(t, "acme", test.Slug)
	assert.Equal(t, store.Test, test.Tenant.Env)
	assert.Equal(t, store.Tenant{Studio: test.Tenant.Studio, Env: store.Live}, live.Tenant)
}

func TestCreateStudioRefuses(t *testing.T) {
	s := New(storetest.New(t))
	newStudio(t, s, "acme")
	_, _, err := s.CreateStudio(t.Context(), "acme", "")
	requireRefusal(t, err, fault.Exists, "taken")
	for _, slug := range []string{"", "Acme", "1up", "a/b", "acme\n", strings.Repeat("a", 49)} {
		_, _, err = s.CreateStudio(t.Context(), slug, "")
		requireRefusal(t, err, fault.Invalid, "slug")
	}
	for _, name := range []string{"a\x00", "a\nb", "\xff", strings.Repeat("é", 201)} {
		_, _, err = s.CreateStudio(t.Context(), "bolt", name)
		requireRefusal(t, err, fault.Invalid, "name")
	}
}
