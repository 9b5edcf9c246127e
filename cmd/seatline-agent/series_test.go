package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/runner"
	"github.com/seatline/seatline/internal/service/servicetest"
)

// gauntlet has the model "m" play a bot once.
func gauntlet(plays, more string) string {
	return fmt.Sprintf(`{"name": "test", "game": "tally", "track": "gauntlet", "permutations": "none", %s,
		"entrants": [{"name": "ours", "model": {"name": "m", "plays": %q, "roles": ["lead"]}}], "references": [{"name": "idle", "bot": "idle"}],
		"scenarios": [{"name": "plain", "sides": [["red"], ["blue"]], "options": {"turns": true}, "seeds": [1], "maxTicks": 10}]}`, more, plays)
}

func TestSeries(t *testing.T) {
	b := newBench(t)
	b.SimulateFull(servicetest.FullDefinition)
	t.Run("a script plays live", func(t *testing.T) { liveScript(t, b) })
	t.Run("a model authors", func(t *testing.T) { campaign(t, b) })
}

func liveScript(t *testing.T, b bench) {
	script := filepath.Join(t.TempDir(), "script.json")
	require.NoError(t, os.WriteFile(script, []byte(`{"turns": [[{"tool": "game_ready"}]], "loop": [
		[{"tool": "game_wait", "arguments": {"seconds": 30}}], [{"tool": "game_act", "arguments": {"intents": [{"kind": "finish"}]}}]]}`), 0o600))
	series := b.StartSeries(gauntlet("live", `"budget": {"seconds": 600, "costUsd": 1}`))
	o := command(t, map[string]string{"SEATLINE_TOKEN": series.Tokens["ours"]}, "run", "--series", b.url+"/", "--script", script, "--model", "m", "--json")
	require.NoError(t, o.err)
	assert.Equal(t, "win", o.Outcome)
	results := decode(string(series.Files()["results.json"]))
	assert.Equal(t, "win", results.Get("trials.0.sides.0.outcome"))
	assert.EqualValues(t, o.Usage.ModelCalls, results.Get("trials.0.sides.0.usage.modelCalls"))
}

// campaign's first run meets an outage and is given again, and its second spends its budget.
func campaign(t *testing.T, b bench) {
	d := anthropicDialect
	var calls atomic.Int32
	provider := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if r.Header.Get("Authorization") != "Bearer "+key {
			status(401, d.failure("authentication_error", "invalid key"))(w)
			return
		}
		switch n := calls.Add(1); {
		case n <= 8:
			status(529, d.failure("overloaded_error", "Overloaded"))(w)
		case n == 10:
			stream(d.reply("", d.ended)...)(w)
		default:
			assert.Contains(t, string(body), "This is a benchmark")
			assert.Equal(t, n > 11, strings.Contains(string(body), "tool_result"), "each task is a fresh conversation")
			stream(d.reply(strings.Replace(policy, "[]", "[{kind: 'finish'}]", 1), d.called)...)(w)
		}
	}))
	defer provider.Close()
	series := b.StartSeries(gauntlet("policy", `"runs": 2, "budget": {"seconds": 3600, "tokens": 15000}`))
	run := func(token, apiKey, model string) outcome {
		return command(t, map[string]string{"SEATLINE_TOKEN": token, "ANTHROPIC_API_KEY": apiKey, "ANTHROPIC_BASE_URL": provider.URL},
			"run", "--series", b.url, "--provider", "anthropic", "--model", model, "--json")
	}
	token := series.Tokens["ours"]
	assert.ErrorContains(t, run(b.Key, key, "m").err, "an entrant's newest token")
	assert.ErrorContains(t, run(token, key, "cheaper").err, `wants the model "m"`)
	assert.ErrorContains(t, run(token, "sk-wrong", "m").err, "refused ANTHROPIC_API_KEY")
	assert.Zero(t, series.Get().GetAuthored())

	o := run(token, key, "m")
	require.NoError(t, o.err)
	assert.Contains(t, o.output, `"ending":"provider_unavailable"`)
	assert.Equal(t, runner.Budget, o.Ending)
	results := decode(string(series.Files()["results.json"]))
	assert.Equal(t, []any{"done", "budget", "win", "win"},
		[]any{results.Get("authorings.0.ending"), results.Get("authorings.1.ending"), results.Get("trials.0.sides.0.outcome"), results.Get("trials.1.sides.0.outcome")})
	assert.Equal(t, map[string]any{"inputTokens": 8000.0, "outputTokens": 100.0, "modelCalls": 2.0}, results.Get("authorings.0.usage"))
}
