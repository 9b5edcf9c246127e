package agentapi_test

import (
	"bufio"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/commanders"
	"github.com/seatline/seatline/internal/service/servicetest"
)

const leadStatus = "seatline://status/lead"

func readStatus(t *testing.T, agent *servicetest.Agent) (status servicetest.Result) {
	t.Helper()
	read, err := agent.Session.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: leadStatus})
	require.NoError(t, err)
	require.EqualValues(t, "private", read.CacheScope)
	status.Text = read.Contents[0].Text
	require.NoError(t, json.Unmarshal([]byte(status.Text), &status.Value))
	return status
}

// listen subscribes on the newest revision. Next returns each message of the answer, and "" after the last.
func (r *rig) listen(token, uri string) (next func() string) {
	ctx, cancel := context.WithTimeout(r.t.Context(), servicetest.Patience)
	r.t.Cleanup(cancel)
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, r.ada.GetMcpUrl(), strings.NewReader(
		`{"jsonrpc":"2.0","id":1,"method":"subscriptions/listen","params":{"notifications":{"resourceSubscriptions":["`+uri+`"]},`+
			`"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}}`))
	require.NoError(r.t, err)
	req.Header = http.Header{
		"Authorization": {"Bearer " + token}, "Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"},
		"Mcp-Protocol-Version": {"2026-07-28"}, "Mcp-Method": {"subscriptions/listen"},
	}
	res, err := servicetest.HTTP.Do(req)
	require.NoError(r.t, err)
	r.t.Cleanup(func() { _ = res.Body.Close() })
	lines := bufio.NewScanner(res.Body)
	return func() string {
		for lines.Scan() {
			if strings.Contains(lines.Text(), "jsonrpc") {
				return lines.Text()
			}
		}
		require.NoError(r.t, lines.Err())
		return ""
	}
}

func TestTheStatusIsListedAndReadOnEveryRevision(t *testing.T) {
	r, _ := inMatch(t)
	for _, revision := range []string{"2024-11-05", "2025-11-25", "2026-07-28"} {
		agent := servicetest.ConnectAs(t, r.ada.GetMcpUrl(), r.ada.Token, revision)
		assert.Equal(t, revision == "2026-07-28", agent.Session.InitializeResult().Capabilities.Resources.Subscribe)
		list, err := agent.Session.ListResources(t.Context(), nil)
		require.NoError(t, err)
		assert.Equal(t, leadStatus, list.Resources[0].URI)
		assert.Equal(t, "seatline://manifest", list.Resources[1].URI, "only its own role is listed")
		assert.Equal(t, "running", readStatus(t, agent).Get("outcome"))
	}
	_, err := r.Session.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "seatline://status/wing"})
	require.ErrorContains(t, err, "resources/list")
	assert.NotContains(t, err.Error(), "wing")
	assert.JSONEq(t, `{"role":"lead","phase":"lobby","tick":0,"unread":0}`, readStatus(t, r.studio.Commander("bea").Agent()).Text)
}

func TestTheOfficialClientFollowsAMatchThroughItsStatus(t *testing.T) {
	r := inLobby(t)
	updated := make(chan struct{}, 100)
	watcher := servicetest.ConnectWith(t, r.ada.GetMcpUrl(), r.ada.Token, &mcp.ClientOptions{
		ResourceUpdatedHandler: func(context.Context, *mcp.ResourceUpdatedNotificationRequest) { updated <- struct{}{} },
	})
	require.NoError(t, watcher.Session.Subscribe(t.Context(), &mcp.SubscribeParams{URI: leadStatus}))
	until := func(field string, value any) {
		for done := false; !done; done = readStatus(t, watcher).Get(field) == value {
			select {
			case <-updated:
			case <-time.After(servicetest.Patience):
				require.FailNow(t, "no update came", field)
			}
		}
	}
	match := r.seat()
	until("match", match.ID())
	r.Begin()
	until("phase", "match")
	match.Win("red")
	until("outcome", "win")
	assert.Equal(t, "win", r.OK("game_wait", args{"seconds": 0}).Get("outcome"), "the wait still tells the end")
}

