package tenants

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/store/storetest"
)

func promote(t *testing.T, s *Service, p Principal, version string, attested ...string) {
	t.Helper()
	game, err := s.Promote(t.Context(), p, "duel", version, attested...)
	require.NoError(t, err)
	require.Equal(t, version, game.Promoted)
}

func TestResolveFollowsEachEnvironmentsPromotions(t *testing.T) {
	s, ctx := New(storetest.New(t)), t.Context()
	test, live := newStudio(t, s, "acme")
	resolve := func(p Principal, version string) string {
		derived, err := s.Resolve(ctx, p.Tenant, "duel", version)
		if err != nil {
			return string(fault.From(err).Code)
		}
		return derived.Manifest.Version
	}
	assert.Equal(t, "not_found", resolve(test, ""))
	register(t, s, test, "1")
	register(t, s, test, "2")
	assert.Equal(t, "conflict", resolve(test, ""))
	assert.Equal(t, "2", resolve(test, "2"))

	promote(t, s, test, "1")
	assert.Equal(t, "1", resolve(test, ""))
	assert.Equal(t, "conflict", resolve(live, ""))
	assert.Equal(t, "conflict", resolve(live, "1"))

	promote(t, s, live, "1")
	promote(t, s, live, "2")
	assert.Equal(t, "2", resolve(live, ""))
	assert.Equal(t, "1", resolve(live, "1"))
	assert.Equal(t, "1", resolve(test, ""))
	assert.Equal(t, "not_found", resolve(live, "3"))
}

func TestRollbackStepsBackThroughThePromotions(t *testing.T) {
	s, ctx := New(storetest.New(t)), t.Context()
	test, _ := newStudio(t, s, "acme")
	for _, version := range []string{"1", "2", "3"} {
		register(t, s, test, version)
	}
	rollBackTo := func(want string) {
		game, err := s.Rollback(ctx, test, "duel", "")
		require.NoError(t, err)
		require.Equal(t, want, game.Promoted)
	}
	_, err := s.Rollback(ctx, test, "duel", "")
	requireRefusal(t, err, fault.Conflict, "no promoted version")

	for _, version := range []string{"1", "2", "2", "3"} {
		promote(t, s, test, version)
	}
	rollBackTo("2")
	_, err = s.Rollback(ctx, test, "duel", "3")
	requireRefusal(t, err, fault.Conflict, `the promoted version is "2"`)
	promote(t, s, test, "1")
	rollBackTo("2")
	rollBackTo("1")
	_, err = s.Rollback(ctx, test, "duel", "")
	requireRefusal(t, err, fault.Conflict, "no promotion comes before")

	history, err := s.Promotions(ctx, test.Tenant, "duel", "", Page{Size: 100})
	require.NoError(t, err)
	assert.Equal(t, []string{"1", "3", "2", "1"}, convert(history, func(p Promotion) string { return p.Version }))
	assert.Equal(t, test.KeyID, history[0].RolledBackBy.ID)
	assert.Zero(t, history[3].RolledBackBy)
}

func TestParallelPromotionsAgreeWithTheirHistory(t *testing.T) {
	s, ctx := New(storetest.New(t)), t.Context()
	test, _ := newStudio(t, s, "acme")
	for i := range 8 {
		register(t, s, test, strconv.Itoa(i))
	}
	var all errgroup.Group
	for i := range 8 {
		all.Go(func() error {
			_, err := s.Promote(ctx, test, "duel", strconv.Itoa(i))
			return err
		})
	}
	require.NoError(t, all.Wait())
	history, err := s.Promotions(ctx, test.Tenant, "duel", "", Page{Size: 100})
	require.NoError(t, err)
	require.Len(t, history, 8)
	game, err := s.Game(ctx, test.Tenant, "duel")
	require.NoError(t, err)
	assert.Equal(t, history[0].Version, game.Promoted)
}

func TestGoingLiveNeedsEveryFreeTextFieldAttested(t *testing.T) {
	s, ctx := New(storetest.New(t)), t.Context()
	test, live := newStudio(t, s, "acme")
	register(t, s, test, "1", "sign", "hint")
	promote(t, s, test, "1")
	promote(t, s, test, "1", "observation.sign", "observation.hint")

	_, err := s.Promote(ctx, live, "duel", "1")
	requireRefusal(t, err, fault.Conflict, `["observation.sign","observation.hint"]`)
	_, err = s.Promote(ctx, live, "duel", "1", "observation.sign")
	requireRefusal(t, err, fault.Conflict, `["observation.hint"]`)
	_, err = s.Promote(ctx, live, "duel", "1", "observation.sign", "*")
	requireRefusal(t, err, fault.Invalid, "attest[1]")
	refused, err := s.DescribeVersion(ctx, live.Tenant, "duel", "1")
	require.NoError(t, err)
	assert.False(t, refused.Promoted)
	assert.Equal(t, []FreeText{{Field: "observation.sign"}, {Field: "observation.hint"}}, refused.FreeText)

	promote(t, s, live, "1", "observation.hint", "observation.sign")
	accepted, err := s.DescribeVersion(ctx, live.Tenant, "duel", "1")
	require.NoError(t, err)
	assert.Equal(t, live.KeyID, accepted.FreeText[1].AttestedBy)
	assert.NotZero(t, accepted.FreeText[1].AttestedAt)

	// The word is given for one version, and stands for it.
	register(t, s, test, "2", "sign")
	_, err = s.Promote(ctx, live, "duel", "2")
	requireRefusal(t, err, fault.Conflict, "observation.sign")
	promote(t, s, live, "2", "observation.sign")
	promote(t, s, live, "1")
}
