package bench_test

import (
	"bytes"
	"errors"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/bench/series"
	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/sdk/go/game"
)

var field = strings.Join([]string{lead("quick", racer(0.2)), lead("slow", racer(0.03)), `{"name": "busy", "bot": "busy"}`}, ",")

func TestResultsAreTheSameOnOneWorkerOnTwoAndThroughADrain(t *testing.T) {
	s, studio := start(t)
	text := spec("bots", field, duel+`, "seedRange": {"from": 1, "count": 5}, "maxTicks": 25`)
	first := studio.StartSeries(text).Files()
	r := read(t, first)
	require.Len(t, r.Trials, 30)
	assert.Equal(t, "quick", r.Standings[0].Entrant)
	assert.Positive(t, r.Counts.Final)
	assert.Positive(t, r.Counts.Truncated)
	for _, trial := range r.Trials {
		if trial.Disposition == series.Truncated {
			assert.Equal(t, []string{series.Truncated, series.Truncated}, []string{trial.Sides[0].Outcome, trial.Sides[1].Outcome})
		}
		replay, err := game.ReadReplay(bytes.NewReader(first[trial.Replay]))
		require.NoError(t, err)
		_, err = game.Verify(t.Context(), game.Release{Game: "tally", Version: servicetest.FullVersion, Definition: servicetest.FullDefinition}, replay)
		require.NoError(t, err)
	}

	s.AddWorker()
	again := studio.StartSeries(text)
	servicetest.Eventually(t, "it is under way", func() bool { return again.Get().GetPlayed() > 0 })
	s.Worker.Stop()
	second := again.Files()
	assert.NotEqual(t, first["timings.json"], second["timings.json"])
	delete(first, "timings.json")
	for name, data := range first {
		assert.Equal(t, string(data), string(second[name]), name)
	}
}

func TestAPolicyThatFailsForfeits(t *testing.T) {
	_, studio := start(t)
	// Its bot would have made more points than the others' do.
	throws := strings.Replace(lead("throws", `function think() { throw 1 }`), `{"name"`, `{"bot": "busy", "name"`, 1)
	files := studio.StartSeries(spec("bots", throws+`, {"name": "idle", "bot": "idle"}, `+lead("quick", racer(0.5)),
		`"seeds": [1], "maxTicks": 200`, `"permutations": "rotations"`)).Files()
	r := read(t, files)
	require.Len(t, r.Trials, 3)
	for _, trial := range r.Trials {
		for _, side := range trial.Sides {
			assert.Equal(t, map[string]series.Side{
				"throws": {Outcome: "loss", Rank: 3, Forfeit: "policy"}, "idle": {Outcome: "loss", Rank: 2}, "quick": {Outcome: "win", Rank: 1},
			}[side.Entrant], series.Side{Outcome: side.Outcome, Rank: side.Rank, Forfeit: side.Forfeit})
			assert.Equal(t, side.Forfeit == "", side.Reports != nil)
		}
	}
	assert.Equal(t, 3, r.Counts.Final)
}

func TestASimulatorsFailureIsRetriedOnRecordAndIsNeverADraw(t *testing.T) {
	t.Parallel()
	studio := servicetest.Start(t).Studio("acme")
	var tries atomic.Int32
	def := servicetest.FullDefinition
	def.New = func(setup game.Setup) (game.Adapter, error) {
		if setup.Seed == 3 || setup.Seed == 2 && tries.Add(1) == 1 {
			return nil, errors.New("no map")
		}
		return servicetest.FullDefinition.New(setup)
	}
	studio.SimulateFull(def)
	files := studio.StartSeries(spec("bots", lead("quick", racer(1)), `"sides": [["red"]], "seeds": [1, 2, 3], "maxTicks": 5`)).Files()
	r := read(t, files)
	assert.Equal(t, []string{"final", "final", "failed"}, []string{r.Trials[0].Disposition, r.Trials[1].Disposition, r.Trials[2].Disposition})
	assert.Empty(t, r.Trials[2].Sides[0].Outcome)
	assert.False(t, r.Passed)
	assert.GreaterOrEqual(t, strings.Count(string(files["timings.json"]), `"failure"`), 1+3)
}

