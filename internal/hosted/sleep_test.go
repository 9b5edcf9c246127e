package hosted_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/matches"
	st "github.com/seatline/seatline/internal/service/servicetest"
)

func TestAMatchThatWaitsSleepsAndWakesAsItWas(t *testing.T) {
	for clock, options := range map[string]string{realtime: `{}`, lockstep: `{"turns":true}`} {
		t.Run(clock, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				r := newRig(t, altered(`delete game.setSeatInfo`), clock, options, matches.Agent)
				r.store.roster.Seats[0].Settings = withMandate(&pb.Mandate{WhenAbsent: "pause"})
				r.hold()
				for round := 1; round <= 2; round++ {
					r.observe()
					pass(time.Second)
					require.True(t, r.act(r.wait().Decision, `{"kind":"add","n":5}`).OK, "round %d", round)
					pass(5 * time.Minute)
					require.Len(t, r.played, 1, "the match has let its module go")
					require.NoError(t, <-r.played)
					require.Nil(t, r.store.end)
					slept := r.store.past()
					require.Equal(t, r.tick(), slept.Tick, "no tick is lost")
					want, err := r.rebuild(slept)
					require.NoError(t, err)
					r.lose()

					r.hold()
					pass(10 * time.Second)
					assert.Equal(t, slept.Tick, r.tick(), "it stands until its agent is back")
					woken := r.observe()
					assert.Contains(t, woken, []string{`"pile":5,`, `"pile":10,`}[round-1])
					if clock == lockstep {
						assert.JSONEq(t, want.GetObservations()[0].GetData(), woken)
					}
				}
				r.lose()
			})
		})
	}
}

func TestAnAgentWakesAHostedMatch(t *testing.T) {
	t.Parallel()
	studio, commander := publish(t, st.StartSleepy(t, 100*time.Millisecond), js(pileJS))
	seat := commander.Seat("east", "lead")
	seat.Settings = &pb.Settings{Mandate: &pb.Mandate{WhenAbsent: "pause"}}
	created, err := studio.Matches.CreateMatch(t.Context(), &pb.CreateMatchRequest{
		Game: pile.ID, Hosted: true, Clock: lockstep, Options: `{"turns":true,"ticks":2}`, ReadySeconds: new(int32(0)), Assignments: []*pb.Assignment{seat},
	})
	require.NoError(t, err)
	id := created.GetMatch().GetId()
	studio.UntilAsleep(id)
	require.Equal(t, "running", studio.Match(id).GetState())

	agent := commander.Agent()
	turn := agent.WaitFor("wake", "turn")
	agent.OK("game_act", st.Args{"decision": turn.Get("decision"), "intents": []any{st.Args{"kind": "add", "n": 5}}})
	assert.Equal(t, "win", resultOf(t, studio, id).GetTeams()[1].GetOutcome())
}
