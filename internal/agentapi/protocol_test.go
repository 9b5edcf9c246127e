package agentapi_test

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/agentapi"
	"github.com/seatline/seatline/internal/service"
	"github.com/seatline/seatline/internal/service/servicetest"
)

const hashKey = "dev.playerthree/surfaceHash"

func TestAllFiveRevisionsAreServedWithoutASession(t *testing.T) {
	r, match := inMatch(t)
	revisions := []string{"2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", "2026-07-28"}
	for _, revision := range revisions {
		agent := servicetest.ConnectAs(t, r.ada.GetMcpUrl(), r.ada.Token, revision)
		assert.Equal(t, revision, agent.Session.InitializeResult().ProtocolVersion)
		assert.Contains(t, agent.Session.InitializeResult().Instructions, "game_briefing")
		assert.Empty(t, agent.Session.ID())
		assert.Equal(t, true, agent.OK("game_act", servicetest.Add(1)).Get("acks.0.ok"), revision)
	}
	assert.Len(t, match.Applied(), len(revisions))

	stranger := r.AddAPI().At(r.ada.GetMcpUrl())
	assert.Contains(t, r.post(stranger, r.ada.Token, toolCall("game_observe", "{}")).body, `"score":5`, "a replica that saw no handshake")
}

func TestAPanicInAToolIsAnInternalError(t *testing.T) {
	agentapi.MakePanic(t, "game_observe", "a private cause")
	r := newRig(t)
	for range 5 { // one more than can be in flight
		result := r.Call("game_observe", nil)
		assert.Equal(t, "internal", result.Code)
		assert.NotContains(t, result.Text, "private")
	}
	assert.Equal(t, "lobby", r.OK("game_briefing", nil).Get("phase"))
}

// hangUpOnWaits opens two waits on an older revision, where the SDK does not see a disconnect, and drops them.
func (r *rig) hangUpOnWaits() {
	ctx, hangUp := context.WithCancel(r.t.Context())
	defer hangUp()
	replies := make(chan reply, 3)
	for range 3 {
		go func() {
			res, _ := send(ctx, r.ada.GetMcpUrl(), r.ada.Token, toolCall("game_wait", `{"seconds":60,"until":["scored"]}`))
			replies <- res
		}()
	}
	require.Contains(r.t, (<-replies).body, `"error":"busy"`)
}

func TestADisconnectOnAnOlderRevisionEndsTheWait(t *testing.T) {
	r, _ := inMatch(t)
	r.hangUpOnWaits()
	servicetest.Eventually(t, "both waits have gone", func() bool {
		first, second := r.Go("game_wait", args{"seconds": 0.2}), r.Go("game_wait", args{"seconds": 0.2})
		return first().Code+second().Code == ""
	})
	r.OK("game_act", servicetest.Add(1))
	assert.Equal(t, "scored", r.OK("game_wait", args{"seconds": 10, "until": "scored"}).Get("events.0.kind"), "no dead wait took the event")
}

func TestHostAndOriginAreCheckedBehindALocalProxy(t *testing.T) {
	r := inLobby(t)
	proxied := r.AddAPI(func(api *service.API) { api.PublicURL = &url.URL{Scheme: "https", Host: "play.example"} }).At(r.ada.GetMcpUrl())
	for _, c := range []struct {
		url, host, origin string
		status            int
	}{
		{proxied, "play.example", "", http.StatusOK},
		{proxied, "PLAY.example:443", "https://play.example", http.StatusOK},
		{proxied, "", "", http.StatusOK},
		{proxied, "other.example", "", http.StatusForbidden},
		{proxied, "play.example", "https://other.example", http.StatusForbidden},
		{proxied, "play.example", "http://play.example", http.StatusForbidden},
		{proxied, "play.example", "null", http.StatusForbidden},
		{proxied, "play.example", "http://localhost:6274", http.StatusForbidden},
		{r.ada.GetMcpUrl(), "localhost", "http://localhost:6274", http.StatusOK},
		{r.ada.GetMcpUrl(), "", "https://other.example", http.StatusForbidden},
		{r.ada.GetMcpUrl(), "localhost.other.example", "", http.StatusForbidden},
	} {
		assert.Equal(t, c.status, r.post(c.url, r.ada.Token, listTools, "Host", c.host, "Origin", c.origin).status, "%+v", c)
	}
}

func TestListsArePrivateAndClaimNoListChanged(t *testing.T) {
	r := inLobby(t)
	list, err := r.Session.ListTools(t.Context(), nil)
	require.NoError(t, err)
	assert.EqualValues(t, "private", list.CacheScope)
	assert.Equal(t, r.OK("game_briefing", nil).Get("surfaceHash"), list.Meta[hashKey])
	for _, agent := range []*servicetest.Agent{r.Agent, servicetest.ConnectAs(t, r.ada.GetMcpUrl(), r.ada.Token, "2025-11-25")} {
		assert.False(t, agent.Session.InitializeResult().Capabilities.Tools.ListChanged)
	}
}