func TestASubscriptionIsPrivateBoundedAndEndsWithItsCredential(t *testing.T) {
	r := inLobby(t)
	bea := r.studio.Commander("bea")
	first, second, others := r.listen(r.ada.Token, leadStatus), r.listen(r.ada.Token, leadStatus), r.listen(bea.Token, leadStatus)
	for _, next := range []func() string{first, second, others} {
		assert.Contains(t, next(), "notifications/subscriptions/acknowledged")
	}
	assert.Contains(t, r.listen(r.ada.Token, leadStatus)(), "2 subscriptions are already open")
	assert.Contains(t, r.listen(r.ada.Token, "seatline://status/wing")(), "-32602")
	active, _ := (&commanders.Service{Wakeups: r.Ephemeral}).Active(t.Context(), r.studio.Tenant, bea.GetId(), nil)
	assert.False(t, active)

	r.seat()
	assert.Contains(t, first(), "notifications/resources/updated")
	r.rotate()
	assert.Contains(t, first(), `"result"`)
	assert.Empty(t, first())

	_, err := r.studio.Commanders.UpdateCommander(t.Context(), &pb.UpdateCommanderRequest{Commander: bea.GetId(), Roles: []string{"wing"}})
	require.NoError(t, err)
	assert.Contains(t, others(), `"result"`, "it ends with its role, and heard nothing of the other's seating")
}

func TestSkillsAreServedWithDigestsThatMatchTheirFiles(t *testing.T) {
	r := inLobby(t)
	r.studio.Promote(servicetest.Manifest(`"version": "1"`, `"version": "2"`, `"skills": [`, `"skills": [
		{"name": "tips", "description": "Tips.", "files": {"SKILL.md": "---\nname: tips\ndescription: Tips.\nlicense: MIT\n---\n", "a b/100%?#.md": "é", "empty.txt": ""}},
		{"name": "loose", "description": "Loose.", "files": {"SKILL.md": "---\nname: loose\ndescription: not: YAML\n---\n"}}`))
	assert.Contains(t, r.Session.InitializeResult().Capabilities.Extensions, "io.modelcontextprotocol/skills")
	ask := func(method, params string) (answer servicetest.Result) {
		servicetest.Eventually(t, "the rate limit lets "+method+" through", func() bool {
			answer.Text = r.post(r.ada.GetMcpUrl(), r.ada.Token, `{"jsonrpc":"2.0","id":1,"method":"`+method+`","params":`+params+`}`).body
			return !strings.Contains(answer.Text, "the next is allowed")
		})
		require.NoError(t, json.Unmarshal([]byte(answer.Text), &answer.Value))
		return answer
	}
	var names []any
	for _, listed := range ask("skills/list", "{}").Get("result.skills").([]any) {
		skill := servicetest.Result{Value: listed.(map[string]any)}
		names = append(names, skill.Get("frontmatter.name"))
		assert.Equal(t, listed, ask("skills/get", fmt.Sprintf(`{"uri":%q}`, skill.Get("uri"))).Get("result.skill"))
		for _, file := range skill.Get("resources").([]any) {
			file := file.(map[string]any)
			read := ask("resources/read", fmt.Sprintf(`{"uri":%q}`, file["uri"]))
			text, ok := cmp.Or(read.Get("result.contents.0.text"), read.Get("result.contents.0.blob")).(string)
			require.True(t, ok, read.Text)
			assert.Equal(t, fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(text))), file["digest"])
			assert.EqualValues(t, len(text), file["size"])
		}
	}
	assert.Subset(t, names, []any{"playerthree-commander", "tally-reference", "tips"})
	assert.NotContains(t, names, "loose")
	assert.Equal(t, "MIT", ask("skills/get", `{"uri":"skill://tips/SKILL.md"}`).Get("result.skill.frontmatter.license"))
	assert.EqualValues(t, -32602, ask("skills/get", `{"uri":"skill://tips/empty.txt"}`).Get("error.code"))
}
