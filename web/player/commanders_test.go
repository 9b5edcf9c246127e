package player_test

import (
	"net/http"
	"net/url"
	"path"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/service/servicetest"
	kit "github.com/seatline/seatline/sdk/ts/connect"
)

func TestAFirstVisitLeadsToAConnectedCommander(t *testing.T) {
	r := start(t)
	welcome := r.ok(r.me.Get(r.URL))
	for _, harness := range kit.Harnesses(kit.OAuth) {
		assert.Contains(t, welcome.Text("signin-"+harness.ID), r.URL+"mcp")
	}
	assert.False(t, welcome.Has("signin-claude-api"))
	assert.NotContains(t, welcome.Source, "seatline-agent")
	assert.Contains(t, welcome.Text("step-start"), "Signing in alone starts nothing")
	events := r.listen(r.me, welcome)

	refused := welcome.Follow("new").Press("save", url.Values{"name": {"Scout"}, "roles": nil, "preset": {"advisor"}})
	assert.Equal(t, http.StatusUnprocessableEntity, refused.Status)
	assert.Contains(t, refused.Text("problems"), "Choose at least one")
	made := r.ok(refused.Press("save", url.Values{"roles": {"wing"}}))
	assert.Contains(t, made.Text("title"), "Wing · Advisor", "what was typed outlives a refusal")
	assert.Contains(t, made.Text("roster"), "Not connected")
	events.until("onward", "Go to Scout")
	assert.Equal(t, http.StatusConflict, made.Follow("new").Press("save", url.Values{"name": {"Scout"}}).Status)

	shown := r.ok(made.Follow("tab-Connect").Press("make-token", nil))
	token := shown.Text("token")
	assert.Contains(t, shown.Text("bytoken-claude-api"), token)
	assert.Equal(t, "no-store", shown.Header.Get("Cache-Control"))
	assert.Contains(t, shown.Text("has-token"), "Signed in")
	assert.Contains(t, shown.Text("kickoff"), `role "wing"`)
	agent := servicetest.Connect(t, r.URL+"mcp", token)
	assert.Equal(t, "supervised", agent.OK("game_briefing", nil).Get("mandate.autonomy"))

	again := r.ok(r.me.Get(shown.URL.String()))
	assert.NotContains(t, again.Source, token)
	assert.Contains(t, again.Text("has-token"), "Active now")
	assert.False(t, r.ok(again.Press("revoke-all", nil)).Has("has-token"))
	_, err := agent.Try(t.Context(), "game_briefing", nil)
	assert.Error(t, err)
}

func TestEachConnectionIsShownAndRevokedAlone(t *testing.T) {
	r := start(t)
	scout := r.studio.Commander("Scout")
	busy := servicetest.Connect(t, scout.GetMcpUrl(), r.studio.SignIn(scout).AccessToken)
	busy.OK("game_briefing", nil)
	idle := r.studio.SignIn(scout)
	console, err := r.studio.AsOwner(servicetest.Owner).GetConsole(t.Context(), &pb.GetConsoleRequest{})
	require.NoError(t, err)
	ids := map[bool]string{}
	for _, c := range console.GetCommanders()[0].GetConnections() {
		ids[c.GetActive()] = c.GetId()
	}

	page := r.open(scout, "/connect")
	assert.Contains(t, page.Text("connection-"+ids[true]), "Active now")
	assert.Contains(t, page.Text("connection-"+ids[false]), "Signed in")
	page = r.ok(page.Press("revoke-"+ids[true], nil))
	assert.False(t, page.Has("connection-"+ids[true]))
	_, err = busy.Try(t.Context(), "game_briefing", nil)
	require.Error(t, err)
	servicetest.Connect(t, scout.GetMcpUrl(), idle.AccessToken).OK("game_briefing", nil)
}

func TestSettingsAreSavedUnlessTheyChangedMeanwhile(t *testing.T) {
	r := start(t)
	scout := r.studio.Commander("Scout")
	old := r.open(scout, "/settings")
	r.ok(old.Press("save", url.Values{
		"name": {"Ranger"}, "roles": {"lead", "wing"}, "isolation": {"true"}, "preset": {"custom"}, "scopes": {"act"},
		"autonomy": {"per_move"}, "limits.maxAdd": {"7"}, "absence": {"pause"},
	}))
	c := r.stored(scout)
	assert.Equal(t, []any{"Ranger", []string{"lead", "wing"}, true, []string{"act"}}, []any{c.GetName(), c.GetRoles(), c.GetIsolation(), c.GetSettings().GetScopes().GetGranted()})
	m := c.GetSettings().GetMandate()
	assert.Equal(t, []string{"per_move", `{"maxAdd":7}`, "pause"}, []string{m.GetAutonomy(), m.GetLimits(), m.GetWhenAbsent()})

	stale := old.Press("save", nil)
	assert.Equal(t, http.StatusConflict, stale.Status)
	assert.Equal(t, "Ranger", stale.Values().Get("name"))
	wrong := stale.Press("save", url.Values{"name": {"Other"}, "limits.maxAdd": {"seven"}})
	assert.Equal(t, http.StatusUnprocessableEntity, wrong.Status)
	assert.Equal(t, "seven", wrong.Values().Get("limits.maxAdd"))
	assert.Equal(t, c.String(), r.stored(scout).String())

	assert.Equal(t, http.StatusBadRequest, wrong.Press("retire", nil).Status)
	events := r.listen(r.me, wrong)
	gone := r.ok(wrong.Press("retire", url.Values{"sure": {"true"}}))
	assert.Equal(t, "tally", path.Base(gone.URL.Path))
	assert.Contains(t, gone.Text("outcome"), "retired")
	assert.Contains(t, events.end(), "gone")
}

func TestAReservationIsShownAndGivenUp(t *testing.T) {
	r := start(t)
	r.studio.Commander("Idle")
	scout := r.studio.Commander("Scout")
	_, err := r.studio.Commanders.ReserveSeat(t.Context(), &pb.ReserveSeatRequest{Commander: scout.GetId(), Seat: &pb.Seat{Team: "blue", Role: "lead"}})
	require.NoError(t, err)
	page := r.ok(r.me.Get(r.URL))
	assert.Contains(t, page.Text("reserved"), "Lead on team Blue", "the page opens on the commander that has something on")
	assert.Contains(t, page.Text("reserved"), "Waiting")
	assert.False(t, r.ok(page.Press("give-up", nil)).Has("reserved"))
}
