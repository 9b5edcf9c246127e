package scrub_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/scrub"
	st "github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/sdk/go/game"
)

// announce counts as a simulator for some seconds, and takes no scrub: it is what an older SDK does.
func (r *rig) announce() {
	_, err := r.Simulators.TakeJobs(r.t.Context(), &pb.TakeJobsRequest{Game: st.GameID, Version: st.FullVersion})
	require.NoError(r.t, err)
}

func (r *rig) simulate(def game.Definition) {
	r.announce()
	r.background(func(ctx context.Context) {
		_ = r.Client.Simulate(ctx, game.SimulatorConfig{Game: st.GameID, Version: st.FullVersion}, def)
	})
}

func TestAStudiosSimulatorScrubsAnOpenMatchWithoutTouchingIt(t *testing.T) {
	t.Parallel()
	r := newRig(t, st.Start(t))
	ada := r.Commander("ada")
	id, live := r.playSpied(&pb.CreateMatchRequest{Assignments: []*pb.Assignment{ada.Seat("red", "lead")}})
	agent := ada.Agent()
	agent.Begin()
	agent.OK("game_act", st.Add(13))
	agent.OK("game_act", st.Add(5))
	r.stored(id, int64(agent.OK("game_observe", nil).Get("observation.tick").(float64))+1)
	assert.Contains(t, r.window(id, "", 0, 10).Problem, "version full has no simulator now")

	r.simulate(new(calls).definition())
	open := r.window(id, "", 0, scrub.MaxWindowTicks-1)
	require.Equal(t, []any{"", "debug", true}, []any{open.Problem, open.Source, open.Open})
	added := slices.IndexFunc(open.Ticks, func(tick scrub.Tick) bool { return strings.Contains(string(tick.Data), `"red":5`) })
	require.GreaterOrEqual(t, added, 0)
	assert.Contains(t, open.Ticks[added].Entries, scrub.Entry{Team: "red", Role: "lead", Kind: "intent", Value: []byte(`{"kind":"add","n":5}`), Source: "agent"})
	assert.True(t, slices.ContainsFunc(open.Ticks, func(tick scrub.Tick) bool {
		return slices.ContainsFunc(tick.Entries, func(e scrub.Entry) bool { return e.Refused != nil && *e.Refused == "unlucky" })
	}))
	at := open.Ticks[added].Tick
	assert.JSONEq(t, fmt.Sprintf(`{"tick":%d,"score":5}`, at), string(r.window(id, "red", at, at).Ticks[0].Data))
	seat := r.window(id, "red/lead", at, at)
	assert.Contains(t, string(seat.Ticks[0].Data), `"detail":["near"]`)
	assert.Contains(t, string(seat.MatchData), "target")
	assert.Zero(t, live.debugViews.Load())

	agent.OK("game_act", st.Finish())
	agent.WaitFor("outcome", "win")
	last := r.Match(id).GetResult().GetTicks()
	ended := r.window(id, "", last+50, last+60)
	require.Equal(t, []any{"", false, 1}, []any{ended.Problem, ended.Open, len(ended.Ticks)})
	assert.Equal(t, last, ended.Ticks[0].Tick)
}

