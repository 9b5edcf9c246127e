package practice_test

import (
	"context"
	"maps"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/service"
	st "github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/sdk/go/game"
)

func TestMain(m *testing.M) { st.Main(m) }

const (
	adder  = `function think() { return [{kind: "add", n: 2}] }`
	winner = `function think({score}) { log("score", score); return [score >= 30 ? {kind: "finish"} : {kind: "add", n: 1 + Math.random() * 14 | 0}] }`
	// endless is more ticks than any test waits for.
	endless = 10_000_000
)

func js(code string) st.Args { return st.Args{"runtime": "js", "code": code} }

func run(code string, ticks int, more ...st.Args) st.Args {
	args := st.Args{"opponent": "idle", "ticks": ticks}
	if code != "" {
		args["artifact"] = js(code)
	}
	for _, extra := range more {
		maps.Copy(args, extra)
	}
	return args
}

// impatient is a service whose practice_run soon returns a handle.
func impatient(t *testing.T) *st.Service {
	s := st.New(t)
	s.Worker = s.AddWorker()
	s.API = s.AddAPI(func(api *service.API) { api.PracticeWait = 50 * time.Millisecond })
	return s
}

func finish(t *testing.T, agent *st.Agent, result st.Result) st.Result {
	t.Helper()
	st.Eventually(t, "the run's end", func() bool {
		if result.Get("running") == true {
			result = agent.Call("practice_run", st.Args{"handle": result.Get("handle")})
		}
		return result.Get("running") == nil
	})
	return result
}

func slowly(*st.State) { time.Sleep(time.Millisecond) }

func TestSameSeedSameRunOnEveryCarrier(t *testing.T) {
	t.Parallel()
	s := st.Start(t)
	var first map[string]any
	for _, carrier := range []game.Carrier{game.WebSocket, game.GRPC, game.Unary} {
		studio := s.Studio(string(carrier)).Via(s.API, carrier)
		studio.Simulate(1, nil)
		agent := studio.Commander("ada").Agent()
		result := agent.OK("practice_run", run(winner, 500, st.Args{"seed": 7}))
		require.Equal(t, []any{true, "win", 1.0, "server"}, []any{result.Get("ok"), result.Get("outcome"), result.Get("rank"), result.Get("attestedBy")}, result.Text)
		require.GreaterOrEqual(t, result.Get("report.score"), 30.0)
		require.Greater(t, result.Get("policy.fuel"), 0.0)
		require.Nil(t, agent.OK("policy_status", nil).Get("policy"), "a trial artifact is not stored")

		delete(result.Value, "wallMs")
		policy := result.Get("policy").(map[string]any)
		delete(policy, "meanMs")
		delete(policy, "maxMs")
		if first == nil {
			first = result.Value
		}
		require.Equal(t, first, result.Value)
		require.NotEqual(t, policy["logs"], agent.OK("practice_run", run(winner, 500, st.Args{"seed": 8})).Get("policy.logs"))
	}
}

func TestResultShowsWhyAPolicyLost(t *testing.T) {
	t.Parallel()
	studio := st.Start(t).Studio("acme")
	studio.Simulate(1, func(s *st.State) {
		if s.Tick == 5 {
			s.Winner = "blue"
		}
	})
	result := studio.Commander("ada").Agent().OK("practice_run", run(`function think({tick}) {
		log("tick", tick)
		if (tick == 4) null.x
		return [{kind: "add", n: 13}, {kind: "add", n: 0}]
	}`, 100))
	require.Equal(t, "loss", result.Get("outcome"), result.Text)
	require.Equal(t, map[string]any{"score": 0.0}, result.Get("report"))
	require.Equal(t, map[string]any{"game:unlucky": 2.0, "invalid": 2.0}, result.Get("policy.rejections"))
	require.Equal(t, []any{"threw", 3.0}, []any{result.Get("policy.lastError.code"), result.Get("policy.lastError.line")})
	require.Equal(t, []any{"tick 0", "tick 2", "tick 4"}, result.Get("policy.logs"))
}

func TestAlliesAndDelay(t *testing.T) {
	t.Parallel()
	studio := st.Start(t).Studio("acme")
	studio.Simulate(1, nil)
	agent := studio.Commander("ada", func(c *pb.CreateCommanderRequest) { c.Roles = nil }).Agent()
	lead := st.Args{"role": "lead"}
	require.Equal(t, "invalid", agent.Call("practice_run", run("", 10, lead)).Code, "there is no policy yet")
	agent.OK("policy_deploy", st.Args{"role": "lead", "runtime": "js", "code": adder})

	result := agent.OK("practice_run", run("", 10, lead))
	require.Equal(t, []any{"running", 10.0, 10.0, 1.0}, []any{result.Get("outcome"), result.Get("ticks"), result.Get("report.score"), result.Get("policy.version")}, result.Text)
	require.Equal(t, 6.0, agent.OK("practice_run", run("", 10, lead, st.Args{"delayTicks": 4})).Get("report.score"))
	require.Equal(t, 10.0, agent.OK("practice_run", run("", 10, lead, st.Args{"allies": "policy"})).Get("report.score"))
}

