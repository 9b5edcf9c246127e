//go:build full && unix

package e2e

import (
	"fmt"
	"os/exec"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/service/servicetest"
)

func TestTheGoClientPlaysTag(t *testing.T) {
	t.Parallel()
	tb := hostTag(t, deploy(t).newStudio(t), 200)
	playTag(t, tb, tb.connect(t))
}

func TestTheInspectorPlaysTag(t *testing.T) {
	t.Parallel()
	// Each call starts a process, so the match is one that waits.
	tb := hostTag(t, deploy(t).newStudio(t), 200, "--clock", "lockstep")
	cli := inspector{t: t, home: t.TempDir(), invitation: tb.invitation}

	listing := start(t, cli.command("--method", "tools/list", "--strict"))
	require.Zero(t, listing.wait())
	assert.Empty(t, listing.stderr.String(), "--strict has warnings")
	var listed struct {
		Tools []struct {
			Name, Description string
			InputSchema       map[string]any
		}
	}
	decode(t, []byte(listing.stdout.String()), &listed)
	assert.Len(t, listed.Tools, 17)
	compact, err := json.Marshal(listed.Tools)
	require.NoError(t, err)
	assert.Less(t, len(compact), 16_000)

	playTag(t, tb, cli)
}

func TestTheTypeScriptClientPlaysTag(t *testing.T) {
	t.Parallel()
	run(t, exec.Command(npmTool(t, "tools", "tsc"), "--project", "."))
	d := deploy(t)
	for era, revision := range map[string]string{"legacy": "2025-11-25", "modern": "2026-07-28"} {
		t.Run(era, func(t *testing.T) {
			t.Parallel()
			tb := hostTag(t, d.newStudio(t), 200)
			env := []string{"MCP_URL=" + tb.MCPURL, "MCP_TOKEN=" + tb.CommanderToken, "MCP_ERA=" + era}
			var played struct {
				Intent   jsontext.Value
				End      map[string]any
				Revision string
			}
			decode(t, []byte(run(t, command(env, "node", "bin/play-tag.js"))), &played)
			assert.Equal(t, revision, played.Revision)
			checkTag(t, tb, string(played.Intent), servicetest.Result{Value: played.End})
		})
	}
}

// playTag sends one intent by hand, and then leaves the match to the policy in Tag's skill.
func playTag(t *testing.T, tb *table, agent caller) {
	assert.Contains(t, agent.OK("game_briefing", nil).Get("intents"), "move")
	policy := agent.OK("game_skill", args{"name": "tag-strategy", "path": "policy.js"}).Get("text").(string)

	agent.OK("game_ready", nil)
	until(t, "the match starts", func() bool { return agent.OK("game_wait", args{"seconds": 10}).Get("phase") == "match" })
	seen := agent.OK("game_observe", nil)
	intent := fmt.Sprintf(`{"kind":"move","x":%d,"y":%d}`, number(t, seen, "observation.gems.0.x"), number(t, seen, "observation.gems.0.y"))
	acted := agent.OK("game_act", args{"intents": []jsontext.Value{jsontext.Value(intent)}})
	require.Equal(t, true, acted.Get("acks.0.ok"), acted.Text)

	deployPolicy(t, agent, policy)
	checkTag(t, tb, intent, awaitEnd(t, agent))
}

// checkTag compares what the agent did and was told with what the studio can read.
func checkTag(t *testing.T, tb *table, byHand string, end servicetest.Result) {
	played := tb.finalRecord()
	assert.Equal(t, []string{byHand}, played.from("agent").texts())
	assert.NotEmpty(t, played.from("policy"))

	result := tb.state().GetResult()
	assert.EqualValues(t, 200, result.GetTicks())
	red := result.GetTeams()[0]
	assert.Equal(t, red.GetOutcome(), end.Get("outcome"))
	var report map[string]any
	decode(t, []byte(red.GetReport()), &report)
	assert.Equal(t, report, end.Get("report"))
}