func TestWhatStopsAScrubIsSaidPlainly(t *testing.T) {
	t.Parallel()
	r := newRig(t, st.Start(t))
	match := r.PlayFull(&pb.CreateMatchRequest{DigestTicks: new(int64(2))})
	match.Until("some ticks", func(s *st.State) bool { return s.Tick > 3 })
	match.Do(func(s *st.State) { s.Scores["red"] = 9 }) // which no record explains
	r.stored(match.ID(), 30)

	r.announce()
	r.scrubs.OfferFor = time.Nanosecond
	assert.Regexp(t, "does not call TakeScrub|no simulator now", r.window(match.ID(), "", 0, 1).Problem)
	r.scrubs.OfferFor = st.Patience

	for problem, answer := range map[string]*pb.ScrubWindow{
		"neither ticks nor a problem": nil,
		"must be JSON":                {Ticks: []*pb.ScrubTick{{Data: "{"}}},
		"must be consecutive":         {Ticks: []*pb.ScrubTick{{Data: "1"}, {Tick: 2, Data: "1"}}},
	} {
		r.announce()
		r.background(func(ctx context.Context) {
			taken, err := r.Simulators.TakeScrub(ctx, &pb.TakeScrubRequest{Game: st.GameID, Version: st.FullVersion, WaitMs: 25_000})
			assert.NoError(t, err)
			_, _ = r.Simulators.AnswerScrub(ctx, &pb.AnswerScrubRequest{Id: taken.GetScrub().GetId(), Window: answer})
		})
		assert.Contains(t, r.window(match.ID(), "", 0, 5).Problem, problem)
	}

	r.simulate(st.FullDefinition)
	match.Win("red")
	last := r.open(match.ID(), "").Last
	assert.Contains(t, r.window(match.ID(), "", last, last).Problem, "the game differs from its record at tick")
	assert.Empty(t, r.window(match.ID(), "", 0, 3).Problem)

	_, err := r.scrubs.Window(t.Context(), r.open(match.ID(), ""), 0, scrub.MaxWindowTicks)
	assert.True(t, fault.Is(err, fault.Invalid), err)
	for _, perspective := range []string{"pink", "red/cook", "/lead", "(debug)"} {
		_, err := r.scrubs.Open(t.Context(), r.Tenant, st.GameID, match.ID(), perspective)
		assert.True(t, fault.Is(err, fault.NotFound), perspective)
	}
	_, err = r.scrubs.Open(t.Context(), r.service.Studio("rival").Tenant, st.GameID, match.ID(), "")
	assert.True(t, fault.Is(err, fault.NotFound), err)
}

// hostedTally's debug view throws at tick 12.
const hostedTally = `
globalThis.createGame = () => {
  let s = { tick: 0 };
  return {
    step() { s.tick++ }, apply() {}, events: () => [], outcome: () => "running", report: () => ({ score: 0 }), matchData: () => ({ target: 1 }),
    observe: () => ({ tick: s.tick, score: 0, since: 0, detail: [], cells: [] }),
    debugView() { if (s.tick === 12) throw new Error("not now"); return s },
    digest: () => s, save: () => s, load(saved) { s = saved },
  };
};
globalThis.createBot = () => ({ think: () => [] });`

func TestAHostedWorldIsWatchedAndScrubbedOverWhatIsKept(t *testing.T) {
	t.Parallel()
	r := newRig(t, st.Start(t))
	_, err := r.PublishHosted(t.Context(), []byte(st.Manifest(`"version": "1"`, `"version": "hosted"`)), &pb.Module{Runtime: "js", Code: hostedTally, Renderer: "// drawn"})
	require.NoError(t, err)
	drawn, err := r.Games.GetRenderer(t.Context(), &pb.GetRendererRequest{Game: st.GameID})
	require.NoError(t, err)
	assert.Equal(t, "// drawn", drawn.GetScript())
	created, err := r.Matches.CreateMatch(t.Context(), &pb.CreateMatchRequest{
		Game: st.GameID, Hosted: true, Persistent: &pb.Persistence{CheckpointTicks: 10, Checkpoints: 100},
	})
	require.NoError(t, err)
	id := created.GetMatch().GetId()
	r.follow(id, "").next(scrub.Lacking) // It has no observer view, and the live game is not asked for its debug view.
	r.stored(id, 25)
	_, err = r.Matches.AbortMatch(t.Context(), &pb.AbortMatchRequest{Match: id})
	require.NoError(t, err)

	w := r.window(id, "", 0, 21)
	require.Equal(t, []any{"", int64(10), 12}, []any{w.Problem, w.First, len(w.Ticks)})
	assert.JSONEq(t, `{"debugViewError":"not now"}`, string(w.Ticks[2].Data))
	assert.JSONEq(t, `{"tick":21}`, string(w.Ticks[11].Data))
	assert.Contains(t, r.window(id, "red", 10, 10).Problem, "the game's adapter has no view")

	gone, cancel := context.WithCancel(t.Context())
	cancel() // so that each call is counted, and plays nothing
	for sub, calls := r.open(id, ""), 0; calls < 1000 && !fault.Is(err, fault.RateLimited); calls++ {
		_, err = r.scrubs.Window(gone, sub, 10, 10)
	}
	assert.ErrorContains(t, err, "10 windows a second")
}
