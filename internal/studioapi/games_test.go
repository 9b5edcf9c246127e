package studioapi

import (
	"encoding/json"
	"errors"
	"fmt"
	"testing"

	"connectrpc.com/connect/v2"
	"connectrpc.com/connect/v2/connectproto"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	v1 "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/gen/seatline/v1/seatlinev1connect"
	"github.com/seatline/seatline/internal/tenants/tenantstest"
)

// member follows names and indices into decoded JSON.
func member(value any, path ...any) any {
	for _, step := range path {
		if name, ok := step.(string); ok {
			value = value.(map[string]any)[name]
		} else {
			value = value.([]any)[step.(int)]
		}
	}
	return value
}

func (s *studioServer) register(game, version string, freeText ...string) map[string]any {
	body, err := json.Marshal(map[string]string{"manifest": string(tenantstest.Manifest(game, version, freeText...))})
	require.NoError(s.t, err)
	return s.ok(s.keys.Test, "GameService/RegisterManifest", string(body))
}

func TestAGameGoesLiveAndBack(t *testing.T) {
	s := newStudioServer(t)
	s.register("duel", "1")
	second := s.register("duel", "2", "sign")
	assert.Equal(t, true, second["created"])
	assert.Equal(t, "observation.sign", member(second, "warnings", 0, "path"))
	assert.Len(t, member(second, "surface", "surfaceHash"), 64)

	s.ok(s.keys.Live, "GameService/PromoteVersion", `{"game":"duel","version":"1"}`)
	_, refusal := s.post(s.keys.Live, "GameService/PromoteVersion", `{"game":"duel","version":"2"}`)
	assert.Equal(t, "failed_precondition", refusal["code"])
	promoted := s.ok(s.keys.Live, "GameService/PromoteVersion", `{"game":"duel","version":"2","attest":["observation.sign"]}`)
	assert.Equal(t, "https://seatline.test/g/acme/duel/mcp", member(promoted, "game", "mcpUrl"))

	current := s.ok(s.keys.Live, "GameService/GetVersion", `{"game":"duel"}`)
	assert.JSONEq(t, string(tenantstest.Manifest("duel", "2", "sign")), current["manifest"].(string))
	assert.NotEmpty(t, member(current, "surface", "freeText", 0, "attestedAt"))

	s.ok(s.keys.Live, "GameService/RollBackVersion", `{"game":"duel","fromVersion":"2"}`)
	game := s.ok(s.keys.Live, "GameService/GetGame", `{"game":"duel"}`)
	assert.Equal(t, "1", member(game, "game", "promotedVersion"))
	assert.Equal(t, "2", member(game, "game", "latestVersion"))
	assert.NotEmpty(t, member(game, "promotions", 0, "rolledBackAt"))
	assert.Equal(t, "", member(s.ok(s.keys.Test, "GameService/GetGame", `{"game":"duel"}`), "game", "promotedVersion"))

	_, strangers, err := s.tenants.CreateStudio(t.Context(), "bolt", "")
	require.NoError(t, err)
	for _, method := range []string{"GetGame", "GetVersion", "ListVersions", "PromoteVersion", "RollBackVersion"} {
		_, answer := s.post(strangers.Live, "GameService/"+method, `{"game":"duel"}`)
		assert.Equal(t, "not_found", answer["code"], method)
	}
}

func TestListsComeInPages(t *testing.T) {
	s := newStudioServer(t)
	for _, name := range []string{"b", "d", "a", "c"} {
		s.register(name, "1")
		s.register("a", name)
		s.ok(s.keys.Test, "KeyService/CreateKey", `{"name":"`+name+`"}`)
	}
	pages := func(method, request, list, field string) (all [][]any) {
		for token := any(""); token != "" || all == nil; {
			page := s.ok(s.keys.Test, method, fmt.Sprintf(`{%s"pageSize":2,"pageToken":%q}`, request, token))
			all = append(all, each(page[list].([]any), func(item any) any { return member(item, field) }))
			token = page["nextPageToken"]
		}
		return all
	}
	assert.Equal(t, [][]any{{"a", "b"}, {"c", "d"}}, pages("GameService/ListGames", "", "games", "id"))
	assert.Equal(t, [][]any{{"c", "a"}, {"1", "d"}, {"b"}}, pages("GameService/ListVersions", `"game":"a",`, "versions", "version"))
	assert.Equal(t, [][]any{{"c", "a"}, {"d", "b"}, {"first key"}}, pages("KeyService/ListKeys", "", "keys", "name"))
}

func TestARefusedManifestCarriesItsProblemsOverGRPC(t *testing.T) {
	s := newStudioServer(t)
	ctx, call := connect.NewClientContext(t.Context())
	call.RequestHeader().Set("Authorization", "Bearer "+s.keys.Test)
	_, err := seatlinev1connect.NewGameServiceClient(s.grpc()).RegisterManifest(ctx, &v1.RegisterManifestRequest{Manifest: `{"id":"Duel"}`})

	refusal, ok := errors.AsType[*connect.Error](err)
	require.True(t, ok)
	require.Equal(t, connect.CodeInvalidArgument, refusal.Code())
	require.Len(t, refusal.Details(), 1)
	detail, err := connectproto.UnmarshalErrorDetail(refusal.Details()[0])
	require.NoError(t, err)
	problems := detail.(*v1.ManifestProblems).GetProblems()
	require.Greater(t, len(problems), 1)
	for _, p := range problems {
		assert.Contains(t, refusal.Message(), p.GetPath()+": "+p.GetCause())
	}
}

func TestARevokedKeyFailsItsNextCall(t *testing.T) {
	s := newStudioServer(t)
	fresh := s.ok(s.keys.Live, "KeyService/CreateKey", `{}`)["secret"].(string)
	keys := s.ok(fresh, "KeyService/ListKeys", `{}`)
	assert.Equal(t, true, member(keys, "keys", 0, "current"))
	assert.NotContains(t, fmt.Sprint(keys), fresh)

	revoked := s.ok(fresh, "KeyService/RevokeKey", fmt.Sprintf(`{"key":%q}`, member(keys, "keys", 1, "id")))
	assert.NotEmpty(t, member(revoked, "key", "revokedAt"))
	_, answer := s.post(s.keys.Live, "KeyService/ListKeys", `{}`)
	assert.Equal(t, "unauthenticated", answer["code"])
}
