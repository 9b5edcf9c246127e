package agentapi_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/commanders"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/service/servicetest"
)

// A present agent would keep the match awake for 30 s, which is all the patience that a test has.
func TestTheStatusIsNoPresenceAndLetsAMatchSleep(t *testing.T) {
	t.Parallel()
	r := &rig{t: t, Service: servicetest.StartSleepy(t, 300*time.Millisecond)}
	r.studio = r.Studio("acme")
	r.ada = r.studio.Commander("ada")
	r.Agent = r.ada.Agent()
	match := r.studio.PlayMatch(&pb.CreateMatchRequest{
		Clock: "lockstep", ReadySeconds: new(int32(0)), Assignments: []*pb.Assignment{r.ada.Seat("red", "lead")},
	})
	require.Contains(t, r.listen(r.ada.Token, leadStatus)(), "acknowledged")
	readStatus(t, r.Agent)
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