func TestNoOutcomeIsMadeUp(t *testing.T) {
	t.Parallel()
	s := st.Start(t)
	for name, c := range map[string]struct {
		hook         func(*st.State)
		code, result string
		path, value  string
	}{
		"compile":  {code: `function think( {`, result: "policy", path: "policy.lastError.code", value: "compile"},
		"probe":    {code: `function think() { for (;;) {} }`, result: "policy", path: "policy.lastError.code", value: "timeout"},
		"gives-up": {code: `function think({tick}) { for (const a = []; tick;) a.push(new Uint8Array(1 << 20)); return [] }`, result: "policy", path: "policy.lastError.code", value: "memory_limit"},
		"schema":   {code: adder, hook: func(s *st.State) { s.Scores["red"] = -9 }, result: "guard", path: "withheld.violation.path", value: "score"},
	} {
		studio := s.Studio(name)
		studio.Simulate(1, c.hook)
		result := studio.Commander("ada").Agent().OK("practice_run", run(c.code, 100))
		require.Equal(t, []any{false, c.result, c.value, nil}, []any{result.Get("ok"), result.Get("code"), result.Get(c.path), result.Get("outcome")}, result.Text)
	}
}

func TestSimulatorThatHangsOrDiesIsAnError(t *testing.T) {
	t.Parallel()
	s := st.Start(t)
	var calls []func() st.Result
	for name, fail := range map[string]func(){"hangs": func() { <-t.Context().Done() }, "dies": func() { panic("down") }} {
		studio := s.Studio(name)
		studio.Simulate(1, func(s *st.State) {
			if s.Tick == 3 {
				fail()
			}
		})
		calls = append(calls, studio.Commander("ada").Agent().Go("practice_run", run(adder, 100)))
	}
	for _, call := range calls {
		require.Equal(t, "game_unreachable", call().Code)
	}
}

func TestBadRequestsAndNoSimulator(t *testing.T) {
	t.Parallel()
	studio := st.Start(t).Studio("acme")
	studio.Promote(st.FullManifest())
	agent := studio.Commander("ada").Agent()
	for _, bad := range []st.Args{
		{"opponent": "MARK"}, {"allies": "MARK"}, {"ticks": 0}, {"ticks": endless + 1}, {"seed": -1}, {"delayTicks": 1.5},
		{"options": st.Args{"MARK": 1}}, {"options": "MARK"}, {"artifact": st.Args{"MARK": 1}}, {"handle": "MARK"}, {"cancel": true},
	} {
		result := agent.Call("practice_run", run(adder, 10, bad))
		require.Equal(t, "invalid", result.Code, "%v", bad)
		require.NotContains(t, result.Text, "MARK")
	}
	require.Equal(t, "mode_unavailable", agent.Call("practice_run", run(adder, 10)).Code)
	require.Equal(t, true, agent.OK("policy_deploy", js(adder)).Get("probe.deferred"))

	barred := studio.Commander("bob", func(c *pb.CreateCommanderRequest) {
		c.Settings = &pb.Settings{Scopes: &pb.Scopes{Granted: []string{"act"}}}
	})
	require.Equal(t, "out_of_scope", barred.Agent().Call("practice_run", run(adder, 10)).Code)
}

func TestLobbyDeployIsProbedOnTheSimulator(t *testing.T) {
	t.Parallel()
	studio := st.Start(t).Studio("acme")
	studio.Simulate(1, nil)
	agent := studio.Commander("ada").Agent()
	deployed := agent.OK("policy_deploy", js(`function init(data) { log(data.target) }`+adder))
	require.Equal(t, []any{1.0, nil, []any{"4242"}}, []any{deployed.Get("probe.intents"), deployed.Get("probe.deferred"), deployed.Get("logs")}, deployed.Text)
	require.Equal(t, "threw", agent.OK("policy_deploy", js(`function think(obs) { return obs.no.such }`)).Get("error.code"))
	require.Equal(t, []any{map[string]any{"version": 1.0, "probe": "passed"}}, agent.OK("policy_status", nil).Get("versions"))
}

