package tag

import (
	"log/slog"
	"regexp"
	"sync"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/service/servicetest"
)

type args = servicetest.Args

func TestMain(m *testing.M) { servicetest.Main(m) }

// hosting is a Host on the real service, and an MCP client as its commander.
type hosting struct {
	*Host
	studio *servicetest.Studio
	agent  *servicetest.Agent
}

func hosted(t *testing.T, cfg HostConfig) hosting {
	studio := servicetest.Start(t).Studio("acme")
	client := studio.Client
	demo, err := Setup(t.Context(), client)
	require.NoError(t, err)
	rotated, err := client.Commanders.RotateCommanderToken(t.Context(), &pb.RotateCommanderTokenRequest{Commander: demo.Commander})
	require.NoError(t, err)

	cfg.Owner, cfg.Commander, cfg.Log = demo.Owner, demo.Commander, slog.New(slog.DiscardHandler)
	host := NewHost(client, cfg)
	var running sync.WaitGroup
	stopped := make(chan struct{})
	running.Go(func() {
		defer close(stopped)
		assert.NoError(t, host.Run(t.Context()))
	})
	t.Cleanup(running.Wait)
	select {
	case <-host.Ready():
	case <-stopped:
		t.FailNow()
	}
	return hosting{host, studio, servicetest.Connect(t, demo.MCPURL, rotated.GetToken())}
}

// forkIn is the artifact of the strategy skill's one code sample.
func forkIn(t *testing.T, skill string) args {
	samples := regexp.MustCompile("(?s)```js (\\S+)\n(.*?)```").FindAllStringSubmatch(skill, -1)
	require.Len(t, samples, 1)
	return args{"modules": args{samples[0][1]: samples[0][2]}, "entry": samples[0][1]}
}

// The agent knows only what the tools tell it. No policy was tuned on these seeds.
func TestAnAgentForksAStarterAndBeatsTheHardBot(t *testing.T) {
	agent := hosted(t, HostConfig{}).agent
	skill := agent.OK("game_skill", args{"name": "tag-strategy", "path": "SKILL.md"}).Get("text").(string)
	quoted := func(start string) (calls []jsontext.Value) {
		for _, found := range regexp.MustCompile("`("+regexp.QuoteMeta(start)+"[^`]*)`").FindAllStringSubmatch(skill, -1) {
			calls = append(calls, jsontext.Value(found[1]))
		}
		require.NotEmpty(t, calls, start)
		return calls
	}
	deploy := func(artifact any) {
		deployed := agent.OK("policy_deploy", artifact)
		require.Equal(t, true, deployed.Get("ok"), deployed.Text)
	}
	const seeds = 9
	wins := func() (won int) {
		for seed := range seeds {
			result := agent.OK("practice_run", args{"opponent": "hard", "ticks": 1200, "seed": 7000 + seed})
			require.Equal(t, true, result.Get("ok"), result.Text)
			assert.Nil(t, result.Get("policy.rejections"), result.Text)
			if result.Get("outcome") == "win" {
				won++
			}
		}
		t.Logf("won %d of %d", won, seeds)
		return won
	}

	planner, simple := quoted(`{"from"`)[0], quoted(`{"from"`)[1]
	deploy(simple)
	before := wins()
	deploy(forkIn(t, skill))
	assert.Greater(t, wins(), max(before, seeds*2/3))

	long := agent.OK("practice_run", args{"opponent": "hard", "ticks": 3000, "options": args{"ticks": 3000}})
	assert.EqualValues(t, 3000, long.Get("ticks"))
	assert.NotEqual(t, "running", long.Get("outcome"))

	deploy(planner)
	pairs := agent.OK("practice_run", args{"opponent": "medium", "allies": "hard", "ticks": 1200, "seed": 1, "options": args{"partners": true}})
	assert.Equal(t, "win", pairs.Get("outcome"), pairs.Text)
	assert.EqualValues(t, 0, pairs.Get("policy.errors"), pairs.Text)
	t.Log(pairs.Text)

	agent.Begin()
	for _, directive := range quoted(`{"mode"`) {
		steered := agent.OK("policy_direct", directive)
		assert.Equal(t, true, steered.Get("ok"), steered.Text)
	}
}
