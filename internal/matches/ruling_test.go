package matches_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/matches"
)

func allied(t *testing.T, test func(*rig)) {
	bubble(t, func(r *rig) {
		r.configure = func(cfg *matches.Config) {
			cfg.Alliances = []*pb.Alliance{{Name: "poles", Teams: []string{"north", "south"}}}
		}
		r.begin()
		test(r)
	})
}

func (r *rig) rule(req matches.RuleRequest) (bool, error) {
	r.keys++
	req.Key = cmp.Or(req.Key, fmt.Sprint(r.keys))
	return finish(r, begin(func() (bool, error) { return r.Rule(r.t.Context(), req) }))
}

// standings are the result's teams as "outcome rank", from west to south.
func (r *rig) standings() (all []string) {
	for _, team := range r.store.ended().Result.GetTeams() {
		all = append(all, fmt.Sprint(team.GetOutcome(), " ", team.GetRank()))
	}
	return all
}

func TestARulingEndsTheMatchByTeamOrAlliance(t *testing.T) {
	for want, req := range map[string]matches.RuleRequest{
		"draw 1,draw 1,draw 1,draw 1": {Draw: true},
		"loss 2,loss 2,win 1,win 1":   {Outcomes: map[string]string{"west": "loss", "east": "loss", "poles": "win"}},
		"loss 3,win 1,loss 2,loss 2":  {Placements: map[string]int32{"west": 7, "east": 1, "north": 2, "south": 2}},
		"draw 1,loss 3,draw 1,draw 1": {Placements: map[string]int32{"west": 1, "east": 2, "poles": 1}},
	} {
		allied(t, func(r *rig) {
			pending, err := r.rule(req)
			require.NoError(t, err)
			require.False(t, pending)
			require.Equal(t, want, strings.Join(r.standings(), ","))
			require.Contains(t, r.store.record()[0], `[0,"","","end",{"east":{"outcome":"`)
		})
	}
}

func TestAnImpossibleRulingIsRefusedByName(t *testing.T) {
	allied(t, func(r *rig) {
		r.outcome("east", "loss")
		r.exchange()
		for mention, req := range map[string]matches.RuleRequest{
			"exactly one":                   {Draw: true, Placements: map[string]int32{"west": 1}},
			`"up", which is no team`:        {Outcomes: map[string]string{"up": "win"}},
			"east, which is out already":    {Outcomes: map[string]string{"east": "win"}},
			"leaves out north":              {Outcomes: map[string]string{"west": "win"}},
			"names south twice":             {Outcomes: map[string]string{"west": "win", "poles": "loss", "south": "loss"}},
			"the allies north and south":    {Outcomes: map[string]string{"west": "loss", "north": "win", "south": "loss"}},
			`give west "win"`:               {Outcomes: map[string]string{"west": "running", "poles": "loss"}},
			"count from 1":                  {Placements: map[string]int32{"west": 0, "poles": 1}},
			"still running: west, north, s": {Forfeit: "east"},
		} {
			_, err := r.rule(req)
			require.ErrorContains(t, err, mention)
		}
		require.Empty(t, r.game.rulings)
		require.Equal(t, []string{"ok"}, r.act("", step(1)), "the match goes on")
	})
}

func TestForfeitsLeaveTheLastSideTheWinner(t *testing.T) {
	allied(t, func(r *rig) {
		for _, team := range []string{"north", "east", "west"} {
			require.Nil(t, r.store.ended())
			r.play(time.Second)
			_, err := r.rule(matches.RuleRequest{Forfeit: team})
			require.NoError(t, err)
		}
		require.Equal(t, []string{"loss 2", "loss 3", "loss 1", "win 1"}, r.standings(), "an ally who fell shares the winner's rank")
		require.True(t, r.store.ended().Result.GetTeams()[0].GetForfeited())
	})
}

func TestARulingOutlivesASilentGameAndItsHolder(t *testing.T) {
	allied(t, func(r *rig) {
		r.cut = true
		req := matches.RuleRequest{Key: "k", Forfeit: "west"}
		pending, err := r.rule(req)
		require.NoError(t, err)
		require.True(t, pending)
		r.game.inbox, r.cut = nil, false
		r.hold()
		pending, err = r.rule(req)
		require.NoError(t, err)
		require.False(t, pending)
		require.Len(t, r.game.rulings, 1)
	})
}
