//go:build full && unix

package e2e

import (
	"maps"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/service/servicetest"
)

func TestRunawayPoliciesHarmNoOtherMatch(t *testing.T) {
	t.Parallel()
	data, err := os.ReadFile("../perf/runaway-scripts.json")
	require.NoError(t, err)
	var scripts map[string]string
	decode(t, data, &scripts)
	require.NotEmpty(t, scripts)

	d := deploy(t)
	play := func() *servicetest.Agent {
		agent := hostTag(t, d.newStudio(t), 72_000).connect(t)
		deployPolicy(t, agent, stampPolicy)
		agent.Begin()
		return agent
	}
	author, bystander := play(), play()
	status := func(agent *servicetest.Agent) servicetest.Result { return agent.OK("policy_status", nil) }
	progress := func() (tick, calls int) {
		return number(t, bystander.OK("game_observe", nil), "observation.tick"), number(t, status(bystander), "policy.calls")
	}
	closed := []any{"timeout", "memory_limit", "threw"}

	began := time.Now()
	firstTick, firstCalls := progress()
	for _, name := range slices.Sorted(maps.Keys(scripts)) {
		_, callsBefore := progress()

		working := status(author).Get("policy.version")
		probed := author.OK("policy_deploy", args{"runtime": "js", "code": "function think() {\n" + scripts[name] + ";\nreturn [];\n}"})
		assert.Contains(t, closed, probed.Get("error.code"), "%s at the probe: %s", name, probed.Text)
		assert.Equal(t, working, status(author).Get("policy.version"), "%s replaced the policy that was playing", name)

		// A probe thinks once, so this one passes it.
		deployPolicy(t, author, "let first;\nfunction think({tick}) {\nfirst ??= tick;\nif (tick > first) {\n"+scripts[name]+";\n}\nreturn [];\n}")
		var failure any
		until(t, name+" fails in play", func() bool {
			failure = status(author).Get("policy.lastError.code")
			return failure != nil
		})
		assert.Contains(t, closed, failure, "%s in play", name)
		t.Logf("%s: %v at the probe, %v in play", name, probed.Get("error.code"), failure)

		until(t, "the other match plays on beside "+name, func() bool {
			return number(t, status(bystander), "policy.calls") > callsBefore
		})
	}
	tick, calls := progress()
	seconds := time.Since(began).Seconds()
	t.Logf("for %.1f s the other match made %.1f ticks a second, and its policy thought on %d of %d",
		seconds, float64(tick-firstTick)/seconds, calls-firstCalls, tick-firstTick)

	other := status(bystander)
	assert.Zero(t, number(t, other, "policy.errors")+number(t, other, "policy.timeouts"), other.Text)
	assert.Nil(t, other.Get("policy.restarts"), other.Text)
	deployPolicy(t, author, stampPolicy)
	until(t, "a sound policy plays in the same seat", func() bool { return number(t, status(author), "policy.intentsEmitted") > 0 })
}

// This one takes every core, so it does not run in parallel.
func TestAMatchEndsBesidePoliciesThatNeverStop(t *testing.T) {
	const hogs, ticks = 8, 200
	d := deploy(t)
	var authors []*servicetest.Agent
	for range hogs {
		agent := hostTag(t, d.newStudio(t), 72_000).connect(t)
		deployPolicy(t, agent, "let calls = 0; function think() { while (calls > 0); calls++; return []; }")
		authors = append(authors, agent)
	}
	tb := hostTag(t, d.newStudio(t), ticks)
	bystander := tb.connect(t)
	deployPolicy(t, bystander, stampPolicy)
	for _, agent := range authors {
		agent.Begin()
	}
	bystander.Begin()
	began := time.Now()
	awaitEnd(t, bystander)
	logPace(t, ticks, time.Since(began), requireStampsInOrder(t, tb.finalRecord()))
	for _, agent := range authors {
		until(t, "the loop times out", func() bool { return agent.OK("policy_status", nil).Get("policy.lastError.code") == "timeout" })
	}
}
