package agentapi_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAToolErrorHasAResultTypeOnTheNewestRevision(t *testing.T) {
	r := inLobby(t)
	call := toolCall("game_act", `{},"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}`)
	body := r.post(r.ada.GetMcpUrl(), r.ada.Token, call, "Mcp-Protocol-Version", "2026-07-28", "Mcp-Method", "tools/call", "Mcp-Name", "game_act").body
	assert.Contains(t, body, `"isError":true`)
	assert.Contains(t, body, `"resultType":"complete"`)
	assert.NotContains(t, r.post(r.ada.GetMcpUrl(), r.ada.Token, toolCall("game_act", "{}")).body, "resultType")
}
