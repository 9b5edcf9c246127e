package surface_test

import (
	"encoding/json"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/seatline/seatline/internal/surface"
)

func tool(t require.TestingT, s *surface.Surface, name string) surface.Tool {
	i := slices.IndexFunc(s.Tools, func(tool surface.Tool) bool { return tool.Name == name })
	require.GreaterOrEqual(t, i, 0, name)
	return s.Tools[i]
}

// toolListSize counts names, descriptions and schemas as JSON, with HTML escaped.
func toolListSize(t require.TestingT, s *surface.Surface) int {
	var list []map[string]any
	for _, tool := range s.Tools {
		list = append(list, map[string]any{"name": tool.Name, "description": tool.Description, "inputSchema": json.RawMessage(tool.InputSchema)})
	}
	return len(encode(t, list))
}

func arguments(t *testing.T, s *surface.Surface) map[string][]string {
	all := map[string][]string{}
	for _, tool := range s.Tools {
		var schema struct{ Properties map[string]any }
		require.NoError(t, json.Unmarshal(tool.InputSchema, &schema))
		all[tool.Name] = slices.Sorted(maps.Keys(schema.Properties))
	}
	return all
}

func TestOnlyDeclaredToolsAndArgumentsAreListed(t *testing.T) {
	want := map[string][]string{
		"game_briefing": {"page", "role", "topic"},
		"game_skill":    {"name", "offset", "path"},
		"game_observe":  {"fields", "page", "role", "since"},
		"game_act":      {"decision", "intents", "key", "role"},
		"game_wait":     {"role", "seconds", "until"},
		"game_ready":    {"role"},
		"game_usage":    {"costUsd", "inputTokens", "latencyMs", "outputTokens", "role"},
	}
	all := samples(t)
	assert.Equal(t, want, arguments(t, surface.New(all["no policy"])))

	maps.Copy(want, map[string][]string{
		"policy_deploy":   {"code", "entry", "include", "modules", "role", "runtime"},
		"policy_status":   {"role"},
		"policy_direct":   {"mode", "params", "role", "ttlTicks"},
		"policy_rollback": {"role", "version"},
		"policy_export":   {"page", "role", "version"},
		"policy_import":   {"package", "role"},
	})
	assert.Equal(t, want, arguments(t, surface.New(all["small"])))

	maps.Copy(want, map[string][]string{
		"game_observe":  {"detail", "fields", "page", "role", "since"},
		"policy_deploy": {"code", "role", "runtime"},
		"practice_run":  {"allies", "artifact", "cancel", "delayTicks", "handle", "opponent", "options", "role", "seed", "ticks"},
		"pool_publish":  {"role"},
		"game_sequence": {"cancelOn", "key", "role", "steps"},
		"game_say":      {"role", "text"},
	})
	assert.Equal(t, want, arguments(t, surface.New(all["wasm only"])))

	want["policy_deploy"] = []string{"code", "entry", "from", "include", "knobs", "modules", "role", "runtime"}
	assert.Equal(t, want, arguments(t, surface.New(all["every mode"])))
}

