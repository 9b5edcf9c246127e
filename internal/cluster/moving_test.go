package cluster_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/sdk/go/game"
)

func keyedAdd(key, n int) servicetest.Args {
	args := servicetest.Add(n)
	args["key"] = fmt.Sprint(key)
	return args
}

func TestAMatchFollowsAStoppedWorkerAndAKeyedActIsAppliedOnce(t *testing.T) {
	t.Parallel()
	for _, carrier := range []game.Carrier{game.WebSocket, game.GRPC, game.Unary} {
		t.Run(string(carrier), func(t *testing.T) {
			t.Parallel()
			s := servicetest.Start(t)
			studio := s.Studio("acme").Via(s.API, carrier)
			ada := studio.Commander("ada")
			agent, match := ada.Agent(), studio.Play(ada.Seat("red", "lead"))
			agent.Begin()
			agent.OK("policy_deploy", servicetest.Args{"runtime": "js", "code": "function think() { return [] }"})
			agent.OK("game_act", keyedAdd(1, 1))
			bell := agent.Go("game_wait", servicetest.Args{"seconds": 60, "until": "bell"})

			next := s.AddWorker()
			underWay := agent.Go("game_act", keyedAdd(2, 2))
			s.Worker.Stop()
			answer := underWay()
			require.Empty(t, answer.Code, answer.Text)
			assert.Equal(t, true, agent.OK("game_act", keyedAdd(1, 1)).Get("acks.0.ok"))
			assert.Equal(t, answer, agent.OK("game_act", keyedAdd(2, 2)))
			agent.OK("game_act", keyedAdd(3, 4))
			holder, epoch := asSuperuser(t, s).lease(match.ID())
			assert.Equal(t, next.URL, holder)
			assert.EqualValues(t, 2, epoch)

			match.Do(func(s *servicetest.State) { s.Bell = true })
			assert.Contains(t, bell().Text, `"bell"`, "an open wait moves too")
			calls := func() float64 {
				n, _ := agent.OK("policy_status", nil).Get("policy.calls").(float64)
				return n
			}
			before := calls()
			servicetest.Eventually(t, "the policy plays again", func() bool { return calls() > before })

			// The act that was under way may have lapsed with its epoch, but then its ack says so.
			want := 2
			if answer.Get("acks.0.ok") == true {
				want++
			} else {
				assert.Equal(t, "expired", answer.Get("acks.0.code"))
			}
			match.Win("red")
			assert.Len(t, match.Applied(), want)
			assert.Equal(t, want, strings.Count(fmt.Sprint(studio.Record(match.ID())), `"intent"`))
		})
	}
}

func TestAFencedHolderLetsGoAndTheMatchPlaysOn(t *testing.T) {
	t.Parallel()
	s := servicetest.Start(t)
	studio := s.Studio("acme")
	ada := studio.Commander("ada")
	agent, match := ada.Agent(), studio.Play(ada.Seat("red", "lead"))
	agent.Begin()
	agent.OK("game_act", keyedAdd(1, 1))

	// As if another worker had taken it and then stopped: what the first had not saved is only in the game.
	root := asSuperuser(t, s)
	root.exec(`UPDATE match_leases SET holder = NULL, epoch = epoch + 1`)
	servicetest.Eventually(t, "it is claimed again", func() bool {
		_, epoch := root.lease(match.ID())
		return epoch == 3
	})
	assert.Equal(t, true, agent.OK("game_act", keyedAdd(1, 1)).Get("acks.0.ok"))
	match.Win("red")
	assert.Len(t, match.Applied(), 1)
	assert.Equal(t, 1, strings.Count(fmt.Sprint(studio.Record(match.ID())), `"intent"`))
}

func TestADeadWorkersOrphanIsTakenUpAndAbandoned(t *testing.T) {
	t.Parallel()
	s := servicetest.New(t)
	s.API = s.AddAPI()
	studio := s.Studio("acme")
	ada := studio.Commander("ada")
	created, err := studio.Matches.CreateMatch(t.Context(), &pb.CreateMatchRequest{
		Game: servicetest.GameID, AbandonAfter: 2, Assignments: []*pb.Assignment{ada.Seat("red", "lead")},
	})
	require.NoError(t, err)
	root, id := asSuperuser(t, s), created.GetMatch().GetId()
	root.exec(`UPDATE match_leases SET holder = 'dead', epoch = 4`)
	s.AddWorker()
	root.exec(`UPDATE workers SET steady_since = now() - interval '1 minute'`)

	// Reading a match asks no worker for it, so only the sweep can have found it.
	servicetest.Eventually(t, "the match ends", func() bool { return studio.Match(id).GetState() == "ended" })
	assert.Equal(t, "interrupted", studio.Match(id).GetResult().GetDisposition())
	assert.Equal(t, "interrupted", ada.Agent().OK("game_wait", servicetest.Args{"seconds": 0}).Get("outcome"))
	assert.Equal(t, "waiting", studio.Create(ada.Seat("red", "lead")).GetState(), "its commander is free")
}
