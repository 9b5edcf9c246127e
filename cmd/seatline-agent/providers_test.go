package main

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/runner"
)

const policy = `{"runtime":"js","code":"function think() { return [] }"}`

// dialect is a provider's documented protocol. Each reply uses 1,000 tokens of input, 3,000 more from the cache, and 50 of output.
type dialect struct {
	name string
	// reply gives a reply's events. It calls policy_deploy if it has arguments.
	reply func(arguments, stop string) []string
	// The reasons to stop.
	called, ended, full, refused string
	overloaded                   int
	failure                      func(kind, message string) string
	tooLong, spent               string
}

func TestProviders(t *testing.T) {
	b := newBench(t)
	for _, d := range []dialect{anthropicDialect, openAIDialect} {
		t.Run(d.name, func(t *testing.T) { d.contract(t, b) })
	}
	t.Run("thinking and caching", func(t *testing.T) { thinkingAndCaching(t, b) })
	t.Run("a local server", func(t *testing.T) { localServer(t, b) })
}

func (d dialect) contract(t *testing.T, b bench) {
	events := d.reply(policy, d.called)
	deploys, ends := stream(events...), stream(d.reply("", d.ended)...)
	try := func(name string, check func(*testing.T, outcome), answers ...answer) {
		t.Run(name, func(t *testing.T) { check(t, b.author(t, d.name, key, answers...)) })
	}
	stops := func(want string) func(*testing.T, outcome) {
		return func(t *testing.T, o outcome) {
			assert.ErrorContains(t, o.err, want)
			assert.Equal(t, runner.Failed, o.Ending)
			assert.Len(t, o.requests, 1)
		}
	}

	try("waits as it is told, and counts only what was served", func(t *testing.T, o outcome) {
		require.NoError(t, o.err)
		assert.Contains(t, o.headers[0].Get("Authorization"), key)
		assert.Contains(t, o.slept, 17*time.Second)
		assert.Equal(t, o.requests[0].Text, o.requests[3].Text)
		assert.Contains(t, o.requests[4].Text, `\"version\":1`)
		assert.Equal(t, []int64{2, 8000, 100}, []int64{o.Usage.ModelCalls, *o.Usage.InputTokens, *o.Usage.OutputTokens})
		assert.InDelta(t, 2*(1000*2+3000*0.2+50*10)/1e6, *o.Usage.CostUSD, 1e-12)
	}, status(429, d.failure("rate_limit_error", "Slow down, "+key), "Retry-After", "17"), status(d.overloaded, d.failure("overloaded_error", "Overloaded")),
		status(502, "<html>\x1b[2JBad gateway"), deploys, ends)

	begun := events[:len(events)-3]
	try("acts on no broken stream", func(t *testing.T, o outcome) {
		require.NoError(t, o.err)
		require.Len(t, o.requests, 5)
		assert.Equal(t, o.requests[0].Text, o.requests[3].Text)
		assert.Contains(t, o.requests[4].Text, `\"version\":1`)
		assert.Contains(t, o.output, "in mid-stream")
		assert.Contains(t, o.output, `"unmeteredCalls":3`)
		assert.Contains(t, o.output, `"outputTokens":null,"costUsd":null`)
	}, stream(begun...), dropped(stream(begun...)), stream(append(slices.Clone(begun), d.failure("overloaded_error", "Overloaded"))...), deploys, ends)

	try("makes no call that was cut off", func(t *testing.T, o outcome) {
		require.NoError(t, o.err)
		assert.Contains(t, o.requests[1].Text, "cut off at the output limit")
		assert.NotContains(t, o.requests[1].Text, "call_1")
	}, stream(d.reply(policy[:30], d.full)...), deploys, ends)

	try("ends at a refusal", func(t *testing.T, o outcome) {
		assert.ErrorIs(t, o.err, unfinished(runner.ModelError))
		assert.Len(t, o.requests, 1)
	}, stream(d.reply("", d.refused)...))

	try("gives up on an outage", func(t *testing.T, o outcome) {
		assert.ErrorIs(t, o.err, unfinished(runner.Unavailable))
		assert.Len(t, o.requests, 8)
		assert.NotContains(t, o.output, "\x1b")
	}, status(500, "\x1b[2J"))

	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a redirect was followed") }))
	defer elsewhere.Close()
	try("redirect", stops("check --model and --base-url"), status(307, "", "Location", elsewhere.URL))
	try("wrong key", stops("_API_KEY: it is wrong"), status(401, d.failure("authentication_error", "Incorrect API key provided: "+key)))
	try("spent account", stops("no credit left"), status(429, d.spent))
	try("no such model", stops("check --model"), status(404, d.failure("not_found_error", "model: m")))
	try("small context", stops("do not fit in the model's context"), status(400, d.tooLong))
	try("no tools", stops("does not support tools"), status(400, d.failure("invalid_request_error", "m does not support tools")))
}
