package agentapi_test

import (
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/cluster"
	"github.com/seatline/seatline/internal/commanders"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/service/servicetest"
)

func TestTheStatusIsNoPresence(t *testing.T) {
	r := inLobby(t)
	match := r.seat()
	require.Contains(t, r.listen(r.ada.Token, leadStatus)(), "acknowledged")
	assert.Equal(t, match.ID(), readStatus(t, r.Agent).Get("match"))
	readiness := func() string {
		standing, err := cluster.Peek.Call(t.Context(), r.router(), cluster.Address{Tenant: r.studio.Tenant, Match: match.ID()},
			matches.Caller{Seat: matches.SeatID{Team: "red", Role: "lead"}, Commander: r.ada.GetId()})
		require.NoError(t, err)
		return standing.Readiness
	}
	assert.Equal(t, matches.Waiting, readiness())
	r.OK("game_observe", nil)
	assert.Equal(t, matches.Online, readiness())
}

// router reaches the matches as another api would.
func (r *rig) router() *cluster.Router {
	router := cluster.NewRouter(r.Store, r.Secret, func(string) {}, r.Log)
	var running sync.WaitGroup
	running.Go(func() { router.Run(r.t.Context()) })
	r.t.Cleanup(running.Wait)
	return router
}

func TestTheStatusLetsAMatchSleep(t *testing.T) {
	t.Parallel()
	r := &rig{t: t, Service: servicetest.StartSleepy(t, 300*time.Millisecond)}
	r.studio = r.Studio("acme")
	r.ada = r.studio.Commander("ada")
	r.Agent = r.ada.Agent()
	match := r.studio.PlayMatch(&pb.CreateMatchRequest{
		Clock: "lockstep", ReadySeconds: new(int32(0)),
		Assignments: []*pb.Assignment{{Team: "red", Role: "lead", Kind: "human", Owner: "bo"}, r.ada.Seat("blue", "lead")},
	})
	require.Contains(t, r.listen(r.ada.Token, leadStatus)(), "acknowledged")
	epoch := r.studio.UntilAsleep(match.ID())
	status := readStatus(t, r.Agent)
	assert.Equal(t, "match", status.Get("phase"))
	assert.Equal(t, "running", status.Get("outcome"))
	assert.Equal(t, epoch, r.studio.UntilAsleep(match.ID()), "it was not woken")
}

func TestTheStatusCountsMessagesAndShowsAnApproval(t *testing.T) {
	r := inLobby(t)
	next := r.listen(r.ada.Token, leadStatus)
	require.Contains(t, next(), "acknowledged")
	full, err := manifest.Parse([]byte(servicetest.FullManifest()))
	require.NoError(t, err)
	chat := (&commanders.Service{Wakeups: r.Ephemeral}).Chat(r.studio.Tenant, r.ada.GetId(), "lead")
	_, err = chat.Tell(t.Context(), full, "go left", "")
	require.NoError(t, err)
	assert.Contains(t, next(), "notifications/resources/updated")
	assert.JSONEq(t, `{"role":"lead","phase":"lobby","tick":0,"unread":1}`, readStatus(t, r.Agent).Text)
	assert.Equal(t, 1, chat.Unread(t.Context()))

	r.sql(`INSERT INTO approvals (studio_id, env, commander, role, id, kind, version)
		SELECT studio_id, env, id, 'lead', 'a_1', 'deploy', 1 FROM commanders RETURNING 0::float8`)
	assert.Contains(t, next(), "notifications/resources/updated")
	assert.Equal(t, args{"id": "a_1", "kind": "deploy", "version": 1.0, "status": "pending"}, readStatus(t, r.Agent).Get("approval"))
}
