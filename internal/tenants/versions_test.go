package tenants

import (
	"bytes"
	"context"
	"errors"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/store/storetest"
	"github.com/seatline/seatline/internal/surface"
	"github.com/seatline/seatline/internal/tenants/tenantstest"
)

func register(t *testing.T, s *Service, p Principal, version string, freeText ...string) Registration {
	t.Helper()
	r, err := s.Register(t.Context(), p.Tenant, tenantstest.Manifest("duel", version, freeText...))
	require.NoError(t, err)
	return r
}

func TestAVersionNeverChanges(t *testing.T) {
	s := New(storetest.New(t))
	test, live := newStudio(t, s, "acme")
	first := register(t, s, test, "1")
	assert.True(t, first.Created)
	assert.False(t, first.Promoted)

	reformatted := bytes.ReplaceAll(tenantstest.Manifest("duel", "1"), []byte("\n"), []byte("\r\n\t"))
	again, err := s.Register(t.Context(), live.Tenant, reformatted)
	require.NoError(t, err)
	assert.False(t, again.Created)
	assert.Equal(t, first.VersionInfo, again.VersionInfo)

	_, err = s.Register(t.Context(), test.Tenant, tenantstest.Manifest("duel", "1", "note"))
	requireRefusal(t, err, fault.Conflict, "new version")
}

func TestARefusedManifestListsEveryProblemAndMakesNoGame(t *testing.T) {
	s := New(storetest.New(t))
	test, _ := newStudio(t, s, "acme")
	_, err := s.Register(t.Context(), test.Tenant, []byte(`{"id": "duel", "tickRate": 0}`))
	problems, _ := errors.AsType[manifest.Problems](err)
	require.Greater(t, len(problems), 1)
	for _, p := range problems {
		requireRefusal(t, err, fault.Invalid, p.String())
	}
	_, err = s.Game(t.Context(), test.Tenant, "duel")
	requireRefusal(t, err, fault.NotFound, "no such game")
}

func TestRegisterWarnsOfFreeText(t *testing.T) {
	s := New(storetest.New(t))
	test, _ := newStudio(t, s, "acme")
	r, err := s.Register(t.Context(), test.Tenant, tenantstest.Manifest("duel", "1", "note"))
	require.NoError(t, err)
	assert.Equal(t, []string{"observation.note"}, convert(r.Warnings, func(p manifest.Problem) string { return p.Path }))
}

func TestVersionIsCachedPerStudioAndKeepsItsOrder(t *testing.T) {
	st, ctx := storetest.New(t), t.Context()
	s := New(st)
	acme, _ := newStudio(t, s, "acme")
	bolt, _ := newStudio(t, s, "bolt")
	register(t, s, acme, "1", "zebra", "ant")
	_, err := s.Version(ctx, bolt.Tenant, "duel", "1")
	requireRefusal(t, err, fault.NotFound, "no such game")
	register(t, s, bolt, "1", "other")
	_, err = s.Version(ctx, bolt.Tenant, "duel", "2")
	requireRefusal(t, err, fault.NotFound, "no such version")

	st.Close()
	for tenant, want := range map[Principal][]string{acme: {"observation.zebra", "observation.ant"}, bolt: {"observation.other"}} {
		got, err := s.Version(ctx, tenant.Tenant, "duel", "1")
		require.NoError(t, err)
		assert.Equal(t, want, got.Manifest.FreeText())
	}
}

func TestTheCacheDropsWhatWasUsedLongestAgo(t *testing.T) {
	c := newVersionCache(3*baseWeight, surfaceWeight)
	var loaded []int
	get := func(version, size int) {
		_, err := c.get(t.Context(), versionKey{version: strconv.Itoa(version)}, func(context.Context) (*surface.Surface, error) {
			loaded = append(loaded, version)
			return &surface.Surface{Manifest: &manifest.Manifest{JSON: make([]byte, size)}}, nil
		})
		require.NoError(t, err)
	}
	for _, version := range []int{1, 2, 3, 1, 4, 1, 3, 2} {
		get(version, 0)
	}
	assert.Equal(t, []int{1, 2, 3, 4, 2}, loaded)
	get(5, 2*baseWeight/weightPerByte)
	assert.Equal(t, 1, c.recent.Len())
}