func TestToolSchemasTakeTheDocumentedCalls(t *testing.T) {
	s := surface.New(awkward(t))
	for _, call := range []struct {
		tool, args string
		ok         bool
	}{
		{"game_briefing", `{}`, true},
		{"game_briefing", `{"topic":"intents","page":0}`, false},
		{"game_skill", `{"name":"tactics"}`, false},
		{"game_observe", `{"detail":["map","all"],"fields":["units"],"since":0,"role":"scout"}`, true},
		{"game_observe", `{"fields":["phase"]}`, false},
		{"game_act", `{"intents":[],"decision":3,"key":"k"}`, true},
		{"game_act", string(encode(t, map[string]any{"intents": slices.Repeat([]any{map[string]any{"kind": "Move"}}, 10)})), true},
		{"game_act", string(encode(t, map[string]any{"intents": slices.Repeat([]any{map[string]any{"kind": "Move"}}, 11)})), false},
		{"game_wait", `{"seconds":0.5,"until":["hit"]}`, true},
		{"game_wait", `{"seconds":61}`, false},
		{"game_act", `{"intents":[{"kind":"signal","signal":{"kind":"help","to":"team"}},{"kind":"signal_update","id":"sg_1","update":"ack"}]}`, true},
		{"game_act", `{"intents":[{"kind":"signal","signal":"help"}]}`, false},
		{"game_sequence", `{"steps":[{"in":40,"intents":[{"kind":"Move"}]}],"cancelOn":["hit"],"key":"k"}`, true},
		{"game_sequence", `{"steps":[{"in":41,"intents":[{"kind":"Move"}]}]}`, false},
		{"game_say", `{}`, false},
		{"game_usage", `{"inputTokens":10,"costUsd":0.01}`, true},
		{"game_ready", `{"role":"cook"}`, false},
		{"policy_deploy", `{"runtime":"js","code":""}`, true},
		{"policy_deploy", `{"runtime":"wasm","code":""}`, true},
		{"policy_deploy", `{"runtime":"lua","code":""}`, false},
		{"policy_deploy", `{"runtime":"js","modules":{"a.ts":""},"entry":"a.ts"}`, true},
		{"policy_deploy", `{"from":"tactics/idle.js","knobs":{"a":1}}`, true},
		{"policy_deploy", `{"from":"tactics/SKILL.md"}`, false},
		{"policy_rollback", `{}`, false},
		{"policy_import", `{"package":{"format":"playerthree.policy/1"}}`, true},
		{"policy_direct", `{"mode":"hold","params":{"x":1},"ttlTicks":0}`, true},
		{"practice_run", `{"opponent":"hard","ticks":1000,"seed":1,"allies":"policy","artifact":{"from":"tactics/idle.js"}}`, true},
		{"practice_run", `{"opponent":"hard","ticks":1001}`, false},
		{"practice_run", `{"opponent":"policy","ticks":1}`, false},
		{"practice_run", `{"handle":"h","cancel":true}`, true},
	} {
		err := validator(t, tool(t, s, call.tool).InputSchema)([]byte(call.args))
		assert.Equal(t, call.ok, err == nil, "%s %s: %v", call.tool, call.args, err)
	}
}

func TestToolListSize(t *testing.T) {
	for name, m := range samples(t) {
		size := toolListSize(t, surface.New(m))
		t.Log(name, size)
		assert.Less(t, size, 16_000, name)
		if name == "small" {
			assert.Less(t, size, 8_000)
		}
	}
}

// Each part grows until its budget makes it give way, so the largest list has every part one step before that.
func TestToolListFitsWithEveryPartAtItsBudget(t *testing.T) {
	z := sized{kinds: 1, roles: 1, fields: 1, events: 1, sections: 1, bots: 1, starters: 1, nameLen: 12}
	size := func() int { return toolListSize(t, surface.New(z.manifest(t))) }
	for _, count := range []*int{&z.roles, &z.fields, &z.events, &z.sections, &z.bots, &z.starters, &z.kinds} {
		for before, now := 0, size(); now > before; before, now = now, size() {
			*count++
		}
		*count--
	}
	t.Log(size())
	assert.Greater(t, size(), 12_000)
	assert.Less(t, size(), 16_000)
}

func TestToolListFitsAnyManifest(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		upTo := func(n int) int { return rapid.IntRange(0, n).Draw(t, "count") }
		z := sized{kinds: upTo(150), roles: upTo(20), fields: upTo(60), events: upTo(60), values: upTo(300), sections: upTo(40),
			bots: upTo(40), starters: upTo(16), nameLen: upTo(48), pad: rapid.SampledFrom([]string{"x", "<"}).Draw(t, "pad")}
		require.Less(t, toolListSize(t, surface.New(z.manifest(t))), 16_000)
	})
}

func TestIntentsGiveWayStepByStep(t *testing.T) {
	for _, step := range []struct {
		kinds      int
		has, lacks string
	}{
		{4, `"description":"Text."`, "Topic intent"},
		{18, `"maximum":63`, `"description":"Text."`},
		{200, `"kind199"`, `"maximum":63`},
		{2000, "Topic intents ", `"kind0"`},
	} {
		schema := tool(t, surface.New(sized{kinds: step.kinds}.manifest(t)), "game_act").InputSchema
		assert.Contains(t, string(schema), step.has, step.kinds)
		assert.NotContains(t, string(schema), step.lacks, step.kinds)
		assert.NoError(t, validator(t, schema)([]byte(`{"intents":[{"kind":"kind1","x":1,"y":2}]}`)), step.kinds)
	}
}
