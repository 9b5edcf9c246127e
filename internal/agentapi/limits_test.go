package agentapi_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/service/servicetest"
)

const maxResultChars = 24_000

func TestTheRateLimitIsPerCredential(t *testing.T) {
	r := inLobby(t)
	// Each call of a batch counts, and they come far faster than the allowance refills.
	var calls []string
	for id := range 60 {
		calls = append(calls, fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"game_observe"}}`, id))
	}
	body := r.post(r.ada.GetMcpUrl(), r.ada.Token, "["+strings.Join(calls, ",")+"]", "Mcp-Protocol-Version", "2025-03-26").body
	refused := strings.Count(body, `"error":"rate_limited"`)
	assert.Positive(t, refused)
	assert.LessOrEqual(t, refused, 40, "the burst is 20")
	assert.Contains(t, body, "the next is allowed in")

	other, err := r.studio.Commander("bob").Agent().Try(t.Context(), "game_observe", nil)
	require.NoError(t, err)
	assert.Empty(t, other.Code)
	assert.Equal(t, "lobby", r.OK("game_observe", nil).Get("phase"), "the allowance refills")
}

func TestTwoWaitsAreOpenAtMostForEachRole(t *testing.T) {
	r := inLobby(t, bothRoles)
	openWaits(t, r.Agent, args{"role": "lead"})
	assert.Equal(t, "busy", r.Call("game_wait", args{"seconds": 0, "role": "lead"}).Code)
	r.OK("game_wait", args{"seconds": 0, "role": "wing"})
	r.OK("game_observe", args{"role": "lead"})
}

func TestFourCallsAreOpenAtMost(t *testing.T) {
	r, match := inMatch(t)
	codes := make(chan string, 5)
	// The game stands still meanwhile, so no act can return.
	match.Do(func(*servicetest.State) {
		for range 5 {
			go func() {
				result, _ := r.Try(t.Context(), "game_act", servicetest.Add(1))
				codes <- result.Code
			}()
		}
		assert.Equal(t, "busy", <-codes)
	})
	for range 4 {
		assert.Empty(t, <-codes)
	}
	assert.Len(t, match.Applied(), 4)
}

func TestABodyOverOneMebibyteGets413(t *testing.T) {
	r := inLobby(t)
	padded := func(size int) string { return listTools + strings.Repeat(" ", size-len(listTools)) }
	assert.Equal(t, http.StatusOK, r.post(r.ada.GetMcpUrl(), r.ada.Token, padded(1<<20)).status)
	assert.Equal(t, http.StatusRequestEntityTooLarge, r.post(r.ada.GetMcpUrl(), r.ada.Token, padded(1<<20+1)).status)
}

func TestNoErrorEchoesItsInput(t *testing.T) {
	r, _ := inMatch(t)
	const mark = "zqmark"
	list, err := r.Session.ListTools(t.Context(), nil)
	require.NoError(t, err)
	for _, tool := range list.Tools {
		// A token of its own gives each tool a whole burst.
		agent := servicetest.Connect(t, r.ada.GetMcpUrl(), r.rotate())
		valid := map[string]args{
			"game_skill": {"name": "playerthree-commander", "path": "SKILL.md"}, "game_act": servicetest.Add(), "game_wait": {"seconds": 0},
			"policy_deploy": policy("function think() { return [] }"),
		}[tool.Name]
		names := []string{mark}
		for name := range tool.InputSchema.(map[string]any)["properties"].(map[string]any) {
			names = append(names, name)
		}
		for _, name := range names {
			for _, value := range []any{mark, []any{mark}, []any{args{mark: mark}, args{"kind": mark}, args{"kind": "add", "n": mark}, args{"kind": "add", mark: 1}}} {
				if value == mark && (name == "code" || name == "key") {
					continue // any key is valid, and a policy's errors are its agent's to read
				}
				call := args{name: value}
				for other, good := range valid {
					if other != name {
						call[other] = good
					}
				}
				result := agent.Call(tool.Name, call)
				assert.Regexp(t, `"error":|"ok":false`, result.Text, "%s %v", tool.Name, call)
				assert.NotContains(t, result.Text, mark)
				assert.NotEqual(t, "internal", result.Code, "%s %v", tool.Name, call)
			}
		}
	}

	token := r.rotate()
	agent := servicetest.Connect(t, r.ada.GetMcpUrl(), token)
	assert.NotContains(t, agent.Call(mark, nil).Text, mark)
	_, promptErr := agent.Session.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: mark})
	_, resourceErr := agent.Session.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "file:///" + mark})
	for _, err := range []error{promptErr, resourceErr} {
		require.Error(t, err)
		assert.NotContains(t, err.Error(), mark)
	}
	assert.NotContains(t, r.post(r.ada.GetMcpUrl(), mark, listTools).body, mark)
	assert.NotContains(t, r.post(r.ada.GetMcpUrl(), token, listTools, "Origin", "https://"+mark+".example").body, mark)
}

// longNames returns n names of the greatest length, each put through a format.
func longNames(n int, format string) string {
	var all strings.Builder
	for i := range n {
		fmt.Fprintf(&all, format, fmt.Sprintf("n%047d", i))
	}
	return all.String()
}

func TestTheBriefingOfAHugeManifestFits(t *testing.T) {
	r := inLobby(t)
	r.studio.Promote(servicetest.Manifest(`"version": "1"`, `"version": "2"`,
		"Add to your side's score, then finish.", strings.Repeat(`\"`, 6000),
		`"finish": {`, longNames(600, `%q: {"roles": ["lead"], "params": {}, "doc": "One of many."},`)+`"finish": {`))
	briefing := r.OK("game_briefing", nil)
	assert.LessOrEqual(t, utf8.RuneCountInString(briefing.Text), maxResultChars)
	assert.Contains(t, briefing.Get("shortened"), "intents")
	assert.Equal(t, "add", briefing.Get("intents.0"))

	var whole strings.Builder
	for page := any(1.0); page != nil; {
		result := r.OK("game_briefing", args{"topic": "intents", "page": page})
		assert.LessOrEqual(t, utf8.RuneCountInString(result.Get("text").(string)), 8000)
		whole.WriteString(result.Get("text").(string))
		page = result.Get("next")
	}
	assert.Contains(t, whole.String(), fmt.Sprintf("n%047d", 599), "the topic has what the briefing left out")
}

