package surface_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/surface"
)

// walk visits a schema and each schema inside it. A boolean in the place of one fails the test.
func walk(t *testing.T, schema any, visit func(map[string]any)) {
	node, isObject := schema.(map[string]any)
	require.True(t, isObject, "a schema is %v", schema)
	visit(node)
	inside, _ := node["anyOf"].([]any)
	properties, _ := node["properties"].(map[string]any)
	for _, p := range properties {
		inside = append(inside, p)
	}
	if items, ok := node["items"]; ok {
		inside = append(inside, items)
	}
	for _, s := range inside {
		walk(t, s, visit)
	}
}

// Each case is something on which a real MCP client drops a tool or cuts its text.
func TestToolsSuitEveryClient(t *testing.T) {
	var surfaces []*surface.Surface
	for _, m := range samples(t) {
		surfaces = append(surfaces, surface.New(m))
	}
	eachTool := func(name string, check func(*testing.T, surface.Tool, map[string]any)) {
		t.Run(name, func(t *testing.T) {
			for _, s := range surfaces {
				for _, tool := range s.Tools {
					var schema map[string]any
					require.NoError(t, json.Unmarshal(tool.InputSchema, &schema))
					check(t, tool, schema)
				}
			}
		})
	}

	eachTool("the root is a plain object", func(t *testing.T, tool surface.Tool, root map[string]any) {
		assert.Equal(t, "object", root["type"], tool.Name)
		assert.Subset(t, []string{"type", "properties", "required", "additionalProperties"}, keys(root), tool.Name)
	})
	eachTool("each node has one type and none is true", func(t *testing.T, tool surface.Tool, root map[string]any) {
		walk(t, root, func(node map[string]any) {
			assert.IsType(t, "", node["type"], tool.Name)
			assert.NotEqual(t, true, node["additionalProperties"], tool.Name)
			assert.Equal(t, node["type"] == "array", node["items"] != nil, tool.Name)
		})
	})
	eachTool("descriptions are under 2 KB", func(t *testing.T, tool surface.Tool, root map[string]any) {
		assert.Less(t, len(tool.Description), 2000, tool.Name)
		walk(t, root, func(node map[string]any) {
			description, _ := node["description"].(string)
			assert.Less(t, len(description), 2000, tool.Name)
		})
	})
	eachTool("names leave 44 of 60 characters to the server's", func(t *testing.T, tool surface.Tool, _ map[string]any) {
		assert.Regexp(t, `^[a-z_]{1,16}$`, tool.Name)
	})
	eachTool("hints are true", func(t *testing.T, tool surface.Tool, _ map[string]any) {
		writes := map[string]bool{"game_act": true, "game_ready": true, "policy_deploy": true, "policy_direct": true,
			"policy_rollback": true, "policy_import": true, "practice_run": true, "pool_publish": true,
			"game_sequence": true, "game_say": true, "game_usage": true}
		differsOnRepeat := map[string]bool{"game_act": true, "game_wait": true, "policy_deploy": true, "policy_direct": true,
			"policy_rollback": true, "policy_import": true, "practice_run": true, "pool_publish": true,
			"game_sequence": true, "game_say": true, "game_usage": true}
		assert.NotEmpty(t, tool.Title, tool.Name)
		assert.Equal(t, !writes[tool.Name], tool.ReadOnly, tool.Name)
		assert.Equal(t, !differsOnRepeat[tool.Name], tool.Idempotent, tool.Name)
		assert.False(t, tool.Destructive, tool.Name)
	})
	t.Run("instructions are under 2 KB", func(t *testing.T) {
		for _, s := range surfaces {
			assert.Less(t, len(s.Instructions), 2000)
		}
	})
}

func keys[V any](m map[string]V) (list []string) {
	for key := range m {
		list = append(list, key)
	}
	return list
}
