package tenants

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/policyrunner"
	"github.com/seatline/seatline/internal/store/storetest"
	"github.com/seatline/seatline/internal/tenants/tenantstest"
)

func source(text string) *ModuleSource {
	return &ModuleSource{Runtime: "js", Entry: "game.ts", Modules: map[string]string{"game.ts": text}}
}

func copyEntry(_ context.Context, _ *manifest.Manifest, s ModuleSource) (policyrunner.Program, error) {
	return policyrunner.Program{Runtime: s.Runtime, Code: []byte(s.Modules[s.Entry]), SourceMap: []byte("map")}, nil
}

func TestAModuleIsPartOfItsVersion(t *testing.T) {
	s := New(storetest.New(t))
	test, live := newStudio(t, s, "acme")
	builds := 0
	upload := func(p Principal, version string, module *ModuleSource) (Registration, error) {
		return s.RegisterHosted(t.Context(), p.Tenant, tenantstest.Manifest("duel", version), module,
			func(ctx context.Context, m *manifest.Manifest, s ModuleSource) (policyrunner.Program, error) {
				builds++
				return copyEntry(ctx, m, s)
			})
	}
	first, err := upload(test, "1", source("a"))
	require.NoError(t, err)
	assert.True(t, first.Created)
	assert.Equal(t, "js", first.ModuleRuntime)
	again, err := upload(live, "1", source("a"))
	require.NoError(t, err)
	assert.False(t, again.Created)
	assert.Equal(t, first.VersionInfo, again.VersionInfo)

	_, err = upload(test, "1", source("b"))
	requireRefusal(t, err, fault.Conflict, "with another module")
	_, err = upload(test, "1", nil)
	requireRefusal(t, err, fault.Conflict, "with a module")
	register(t, s, test, "2")
	_, err = upload(test, "2", source("a"))
	requireRefusal(t, err, fault.Conflict, "without a module")
	assert.Equal(t, 1, builds, "a version that exists is not built again")

	listed, err := s.ListVersions(t.Context(), test.Tenant, "duel", Page{Size: 5})
	require.NoError(t, err)
	assert.Equal(t, []string{"", "js"}, convert(listed, func(v VersionInfo) string { return v.ModuleRuntime }))
}

func TestOfTwoRacingUploadsOneWins(t *testing.T) {
	s := New(storetest.New(t))
	test, _ := newStudio(t, s, "acme")
	data := tenantstest.Manifest("duel", "1")
	_, err := s.RegisterHosted(t.Context(), test.Tenant, data, source("slow"),
		func(ctx context.Context, m *manifest.Manifest, slow ModuleSource) (policyrunner.Program, error) {
			_, err := s.RegisterHosted(ctx, test.Tenant, data, source("quick"), copyEntry)
			require.NoError(t, err)
			return copyEntry(ctx, m, slow)
		})
	requireRefusal(t, err, fault.Conflict, "with another module")
	program, err := s.Module(t.Context(), test.Tenant, "duel", "1")
	require.NoError(t, err)
	assert.Equal(t, "quick", string(program.Code))
}

func TestModuleIsCachedPerStudioAndOnlyOnceItsVersionExists(t *testing.T) {
	st, ctx := storetest.New(t), t.Context()
	s := New(st)
	acme, _ := newStudio(t, s, "acme")
	bolt, _ := newStudio(t, s, "bolt")
	_, err := s.Module(ctx, acme.Tenant, "duel", "1")
	requireRefusal(t, err, fault.NotFound, "no such game")
	_, err = s.RegisterHosted(ctx, acme.Tenant, tenantstest.Manifest("duel", "1"), source("a"), copyEntry)
	require.NoError(t, err)
	register(t, s, bolt, "1")

	for range 2 {
		for p, want := range map[Principal]*policyrunner.Program{acme: {Runtime: "js", Code: []byte("a"), SourceMap: []byte("map")}, bolt: nil} {
			got, err := s.Module(ctx, p.Tenant, "duel", "1")
			require.NoError(t, err)
			assert.Equal(t, want, got)
		}
		st.Close()
	}
}

func TestARefusedModuleRegistersNothing(t *testing.T) {
	s := New(storetest.New(t))
	test, _ := newStudio(t, s, "acme")
	failure := &policyrunner.Error{Code: policyrunner.Compile, Message: `Expected ";"`, File: "game.ts", Line: 3, Column: 9}
	files := source("a").Modules
	for want, module := range map[string]*ModuleSource{
		`game.ts:3:9: Expected ";" (compile)`: source("a"),
		"module.runtime":                      {Runtime: "lua", Code: []byte("a")},
		"needs either code":                   {Runtime: "js"},
		"or modules and entry":                {Runtime: "js", Code: []byte("a"), Modules: files, Entry: "game.ts"},
		"WebAssembly as code":                 {Runtime: "wasm", Modules: files, Entry: "game.ts"},
		"module.entry":                        {Runtime: "js", Modules: files, Entry: "main.ts"},
	} {
		_, err := s.RegisterHosted(t.Context(), test.Tenant, tenantstest.Manifest("duel", "1"), module,
			func(context.Context, *manifest.Manifest, ModuleSource) (policyrunner.Program, error) {
				return policyrunner.Program{}, failure
			})
		requireRefusal(t, err, fault.Invalid, want)
		assert.Equal(t, module.check() == nil, errors.Is(err, failure), "only a well-formed upload is built")
	}
	_, err := s.Game(t.Context(), test.Tenant, "duel")
	requireRefusal(t, err, fault.NotFound, "no such game")
}
