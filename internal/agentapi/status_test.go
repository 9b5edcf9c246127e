package agentapi_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/commanders"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/service/servicetest"
)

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
