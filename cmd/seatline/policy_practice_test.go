package main

import (
	"bytes"
	"context"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/policyrunner"
	"github.com/seatline/seatline/internal/service"
	"github.com/seatline/seatline/internal/service/servicetest"
)

const idlePolicy = "function think() { return [] }"

func TestPolicyPractice(t *testing.T) {
	studio := servicetest.Start(t).Studio("acme")
	commander, ctx := useCommander(t, studio), t.Context()
	studio.Simulate(2, nil)
	path := savePolicy(t, "mine.js", `let calls = 0;
function think() {
  if (++calls == 2) throw new Error("once");
  if (calls == 3) log("third");
  return calls < 5 ? [{kind: "add", n: 13}, {kind: "add", n: 2}] : [{kind: "finish"}];
}`)

	out, err := runRemote(ctx, "practice", path, "--seed", "0", "--runs", "2")
	require.NoError(t, err)
	for _, want := range []string{"seed 0    win", "seed 1    win", "1 error and 0 timeouts in 5 calls", path + ":3:", "threw: Error: once",
		"rejected intents: 3 ", "log: third", "Against busy: 2 won, 0 drawn, 0 lost.\n"} {
		assert.Contains(t, out, want)
	}
	assert.NotContains(t, out, "\r", "a bar is only for a terminal")
	assert.Nil(t, commander.Agent().OK("policy_status", nil).Get("policy"), "practice stores nothing")

	// More runs than the rate limit's burst.
	out, err = runRemote(ctx, "practice", path, "--ticks", "1", "--runs", "30", "--opponent", "idle", "--options", `{"target":3}`, "--json")
	require.NoError(t, err)
	assert.Equal(t, 30, strings.Count(out, "\n"))
	assert.Equal(t, 30, strings.Count(out, `{"ok":true,"outcome":"running"`))

	out, err = runRemote(ctx, "practice", path, "--ticks", "12", "--delay", "20", "--opponent", "idle")
	require.NoError(t, err)
	assert.Contains(t, out, `{"score":0}`)

	broken := savePolicy(t, "broken.js", "function think( {")
	out, err = runRemote(ctx, "practice", broken, "--runs", "3")
	require.ErrorContains(t, err, "the policy failed")
	assert.Equal(t, 1, strings.Count(out, broken+":1:"), out)

	_, err = runRemote(ctx, "practice", path, "--opponent", "nobody")
	require.ErrorContains(t, err, `"idle" | "busy"`)
}

// impatient is a studio whose api gives a handle at once.
func impatient(t *testing.T) *servicetest.Studio {
	s := servicetest.Start(t)
	s.API = s.AddAPI(func(api *service.API) { api.PracticeWait = 50 * time.Millisecond })
	return s.Studio("acme")
}

func TestPracticeFollowsAHandleAndDrawsItsProgress(t *testing.T) {
	studio := impatient(t)
	commander := studio.Commander("ada")
	// The match goes on until the client has heard of its progress.
	var heard atomic.Bool
	studio.Simulate(1, func(s *servicetest.State) {
		if heard.Load() {
			s.Winner = "red"
		}
	})
	var screen bytes.Buffer
	bar := &progress{terminal: &screen}
	flags := remoteFlags{URL: commander.GetMcpUrl(), Token: commander.Token}
	game, err := flags.connect(t.Context(), &mcp.ClientOptions{ProgressNotificationHandler: func(ctx context.Context, req *mcp.ProgressNotificationClientRequest) {
		bar.notified(ctx, req)
		heard.Store(true)
	}})
	require.NoError(t, err)
	defer game.Close()

	bar.start("seed 1", 10_000_000)
	answer, err := game.practise(t.Context(), practiceArgs{Opponent: "idle", Ticks: 10_000_000, Artifact: &policyrunner.Artifact{Code: idlePolicy}})
	require.NoError(t, err)
	assert.Equal(t, "win", answer.Outcome)
	bar.stop()
	assert.Regexp(t, `seed 1.*\([1-9]\d*/10000000\)`, screen.String())
}

func TestAnInterruptCancelsTheRun(t *testing.T) {
	for name, studioOf := range map[string]func(*testing.T) *servicetest.Studio{
		"in the first call": func(t *testing.T) *servicetest.Studio { return servicetest.Start(t).Studio("acme") },
		"with a handle":     impatient,
	} {
		t.Run(name, func(t *testing.T) {
			studio := studioOf(t)
			useCommander(t, studio)
			ctx, interrupt := context.WithCancel(t.Context())
			defer interrupt()
			studio.Simulate(1, func(s *servicetest.State) {
				if s.Tick == 3000 {
					interrupt()
				}
			})
			path := savePolicy(t, "idle.js", idlePolicy)
			_, err := runRemote(ctx, "practice", path)
			require.ErrorContains(t, err, "the run is canceled")

			// The simulator has one slot, which a run of ten million ticks would still hold.
			ctx, giveUp := context.WithTimeout(t.Context(), servicetest.Patience)
			defer giveUp()
			_, err = runRemote(ctx, "practice", path, "--ticks", "5")
			require.NoError(t, err)
		})
	}
}
