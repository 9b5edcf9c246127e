package playground_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/web/console/consoletest"
)

func TestMain(m *testing.M) { servicetest.Main(m) }

func TestItsAnswersAreAnAgentsOwn(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	admin := c.Admin()
	agent := c.Studio.Commander("Scout").Agent()
	for _, call := range []struct {
		tool string
		form url.Values
		args servicetest.Args
	}{
		{"game_briefing", url.Values{"arg-topic": {"intents"}, "arg-role": {"lead"}}, servicetest.Args{"topic": "intents"}},
		{"game_briefing", url.Values{"arg-topic": {"intents"}, "arg-page": {consoletest.Marked}}, servicetest.Args{"topic": "intents", "page": consoletest.Marked}},
		{"game_act", nil, servicetest.Add(1)},
		{"policy_deploy", url.Values{"arg-runtime": {"js"}, "arg-code": {"\r\nthink("}}, servicetest.Args{"runtime": "js", "code": "\nthink("}},
	} {
		page := admin.Get(c.URL("playground?tool="+call.tool)).Press("call", call.form)
		assert.Equal(t, agent.Call(call.tool, call.args).Text, strings.TrimSpace(strings.TrimSuffix(page.Text("raw"), "Copy")))
		assert.Zero(t, page.Count("img"))
	}
	assert.Equal(t, "policy_deploy", c.Trail("playground.call")[0].Target)

	page := admin.Get(c.URL("playground?tool=game_act")).Press("call", url.Values{"arg-intents": {"[{"}})
	assert.Contains(t, page.Text("problem"), "is not JSON")
	assert.Equal(t, "[{", page.Values().Get("arg-intents"))
	assert.Equal(t, http.StatusNotFound, admin.Get(c.URL("playground?tool=practice_run")).Status)

	viewer := c.Viewer()
	assert.False(t, viewer.Get(c.URL("playground")).Has("call"))
	assert.Equal(t, http.StatusForbidden, c.Post(viewer, "playground/tools/game_briefing", nil).Status)
	c.Handle = "acme"
	assert.True(t, admin.Get(c.URL("playground")).Has("to-test"))
	assert.Equal(t, http.StatusConflict, c.Post(admin, "playground/tools/game_briefing", nil).Status)
}

func TestWithNoSimulatorTheGameCanSeatIt(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	admin := c.Admin()
	refused := admin.Get(c.URL("playground")).Press("sit", nil).Text("problem")
	listed, err := c.Studio.Commanders.ListCommanders(t.Context(), &pb.ListCommandersRequest{Game: c.Game})
	require.NoError(t, err)
	own := servicetest.Commander{Commander: listed.GetCommanders()[0]}
	assert.Contains(t, refused, own.GetId())

	match := c.Studio.Create(own.Seat("blue", "wing")).GetId()
	page := admin.Get(c.URL("playground"))
	assert.Contains(t, page.Text("standing"), "blue wing")
	assert.Contains(t, page.Press("leave", nil).Text("standing"), "in the lobby")
	assert.Equal(t, "waiting", c.Studio.Match(match).GetState(), "the game's own match goes on")
}
