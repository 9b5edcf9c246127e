package script_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/runner/model"
	"github.com/seatline/seatline/internal/runner/script"
)

func TestTagsScriptLoopsOnlyInAMatchAndForEachRole(t *testing.T) {
	file, err := os.Open("../../../examples/tag/script.json")
	require.NoError(t, err)
	defer file.Close()
	s, err := script.Read(file)
	require.NoError(t, err)
	calls := func(req model.Request) []model.Call {
		reply, err := s.Reply(t.Context(), req)
		require.NoError(t, err)
		return reply.Calls
	}
	assert.Equal(t, []model.Call{{Name: "game_wait", Arguments: `{"seconds":45}`}}, calls(model.Request{Number: 99, Roles: []string{"player"}}))
	assert.Empty(t, calls(model.Request{Number: 2, Authoring: true}))
	assert.Equal(t, []model.Call{
		{Name: "policy_deploy", Arguments: `{"from":"tag-strategy/planner.js","role":"player"}`},
		{Name: "policy_deploy", Arguments: `{"from":"tag-strategy/planner.js","role":"partner"}`},
	}, calls(model.Request{Roles: []string{"player", "partner"}}))
}

func TestABadScriptIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		`{}`: "nothing in", `{"turn": []}`: `unknown object member name "turn"`, `{"loop": [[{"tool": "a", "arguments": 1}]]}`: "/loop/0/0/arguments",
		`{"turns": [[]], "loop": [[{}]]}`: `turn 2 of the script has no "tool"`, strings.Repeat(" ", 5<<20): "4 MiB",
	} {
		_, err := script.Read(strings.NewReader(text))
		assert.ErrorContains(t, err, want)
	}
}