func TestAnErrorThatListsVeryManyRolesFits(t *testing.T) {
	r := inLobby(t)
	r.studio.Promote(servicetest.Manifest(`"version": "1"`, `"version": "2"`,
		`"values": ["lead", "wing"]`, `"values": [`+longNames(600, "%q,")+`"lead", "wing"]`,
		`"roleDocs": {`, `"roleDocs": {`+longNames(600, `%q: "Idles.",`),
		`"defaults": {`, `"defaults": {`+longNames(600, `%q: [],`)))
	agent := r.studio.Commander("everyone", bothRoles).Agent()
	assert.Equal(t, "invalid", agent.Call("game_observe", nil).Code)
	assert.Contains(t, agent.OK("game_briefing", nil).Get("shortened"), "yourRoles")
}

func TestEveryAckArrivesHoweverLongTheRefusalsAre(t *testing.T) {
	r := inLobby(t)
	node, value := `{"t": "enum", "values": [`+longNames(8, "%q,")+`"z"]}`, any(0)
	name := strings.Repeat("f", 48)
	for range 6 {
		node, value = `{"t": "obj", "fields": {"`+name+`": `+node+`}}`, args{name: value}
	}
	r.studio.Promote(servicetest.Manifest(`"version": "1"`, `"version": "2"`, `"params": {}`, `"params": {"deep": `+node+`}`))
	r.seat()
	r.Begin()
	var intents []args
	for range 63 {
		intents = append(intents, args{"kind": "finish", "deep": value})
	}
	result := r.OK("game_act", args{"intents": append(intents, args{"kind": "add", "n": 1})})
	assert.NotEmpty(t, result.Get("acks.0.expected"))
	assert.Empty(t, result.Get("acks.62.expected"))
	assert.Equal(t, result.Get("acks.0.schemaCode"), result.Get("acks.62.schemaCode"))
	assert.Equal(t, true, result.Get("acks.63.ok"))
}
