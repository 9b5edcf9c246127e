package ladders_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/ladders"
	"github.com/seatline/seatline/internal/matchlog/entry"
	"github.com/seatline/seatline/internal/ratings"
	"github.com/seatline/seatline/internal/store/storetest"
)

// The systems' places in a standing.
const wengLin, trueSkill, elo = 0, 1, 2

func TestWhatCountsAndHow(t *testing.T) {
	st := storetest.New(t)
	run := func(name string, test func(*testing.T, rig)) {
		t.Run(name, func(t *testing.T) { test(t, newRig(t, st)) })
	}

	run("a duel is rated in every system", func(t *testing.T, r rig) {
		r.add(played("a > p_b"))
		a, b := r.standing("a"), r.standing("p_b")
		assert.InDelta(t, 27.635389, a.Skills[wengLin].Mu, 1e-6)
		assert.InDelta(t, 20.604, b.Skills[trueSkill].Mu, 0.002)
		assert.InDelta(t, 1516, a.Shown(elo), 0)
		assert.Equal(t, ladders.Record{Rated: ladders.Counts{Losses: 1}, Drove: entry.Ticks{Live: 100}}, b.Record)
	})

	run("allies are one team, and Elo leaves teams out", func(t *testing.T, r rig) {
		r.add(played("a+b > c+d"), played("e > f&g"), played("h > i > j > k"), played("l+bot > m+n"), played("o > p&bot"))
		for id, mu := range map[string]float64{"a": 28.108, "d": 21.892, "e": 33.730, "g": 16.270, "i": 27.401, "l": 28.108, "o": 33.730} {
			assert.InDelta(t, mu, r.standing(id).Skills[trueSkill].Mu, 0.002, id)
		}
		assert.Empty(t, r.ladder("", ratings.Elo))
	})

	run("some matches never count", func(t *testing.T, r rig) {
		for _, edit := range []func(*entry.Row){
			func(row *entry.Row) { row.Result.SameOwnerOpposed = true },
			func(row *entry.Row) { row.Result.AttestedBy = "client" },
			func(row *entry.Row) { row.Result.Ending = entry.Interrupted },
			func(row *entry.Row) { row.Result.Ending = entry.Aborted },
		} {
			m := played("a > b").With(edit)
			checkpoint, err := r.log.Checkpoint(t.Context(), r.tenant, game)
			require.NoError(t, err)
			r.add(m, m.Amended(checkpoint.Size, entry.Verdict{Rated: true, Weight: 1}))
		}
		r.add(played("a > b").With(func(row *entry.Row) { row.Verdict.Rated = false }))
		assert.Empty(t, r.ladder("", ""))
		_, err := r.Career(t.Context(), r.tenant, game, "a")
		assert.True(t, fault.Is(err, fault.NotFound), err)
	})

	run("bots, humans and guests cannot be farmed", func(t *testing.T, r rig) {
		r.add(played("a > bot"), played("a > human"), played("a > guest"), played("a"), played("bot > a+b"))
		assert.Equal(t, ladders.Standing{Record: ladders.Record{Exhibition: ladders.Counts{Wins: 4, Losses: 1}}}, r.standing("a"))
		assert.Empty(t, r.ladder("", ""))

		r.add(played("bot > c > d"))
		assert.InDelta(t, 27.635389, r.standing("c").Skills[wengLin].Mu, 1e-6)
		assert.Equal(t, ladders.Counts{Losses: 1}, r.standing("c").Record.Rated)
	})

	run("a gain is cut to the ticks that the entrant drove, and a loss is not", func(t *testing.T, r rig) {
		absent, mixed := entry.Ticks{Bot: 100}, entry.Ticks{Live: 10, Policy: 15, Bot: 25, Human: 25, Held: 25}
		late := played("late > f")
		side := &late[0].Result.Sides[0]
		side.Occupants = append(side.Occupants, entry.Occupant{Team: side.Occupants[0].Team, Role: side.Occupants[0].Role, Ticks: 100})
		r.add(played("absent > b").Drove(0, absent), played("mixed > c").Drove(0, mixed), played("d > lost").Drove(1, absent), late)

		for id, want := range map[string]float64{"absent": 1500, "b": 1484, "mixed": 1504, "lost": 1484, "late": 1508} {
			assert.InDelta(t, want, r.standing(id).Shown(elo), 1e-9, id)
		}
		assert.InDelta(t, 0, r.standing("absent").Shown(wengLin), 1e-9)
		assert.Equal(t, r.standing("b").Skills, r.standing("lost").Skills)
		assert.Equal(t, mixed, r.standing("mixed").Record.Drove)
	})

	run("forfeits and leavers never gain", func(t *testing.T, r rig) {
		forfeit, left := played("a > b"), played("c > d")
		forfeit[1].Result.Disposition, left[0].Result.Disposition, forfeit[0].Result.Help.Intents = entry.Forfeit, entry.Abandoned, 3
		r.add(forfeit, left, played("e = f"))
		assert.Equal(t, ladders.Counts{Forfeits: 1}, r.standing("b").Record.Rated)
		assert.InDelta(t, 1484, r.standing("b").Shown(elo), 0)
		assert.Equal(t, ladders.Counts{Abandoned: 1}, r.standing("c").Record.Rated)
		assert.InDelta(t, 1500, r.standing("c").Shown(elo), 0)
		assert.Equal(t, ladders.Counts{Draws: 1}, r.standing("e").Record.Rated)
		assert.EqualValues(t, 1, r.standing("a").Record.Helped)
	})

	run("pools are apart, and a weight scales", func(t *testing.T, r rig) {
		r.add(played("a > b"), played("b > a").With(func(row *entry.Row) { row.Verdict.Pool, row.Verdict.Weight = "cup", 2 }))
		cup := r.ladder("cup", ratings.Elo)
		assert.Equal(t, "b", cup[0].Entrant.ID)
		assert.InDelta(t, 1532, cup[0].Shown(elo), 0)
		assert.Equal(t, "a", r.ladder("", ratings.Elo)[0].Entrant.ID)

		career, err := r.Career(t.Context(), r.tenant, game, "a")
		require.NoError(t, err)
		assert.Equal(t, ladders.Counts{Wins: 1, Losses: 1}, career.Record.Rated)
		for after, want := range map[string][]string{"": {"cup", "default"}, "cup": {"default"}, "default": nil} {
			pools, err := r.Pools(t.Context(), r.tenant, game, after, 10)
			require.NoError(t, err)
			assert.Equal(t, want, pools)
		}
	})

	run("equal ratings share a place, across pages", func(t *testing.T, r rig) {
		r.add(played("a > b"), played("c > d"), played("e > f"), played("g > h"))
		var places []int64
		for _, rung := range r.ladder("", "") {
			places = append(places, rung.Place)
		}
		assert.Equal(t, slices.Concat(slices.Repeat([]int64{1}, 4), slices.Repeat([]int64{5}, 4)), places)
	})
}
