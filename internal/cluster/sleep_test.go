package cluster_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/sdk/go/game"
)

const counting = `let turns = 0; function think() { return [{ kind: "add", n: ++turns }] }`

var blueLead = game.Seat{Team: "blue", Role: "lead"}

// duel is a lockstep match between ada's counting policy, which moves first, and a human.
type duel struct {
	*servicetest.Game
	t       *testing.T
	service *servicetest.Service
	studio  *servicetest.Studio
	ada     *servicetest.Commander
}

func newDuel(t *testing.T, sleepAfter time.Duration, carrier game.Carrier) duel {
	s := servicetest.StartSleepy(t, sleepAfter)
	studio := s.Studio("acme").Via(s.API, carrier)
	ada := studio.Commander("ada")
	// A call in the match would keep her present, and it awake, for half a minute.
	ada.Agent().OK("policy_deploy", servicetest.Args{"runtime": "js", "code": counting})
	d := duel{t: t, service: s, studio: studio, ada: ada, Game: studio.PlayMatch(&pb.CreateMatchRequest{
		Clock: "lockstep", ReadySeconds: new(int32(0)),
		Assignments: []*pb.Assignment{ada.Seat("red", "lead"), {Team: "blue", Role: "lead", Kind: "human", Owner: "bo"}},
	})}
	require.Equal(t, 1, d.reply(1))
	return d
}

func onEachCarrier(t *testing.T, sleepAfter time.Duration, test func(*testing.T, duel)) {
	t.Parallel()
	for _, carrier := range []game.Carrier{game.WebSocket, game.GRPC, game.Unary} {
		t.Run(string(carrier), func(t *testing.T) {
			t.Parallel()
			test(t, newDuel(t, sleepAfter, carrier))
		})
	}
}

// reply waits for the policy's nth move, and returns its count.
func (d duel) reply(n int) int {
	d.t.Helper()
	d.Until("the policy moves", func(s *servicetest.State) bool { return len(s.Applied) == 2*n-1 && s.Tick == int64(2*n-1) })
	return d.Applied()[2*n-2].N
}

// move makes the human's move, and returns the count in the policy's reply.
func (d duel) move() int {
	d.t.Helper()
	moves := len(d.Applied())/2 + 1
	require.NoError(d.t, <-d.Submit(blueLead, servicetest.Args{"kind": "add", "n": 50}))
	return d.reply(moves + 1)
}

func (d duel) neverRestarted(calls int) {
	d.t.Helper()
	status := d.ada.Agent().OK("policy_status", nil)
	assert.EqualValues(d.t, calls, status.Get("policy.calls"), status.Text)
	assert.Nil(d.t, status.Get("policy.restarts"), "it is left out at 0")
}

func TestASleepingMatchOutlivesEveryProcessWithItsPolicysMemory(t *testing.T) {
	onEachCarrier(t, 100*time.Millisecond, func(t *testing.T, d duel) {
		s := d.service
		epoch := d.studio.UntilAsleep(d.ID())
		assert.Equal(t, 2, d.move(), "a human's move wakes it, even as the worker lets go")
		servicetest.Eventually(t, "it sleeps again", func() bool { return d.studio.UntilAsleep(d.ID()) > epoch })
		epoch = d.studio.UntilAsleep(d.ID())

		s.API.Stop()
		s.Worker.Stop()
		s.Worker.Start()
		s.API.Start()
		holder, unchanged := asSuperuser(t, s).lease(d.ID())
		assert.Empty(t, holder)
		assert.Equal(t, epoch, unchanged)

		// Only the game can answer this, and only the service can tell it so.
		assert.EqualValues(t, 3, d.ada.Agent().OK("game_observe", nil).Get("observation.score"))
		assert.Equal(t, 3, d.move())
		d.neverRestarted(3)
	})
}

func TestADrainKeepsAPolicysMemory(t *testing.T) {
	onEachCarrier(t, time.Hour, func(t *testing.T, d duel) {
		require.Equal(t, 2, d.move())
		d.service.AddWorker()
		d.service.Worker.Stop()
		assert.Equal(t, 3, d.move())
		d.neverRestarted(3)
	})
}

func TestAGameHearsThatItsSleepingMatchHasEnded(t *testing.T) {
	onEachCarrier(t, 100*time.Millisecond, func(t *testing.T, d duel) {
		d.studio.UntilAsleep(d.ID())
		_, err := d.studio.Matches.AbortMatch(t.Context(), &pb.AbortMatchRequest{Match: d.ID()})
		require.NoError(t, err)
		assert.Equal(t, "aborted", d.End().GetDisposition())
	})
}

func TestAMatchWakesAtItsTimeAndSleepsAgain(t *testing.T) {
	t.Parallel()
	d := newDuel(t, 100*time.Millisecond, game.WebSocket)
	epoch := d.studio.UntilAsleep(d.ID())
	asSuperuser(t, d.service).exec(`UPDATE match_leases SET wake_at = now()`)
	servicetest.Eventually(t, "the sweep has woken it", func() bool { return d.studio.UntilAsleep(d.ID()) > epoch })
	assert.Equal(t, 2, d.move())
}
