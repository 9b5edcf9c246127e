package colony_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

const seeds = 40

var tuned = players{object{}, object{"people": 52, "lookAhead": 3}, object{"margin": 1, "musterDays": 2}}

type record struct{ score, wins int }

// records returns each lineup's mean score and its wins, on the same seeds.
func records(t *testing.T, lineups ...players) []record {
	var matches []match
	for _, lineup := range lineups {
		for seed := range int64(seeds) {
			matches = append(matches, match{Seed: seed, Players: lineup})
		}
	}
	totals := make([]record, len(lineups))
	for i, result := range play(t, matches...) {
		assert.Empty(t, result.Refusals, "bots and starters send nothing that is refused")
		totals[i/seeds].score += result.report(t).Score
		if result.Outcome == "win" {
			totals[i/seeds].wins++
		}
	}
	for i := range totals {
		totals[i].score /= seeds
		t.Logf("%v: mean score %d, %d wins of %d", lineups[i], totals[i].score, totals[i].wins, seeds)
	}
	return totals
}

func scores(records []record) (all []int) {
	for _, r := range records {
		all = append(all, r.score)
	}
	return all
}

func TestBetterPlayDoesBetter(t *testing.T) {
	t.Parallel()
	got := records(t, all(idle), all("easy"), all("medium"), all(object{}), all("hard"), tuned)
	assert.IsIncreasing(t, scores(got))
	assert.Zero(t, got[0].wins)
	assert.InDelta(t, seeds/2, got[2].wins, seeds/3, "medium bots leave the match open")
	assert.Equal(t, seeds, got[5].wins)
}

func TestEveryRoleMatters(t *testing.T) {
	t.Parallel()
	for i, role := range roles {
		var lineups []players
		for _, player := range []any{idle, "easy", "medium", object{}} {
			lineup := all("medium")
			lineup[i] = player
			lineups = append(lineups, lineup)
		}
		got := records(t, lineups...)
		assert.IsIncreasing(t, scores(got), role)
		assert.Zero(t, got[0].wins, "the colony cannot do without its %s", role)
	}
}