func TestAPersistentWorldIsPlayedInTimeBoxedEpisodes(t *testing.T) {
	_, studio := start(t)
	r := read(t, studio.StartSeries(spec("bots", `{"name": "busy", "bot": "busy"}`, `"sides": [["red"]], "seeds": [1], "maxTicks": 30, "persistent": true`)).Files())
	assert.Equal(t, series.Truncated, r.Trials[0].Disposition)
	assert.JSONEq(t, `{"score": 60}`, string(r.Trials[0].Sides[0].Reports["red"]))
}

func TestABadSpecIsRefusedWholeAndNothingRuns(t *testing.T) {
	s, studio := start(t)
	refusal := func(text string) string {
		_, err := studio.Series.CreateSeries(t.Context(), &pb.CreateSeriesRequest{Spec: text})
		require.Error(t, err)
		return err.Error()
	}
	const one = duel + `, "seeds": [1], "maxTicks": 5`
	got := refusal(spec("bots", lead("a", "function think( {")+`, {"name": "b", "pool": ["pe_1"]}, `+lead("c", "let x"), one))
	assert.Regexp(t, `entrants\[0\].policies.lead was refused: compile.*policy.js:1`, got)
	assert.Contains(t, got, "entrants[1].pool[0] is not listed")
	assert.Contains(t, got, "entrants[2].policies.lead was refused: missing_export")
	assert.Contains(t, refusal(spec("bots", field, one, `"guardrails": [{"metric": "luck"}]`)), "guardrails[0].metric")
	assert.Contains(t, refusal(spec("bots", field, duel+`, "seedRange": {"from": 1, "count": 4000}, "maxTicks": 5`)), "more than 20000 trials")
	assert.Contains(t, refusal(spec("bots", field, one, `"version": "1"`)), "no simulator")

	listed, err := studio.Series.ListSeries(t.Context(), &pb.ListSeriesRequest{Game: "tally"})
	require.NoError(t, err)
	assert.Empty(t, listed.GetSeries())

	mine, stranger := studio.StartSeries(spec("bots", field, one)), s.Studio("other").Series
	_, err = stranger.GetSeries(t.Context(), &pb.GetSeriesRequest{Series: mine.ID})
	require.ErrorContains(t, err, "no such series")
	_, err = stranger.AbortSeries(t.Context(), &pb.AbortSeriesRequest{Series: mine.ID})
	require.ErrorContains(t, err, "no such series")
	assert.Equal(t, series.Done, read(t, mine.Files()).State)
}

// slowToMake takes a while over each trial, without using the CPU.
func slowToMake(pause time.Duration) game.Definition {
	def := servicetest.FullDefinition
	def.New = func(setup game.Setup) (game.Adapter, error) {
		time.Sleep(pause)
		return servicetest.FullDefinition.New(setup)
	}
	return def
}

func TestASmallSeriesDoesNotWaitForAnotherStudiosLongOneWhichCanBeAborted(t *testing.T) {
	t.Parallel()
	s := servicetest.Start(t)
	hog, small := s.Studio("hog"), s.Studio("small")
	hog.SimulateFull(slowToMake(50 * time.Millisecond))
	small.SimulateFull(servicetest.FullDefinition)
	const bots = `{"name": "a", "bot": "busy"}, {"name": "b", "bot": "idle"}`
	long := hog.StartSeries(spec("bots", bots, duel+`, "seedRange": {"from": 1, "count": 2500}, "maxTicks": 2`, `"replays": false`))
	servicetest.Eventually(t, "the long one is under way", func() bool { return long.Get().GetPlayed() > 0 })
	assert.Equal(t, 6, read(t, small.StartSeries(spec("bots", bots, duel+`, "seeds": [1, 2, 3], "maxTicks": 2`)).Files()).Counts.Truncated)
	require.Equal(t, series.Running, long.Get().GetState())

	_, err := hog.Series.AbortSeries(t.Context(), &pb.AbortSeriesRequest{Series: long.ID})
	require.NoError(t, err)
	played := int(long.Get().GetPlayed())
	r := read(t, long.Files())
	assert.Equal(t, series.Aborted, r.State)
	assert.Equal(t, []int{played, 5000 - played}, []int{r.Counts.Truncated, r.Counts.Unplayed})
	assert.False(t, r.Passed)
}
