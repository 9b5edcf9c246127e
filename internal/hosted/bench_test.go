package hosted_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/examples/tag"
	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/policyrunner"
	st "github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/sdk/go/game"
)

// bare does next to nothing, so its time is what hosting costs.
const bare = `
function createGame({options}) {
  let tick = 0, piles = {west: 0, east: 0};
  return {
    step() { tick++ },
    apply(seat, intent) { piles[seat.team] += intent.n },
    observe: (seat) => ({tick, pile: piles[seat.team]}),
    events: () => [],
    outcome: () => tick < options.ticks ? "running" : "draw",
    report: (team) => ({pile: piles[team]}),
  };
}
const createBot = () => ({think: () => [{kind: "add", n: 2}]});`

// benchmarkTicks plays two bots, each with an intent on every tick, as far as the match's record.
func benchmarkTicks(b *testing.B, module policyrunner.Program) {
	r := newRig(b, module, lockstep, fmt.Sprintf(`{"ticks":%d}`, b.N), matches.Bot)
	r.match.MaxTicks = int64(b.N)
	b.ReportAllocs()
	b.ResetTimer()
	r.hold()
	require.EqualValues(b, b.N, r.finish().GetTicks())
}

func BenchmarkTick(b *testing.B) { benchmarkTicks(b, js(bare)) }

// practiceTicks is the length of a practice run in these benchmarks.
const practiceTicks = 3000

func benchmarkPractice(b *testing.B, commander *st.Commander, args st.Args) {
	agent := commander.Agent()
	for b.Loop() {
		result := agent.OK("practice_run", args)
		require.EqualValues(b, practiceTicks, result.Get("ticks"), result.Text)
		b.StopTimer()
		time.Sleep(time.Second / 10) // An agent may make ten calls a second.
		b.StartTimer()
	}
}

// BenchmarkPractice times practice_run as an agent sees it, through an api, the queue and a worker.
func BenchmarkPractice(b *testing.B) {
	b.Run("hosted", func(b *testing.B) {
		_, commander := publish(b, st.Start(b), js(bare))
		benchmarkPractice(b, commander, practice(practiceTicks, 1))
	})
	b.Run("tag", func(b *testing.B) {
		studio := st.Start(b).Studio("acme")
		studio.Promote(string(tag.Manifest))
		ctx, stop := context.WithCancel(b.Context())
		served := make(chan error)
		go func() {
			served <- studio.Client.Simulate(ctx, game.SimulatorConfig{Game: tag.GameID, Version: tag.Version}, tag.Definition)
		}()
		defer func() {
			stop()
			require.NoError(b, <-served)
		}()
		_, err := studio.Simulators.TakeJobs(ctx, &pb.TakeJobsRequest{Game: tag.GameID, Version: tag.Version})
		require.NoError(b, err)
		commander := studio.Commander("ada", func(req *pb.CreateCommanderRequest) { req.Game, req.Roles = tag.GameID, []string{"player"} })
		benchmarkPractice(b, commander, st.Args{
			"opponent": "hard", "ticks": practiceTicks, "seed": 1, "options": st.Args{"ticks": practiceTicks},
			"artifact": st.Args{"from": "tag-strategy/simple.js"},
		})
	})
}