func TestPracticeInMidMatchLeavesTheSeatAlone(t *testing.T) {
	t.Parallel()
	studio := st.Start(t).Studio("acme")
	studio.Simulate(1, nil)
	commander := studio.Commander("ada")
	agent, match := commander.Agent(), studio.Play(commander.Seat("blue", "lead"))
	agent.Begin()
	agent.OK("policy_deploy", js(adder))
	require.Equal(t, "win", agent.OK("practice_run", run(winner, 500)).Get("outcome"))
	before := len(match.Applied())
	match.Until("more of the deployed policy's intents", func(s *st.State) bool { return len(s.Applied) > before })
	for _, applied := range match.Applied() {
		require.Equal(t, 2, applied.N)
	}
}

func TestHandlesLimitAndCancel(t *testing.T) {
	t.Parallel()
	studio := impatient(t).Studio("acme")
	studio.Simulate(1, slowly)
	agent := studio.Commander("ada").Agent()
	long := agent.OK("practice_run", run(adder, endless))
	st.Eventually(t, "progress", func() bool { return agent.OK("practice_run", st.Args{"handle": long.Get("handle")}).Get("tick") != 0.0 })
	queued := agent.OK("practice_run", run(adder, 10))
	require.Equal(t, true, queued.Get("running"), "the simulator is at its capacity")
	require.Equal(t, "busy", agent.Call("practice_run", run(adder, 10)).Code)

	stranger := studio.Commander("bob").Agent()
	require.Equal(t, "invalid", stranger.Call("practice_run", st.Args{"handle": long.Get("handle"), "cancel": true}).Code)
	require.Equal(t, true, agent.OK("practice_run", st.Args{"handle": long.Get("handle")}).Get("running"))

	require.Equal(t, "canceled", agent.OK("practice_run", st.Args{"handle": long.Get("handle"), "cancel": true}).Get("code"))
	done := finish(t, agent, queued)
	require.Equal(t, 10.0, done.Get("ticks"), done.Text)
	require.Equal(t, done.Text, agent.OK("practice_run", st.Args{"handle": queued.Get("handle")}).Text, "a result can be read again")
}

func TestRunStartsAgainWhenItsWorkerStops(t *testing.T) {
	t.Parallel()
	s := impatient(t)
	studio := s.Studio("acme")
	var second atomic.Bool
	playing := make(chan struct{})
	began := sync.OnceFunc(func() { close(playing) })
	studio.Simulate(2, func(state *st.State) {
		began()
		if slowly(state); second.Load() && state.Tick == 0 {
			state.Winner = "red"
		}
	})
	agent := studio.Commander("ada").Agent()
	result := agent.OK("practice_run", run(adder, endless))
	<-playing
	s.AddWorker()
	second.Store(true)
	s.Worker.Stop()
	require.Equal(t, "win", finish(t, agent, result).Get("outcome"))
}

func TestProgressAndAClientThatLeaves(t *testing.T) {
	t.Parallel()
	studio := st.Start(t).Studio("acme")
	studio.Simulate(1, slowly)
	commander := studio.Commander("ada")
	ctx, leave := context.WithCancel(t.Context())
	progress := make(chan *mcp.ProgressNotificationParams, 100)
	watching := st.ConnectWith(t, commander.GetMcpUrl(), commander.Token, &mcp.ClientOptions{
		ProgressNotificationHandler: func(_ context.Context, req *mcp.ProgressNotificationClientRequest) {
			progress <- req.Params
			leave()
		},
	})
	_, err := watching.Session.CallTool(ctx, &mcp.CallToolParams{Name: "practice_run", Arguments: run(adder, endless), Meta: mcp.Meta{"progressToken": "p"}})
	require.ErrorIs(t, err, context.Canceled)
	first := <-progress
	require.Positive(t, first.Progress)
	require.Equal(t, []any{"p", float64(endless)}, []any{first.ProgressToken, first.Total})
	require.Equal(t, 10.0, commander.Agent().OK("practice_run", run(adder, 10)).Get("ticks"), "the simulator's one slot is free again")
}

func TestJobThatItsStudioAbortsHasNoOutcome(t *testing.T) {
	t.Parallel()
	studio := st.Start(t).Studio("acme")
	studio.Promote(st.FullManifest())
	take := &pb.TakeJobsRequest{Game: st.GameID, Version: st.FullVersion, Free: 1}
	_, err := studio.Simulators.TakeJobs(t.Context(), take)
	require.NoError(t, err)
	result := studio.Commander("ada").Agent().Go("practice_run", run(adder, 10))
	take.WaitMs = 20_000
	taken, err := studio.Simulators.TakeJobs(t.Context(), take)
	require.NoError(t, err)
	_, _ = studio.Matches.AbortMatch(t.Context(), &pb.AbortMatchRequest{Match: taken.GetJobs()[0].GetId()}) // it has no stored result to return
	require.Equal(t, "game_unreachable", result().Code)
}
