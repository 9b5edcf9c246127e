package tag

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seatline/seatline/sdk/go/game"
)

var points = map[game.Outcome]float64{game.Win: 1, game.Draw: 0.5}

// share is the part of its matches that a wins against b, a draw counting half. They change sides each match.
func share(t *testing.T, matches int, a, b entrant) float64 {
	var won, scoreA, scoreB, tags float64
	for seed := range int64(matches) {
		inRed, inBlue, team := a, b, "red"
		if seed%2 == 1 {
			inRed, inBlue, team = b, a, "blue"
		}
		w := play(t, seed, inRed, inBlue, nil)
		report := w.Report(team).(Report)
		won += points[w.Outcome(team)]
		scoreA, scoreB, tags = scoreA+float64(report.Score), scoreB+float64(report.RivalScore), tags+float64(report.Tags+report.TimesTagged)
	}
	n := float64(matches)
	t.Logf("%.0f%% of %d matches; mean score %.0f to %.0f, with %.1f tags", 100*won/n, matches, scoreA/n, scoreB/n, tags/n)
	return won / n
}

func TestBetterPlayWins(t *testing.T) {
	easy, medium, hard := builtIn(OpponentEasy), builtIn(OpponentMedium), builtIn(OpponentHard)
	for _, pair := range []struct {
		name          string
		better, worse entrant
		matches       int
		atLeast       float64
	}{
		{"easy over idle", easy, idle, 200, 0.95},
		{"medium over easy", medium, easy, 200, 0.9},
		{"hard over medium", hard, medium, 200, 0.9},
		{"simple over medium", sandboxed(t, starter("simple.js", ""), nil, 0), medium, 20, 0.8},
		{"planner over hard", sandboxed(t, starter("planner.js", ""), nil, 0), hard, 50, 0.8},
		{"planner two ticks late over hard", sandboxed(t, starter("planner.js", ""), nil, 2), hard, 50, 0.65},
		{"slow hand over easy", byHand, easy, 200, 0.5},
	} {
		t.Run(pair.name, func(t *testing.T) {
			t.Parallel()
			assert.GreaterOrEqual(t, share(t, pair.matches, pair.better, pair.worse), pair.atLeast)
		})
	}
}

func TestNeitherSideNorFirstITIsFavoured(t *testing.T) {
	const matches = 600
	var redWon, firstITWon float64
	for seed := range int64(matches) {
		bot := builtIn([]Opponent{OpponentEasy, OpponentMedium, OpponentHard}[seed%3])
		w := play(t, seed, bot, bot, nil)
		redWon += points[w.Outcome("red")]
		firstITWon += points[w.Outcome(string(newWorld(seed, 1, false).it.team))]
	}
	t.Logf("red won %.1f%% of %d matches, and the first IT %.1f%%", 100*redWon/matches, matches, 100*firstITWon/matches)
	assert.InDelta(t, 0.5, redWon/matches, 0.05)
	assert.InDelta(t, 0.5, firstITWon/matches, 0.1)
}