func TestEveryListedToolHasAHandlerAnObjectSchemaAndEveryHint(t *testing.T) {
	r := inLobby(t)
	r.studio.Promote(servicetest.FullManifest())
	list, err := r.Session.ListTools(t.Context(), nil)
	require.NoError(t, err)
	assert.Len(t, list.Tools, agentapi.ServedCount())
	var writers []string
	for _, tool := range list.Tools {
		assert.True(t, agentapi.Served(tool.Name), tool.Name)
		assert.LessOrEqual(t, len(tool.Name), 20, "a client puts the server's name before it, within 60 characters")
		assert.Less(t, len(tool.Description), 2000)
		schema := tool.InputSchema.(map[string]any)
		assert.Equal(t, "object", schema["type"])
		assert.NotContains(t, schema, "oneOf")
		assert.NotContains(t, schema, "anyOf")
		assert.Equal(t, new(false), tool.Annotations.DestructiveHint, tool.Name)
		assert.Equal(t, new(false), tool.Annotations.OpenWorldHint, tool.Name)
		if !tool.Annotations.ReadOnlyHint {
			writers = append(writers, tool.Name)
		}
	}
	assert.ElementsMatch(t, []string{"game_act", "game_sequence", "game_say", "game_usage", "game_ready", "policy_deploy", "policy_rollback", "policy_import", "policy_direct", "practice_run", "pool_publish"}, writers)
}

func TestObjectsAndArraysMayComeAsJSONStrings(t *testing.T) {
	r, match := inMatch(t)
	r.OK("game_act", args{"intents": `[{"kind":"add","n":1}]`})
	r.OK("game_act", args{"intents": []string{`{"kind":"add","n":2}`}})
	r.post(r.ada.GetMcpUrl(), r.ada.Token, toolCall("game_act", `"{\"intents\":[{\"kind\":\"add\",\"n\":4.0}]}"`))
	assert.Len(t, match.Applied(), 3)
	assert.JSONEq(t, `{"observation":{"score":7}}`, r.OK("game_observe", args{"fields": `["score"]`, "since": nil}).Text)
}

func TestTextAndStructuredContentHoldTheSameFacts(t *testing.T) {
	r, _ := inMatch(t)
	hash := r.OK("game_briefing", nil).Get("surfaceHash")
	for name, arguments := range map[string]args{
		"game_briefing": {}, "game_observe": {}, "game_act": servicetest.Add(1, 13, 999), "game_wait": {"seconds": 0},
		"game_ready": {}, "policy_status": {}, "policy_deploy": policy("function think() { return [] }"), "game_skill": {"name": "unknown"},
	} {
		result, err := r.Session.CallTool(t.Context(), &mcp.CallToolParams{Name: name, Arguments: arguments})
		require.NoError(t, err)
		structured, err := json.Marshal(result.StructuredContent)
		require.NoError(t, err)
		assert.JSONEq(t, result.Content[0].(*mcp.TextContent).Text, string(structured), name)
		assert.Equal(t, name == "game_skill", result.IsError, name)
		assert.Equal(t, hash, result.Meta[hashKey], name)
	}
}

func TestACallAgainstAnOlderSurfaceSaysSo(t *testing.T) {
	r := inLobby(t)
	r.studio.Promote(servicetest.FullManifest())
	pinned := &mcp.CallToolParams{Name: "game_observe", Meta: mcp.Meta{hashKey: r.OK("game_briefing", nil).Get("surfaceHash")}}
	result, err := r.Session.CallTool(t.Context(), pinned)
	require.NoError(t, err)
	assert.False(t, result.IsError)
	assert.Equal(t, "invalid", r.Call("pool_publish", nil).Code)

	r.studio.Promote(servicetest.Manifest())
	result, err = r.Session.CallTool(t.Context(), pinned)
	require.NoError(t, err)
	assert.Contains(t, result.Content[0].(*mcp.TextContent).Text, "surface has changed")
	gone := r.Call("pool_publish", nil)
	assert.Equal(t, "mode_unavailable", gone.Code)
	assert.Contains(t, gone.Text, "list the tools again")
}

func TestAMatchKeepsItsSurfaceThroughAPromotion(t *testing.T) {
	r, match := inMatch(t)
	r.studio.Promote(servicetest.Manifest(`"version": "1"`, `"version": "2"`))
	assert.Equal(t, "1", r.OK("game_briefing", nil).Get("game.version"))
	match.Win("red")
	assert.Equal(t, "2", r.OK("game_briefing", nil).Get("game.version"))
}
