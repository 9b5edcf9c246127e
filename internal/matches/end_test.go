package matches_test

import (
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/matches"
)

func TestRanks(t *testing.T) {
	for name, c := range map[string]struct {
		// Each string is one tick's outcomes.
		ticks    []string
		placings []int32
		ranks    []int32
	}{
		"a later loss is better":   {ticks: []string{"west:loss", "east:loss north:loss", "south:win"}, ranks: []int32{4, 2, 2, 1}},
		"an earlier win is better": {ticks: []string{"east:win", "west:win north:draw south:loss"}, ranks: []int32{2, 1, 3, 4}},
		"draws are equal":          {ticks: []string{"west:draw", "east:draw north:draw south:draw"}, ranks: []int32{1, 1, 1, 1}},
		"the first outcome stands": {ticks: []string{"west:loss", "west:win east:win north:loss south:loss"}, ranks: []int32{4, 1, 2, 2}},
		"the game places":          {ticks: []string{"west:win east:loss north:loss south:loss"}, placings: []int32{1, 9, 5, 5}, ranks: []int32{1, 4, 2, 2}},
		"the game places only one": {ticks: []string{"west:win east:loss north:loss south:loss"}, placings: []int32{0, 1, 0, 0}, ranks: []int32{1, 2, 2, 2}},
	} {
		t.Run(name, func(t *testing.T) {
			bubble(t, func(r *rig) {
				r.begin()
				for _, tick := range c.ticks {
					require.Nil(t, r.game.result)
					for i, pair := range strings.Fields(tick) {
						team, outcome, _ := strings.Cut(pair, ":")
						if o := r.outcome(team, outcome); c.placings != nil {
							o.Rank = c.placings[i]
						}
					}
					r.play(tickLength)
				}
				var ranks []int32
				for _, team := range r.game.result.GetTeams() {
					ranks = append(ranks, team.GetRank())
				}
				require.Equal(t, c.ranks, ranks)
			})
		})
	}
}

func TestTeamIsOutWhileOthersPlayOn(t *testing.T) {
	bubble(t, func(r *rig) {
		r.begin()
		wait := begin(r.waiting(time.Minute))
		r.outcome("west", matches.Loss).Report = `{"score":3}`
		r.play(tickLength)
		require.True(t, wait.returned())
		require.Equal(t, matches.Loss, wait.value.News.Outcome)
		require.Equal(t, []string{"game_over"}, r.act("", step(1)))

		first, second := begin(r.waiting(time.Minute)), begin(r.waiting(time.Minute))
		require.False(t, first.returned())
		r.event(`{"tick":2,"kind":"hit"}`)
		r.outcome("east", matches.Win).Report = `{"score":100}`
		r.outcome("north", matches.Loss)
		r.outcome("south", matches.Loss)
		r.play(tickLength)
		for _, wait := range []*pending[matches.WaitResult]{first, second} {
			require.True(t, wait.returned() && wait.value.Ended)
			r.requireJSON(`{"tick":2,"outcome":"loss","rank":4,"report":{"score":3},"events":[{"tick":2,"kind":"hit"}]}`, wait.value.News)
		}
		require.Empty(t, r.game.result.GetTeams()[1].GetReport(), "a report out of range is withheld")
		require.Equal(t, "score", r.store.saved().Withheld[0].Violation.Path)
	})
}

func TestSilentGameIsAbandoned(t *testing.T) {
	bubble(t, func(r *rig) {
		r.begin()
		r.play(3 * time.Minute)
		r.cut = true
		r.play(2*time.Minute - tickLength)
		require.Nil(t, r.store.ended())
		wait := begin(r.waiting(time.Minute))
		result, _ := finish(r, wait)
		require.Equal(t, matches.Interrupted, result.News.Outcome)
		require.Zero(t, result.News.Rank)
	})
}

func TestOurOutageIsNotTheGamesSilence(t *testing.T) {
	bubble(t, func(r *rig) {
		var since atomic.Pointer[time.Time]
		since.Store(&time.Time{})
		r.reachable = func() time.Time { return *since.Load() }
		r.begin()
		time.Sleep(10*time.Minute + time.Second)
		since.Store(new(time.Now()))
		time.Sleep(2*time.Minute - time.Second)
		require.Nil(t, r.store.ended())
		time.Sleep(2 * time.Second)
		require.Equal(t, matches.Interrupted, r.store.ended().Result.GetDisposition())
	})
}

func TestAbort(t *testing.T) {
	bubble(t, func(r *rig) {
		r.begin()
		r.act("", step(1))
		require.Equal(t, matches.Aborted, must(r, func() (string, error) { return r.Abort(r.t.Context(), struct{}{}) }))
		require.Equal(t, matches.Aborted, r.game.result.GetDisposition())
		require.Len(t, r.store.record(), 1)
	})
}
