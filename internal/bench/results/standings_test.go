package results_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/bench/series"
)

func TestOnlyFinalTrialsHaveWinners(t *testing.T) {
	r := newRig("b", "a")
	for seed, outcome := range []string{"win", "win", "win", "draw", "loss", series.Truncated, series.Failed, series.Unplayed} {
		r.play(int64(seed), "a", "b", outcome, 1)
	}
	r.Trials[5].Sides[1].Outcome, r.Trials[5].Sides[1].Forfeit = "loss", series.BadPolicy
	got := r.compute(t)

	a, b := got.Standings[0], got.Standings[1]
	assert.Equal(t, []any{"a", 1, 3, 1, 1, 1, 1, 1}, []any{a.Entrant, a.Place, a.Wins, a.Draws, a.Losses, a.Truncated, a.Failed, a.Unplayed})
	assert.Equal(t, []int{2, 3, 1, 1}, []int{b.Place, b.Losses, b.Truncated, b.Forfeits})
	assert.Equal(t, "60.0% (23.1–88.2)", a.WinRate.String(), "Wilson's interval of 3 in 5")
	assert.Equal(t, 0.7, a.Score.Value)
	assert.Equal(t, a.WinRate, got.HeadToHead[0].WinRate)
	assert.Equal(t, "8 trials: 5 final, 1 truncated, 1 failed, 1 unplayed", got.Tally())
	assert.Equal(t, []string{"1 trial failed at every attempt."}, got.Problems)
	assert.Equal(t, 6, got.Numbers[0].Samples, "a truncated trial's report counts")
}

func TestTheBootstrapDrawsWholeBlocks(t *testing.T) {
	paired, unpaired := newRig("a", "b"), newRig("a", "b")
	for seed := range int64(200) {
		paired.play(seed, "a", "b", "win", 1)
		paired.play(seed, "b", "a", "win", 1)
		unpaired.play(seed, "a", "b", "win", 1)
		unpaired.play(seed+1000, "b", "a", "win", 1)
	}
	assert.Equal(t, "50.0% (50.0–50.0)", paired.compute(t).Standings[0].Score.String(), "red always wins, and that cancels within each block")
	score := unpaired.compute(t).Standings[0].Score
	assert.InDelta(t, 0.5-1.96*0.025, *score.Low, 0.008, "the normal approximation for 400 coins")
	assert.InDelta(t, 0.5+1.96*0.025, *score.High, 0.008)
	assert.Equal(t, 1, paired.compute(t).Standings[1].Place, "equals share a place")

	single := newRig("a", "b")
	single.play(1, "a", "b", "win", 1)
	assert.Nil(t, single.compute(t).Standings[0].Score.Low, "one block says nothing of the spread")
}

func TestRatingsFollowTheScheduleInTheNamedSystem(t *testing.T) {
	r := newRig("a", "b")
	r.play(1, "a", "b", "win", 1)
	r.play(2, "a", "b", series.Truncated, 1)
	assert.Equal(t, 1516.0, r.compute(t).Standings[0].Rating.Value)
	r.Frozen.Terms.Rating = series.WengLin
	assert.InDelta(t, 27.635389, *r.compute(t).Standings[0].Rating.Mu, 0.001)
	r.Frozen.Terms.Rating = series.TrueSkill
	assert.InDelta(t, 29.396-3*7.171, r.compute(t).Standings[0].Rating.Value, 0.01)

	r.Frozen.Terms.Rating = series.Elo
	r.play(3, "a", "b", "loss", 1)
	assert.InDelta(t, 1498.53, r.compute(t).Standings[0].Rating.Value, 0.01, "the later loss weighs more")
}

func TestAGauntletsEntrantIsUntouchedByTheOthers(t *testing.T) {
	gauntlet := func(entrants ...string) *rig {
		r := newRig(entrants...)
		r.Frozen.Terms.Track, r.Frozen.References = series.Gauntlet, []series.Lineup{{Name: "hard"}}
		for seed := range int64(9) {
			for _, name := range entrants {
				r.play(seed, name, "hard", []string{"win", "loss", "loss"}[seed*int64(len(name))%3], 1)
			}
		}
		return r
	}
	alone, crowded := gauntlet("a").compute(t).Standings, gauntlet("ace", "a").compute(t).Standings
	require.Equal(t, 2, crowded[1].Place)
	crowded[1].Place = 1
	assert.Equal(t, alone[0], crowded[1])
	assert.True(t, crowded[2].Reference)
	assert.Zero(t, crowded[2].Place)
}

func TestASoloSeriesHasOutcomesAndNumbersAndNoRating(t *testing.T) {
	r := newRig("a")
	r.Frozen.Terms.Rating = ""
	for seed, outcome := range []string{"win", "loss", series.Truncated} {
		trial := r.play(int64(seed), "a", "", outcome, 10*seed)
		trial.Sides = trial.Sides[:1]
	}
	got, files := r.compute(t), r.files(t)
	assert.Nil(t, got.Standings[0].Rating)
	assert.Equal(t, 0.5, got.Standings[0].Score.Value)
	assert.Contains(t, files["report.md"], "| margin | 10 ± 10 |")
	assert.Contains(t, files["charts/number-2.svg"], "margin: mean and range")
	assert.NotContains(t, files, "head-to-head.csv")
}

func TestACampaignShowsEachRunAndTheirSpread(t *testing.T) {
	r := newRig("model", "bot")
	r.Frozen.Runs = 3
	for run, outcomes := range [][]string{{"win", "win"}, {"win", "loss"}, {"loss", "loss"}} {
		for seed, outcome := range outcomes {
			r.play(int64(seed), "model", "bot", outcome, run).Sides[0].Run = run + 1
		}
	}
	files := r.files(t)
	runs, spreads := readCSV(t, files["runs.csv"]), readCSV(t, files["spreads.csv"])
	require.Len(t, runs, 3)
	assert.Equal(t, []string{"1", "0.5", "0"}, []string{runs[0]["score"], runs[1]["score"], runs[2]["score"]})
	assert.Equal(t, map[string]string{"entrant": "model", "metric": "score", "samples": "3", "mean": "0.5", "sd": "0.5", "min": "0", "median": "0.5", "max": "1", "missing": "0"}, spreads[0])
	assert.Contains(t, files["report.md"], "| model | report.margin | 3 | 1 ± 1 |")
	assert.Contains(t, files, "charts/runs.svg")
}
