package overview_test

import (
	"cmp"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/web/console/consoletest"
	"github.com/seatline/seatline/web/webtest"
)

func TestMain(m *testing.M) { servicetest.Main(m) }

func TestTheOverviewFollowsAGameFromItsFirstStepToItsFirstResult(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	viewer := c.Viewer()
	var page *webtest.Page
	until := func(id, pattern string) {
		t.Helper()
		servicetest.Eventually(t, "#"+id+" matches "+pattern, func() bool {
			page = viewer.Get(c.URL("overview"))
			return page.Has(id) && regexp.MustCompile(pattern).MatchString(page.Text(id))
		})
	}
	until("steps-done", "1 of 7")
	assert.True(t, page.Has("next-commander"))
	assert.True(t, viewer.Get(strings.Replace(c.URL("overview"), "acme.test", "acme", 1)).Has("next-promoted"), "the live environment has done nothing")

	scout := c.Studio.Commander("Scout")
	until("next-match", "CreateMatch")
	game, agent := c.Studio.Play(scout.Seat("red", "lead")), scout.Agent()
	agent.Begin()
	until("next-agent", "game_act")
	agent.OK("game_act", servicetest.Add(1, 2, 13, 0))
	until("now", `Live matches ?1.*Agents present ?1.*Link ?Up.*Link delay ?[\d.]+ m?s`)
	until("total-rejected", "^2$")
	assert.Equal(t, "2", page.Text("total-applied"))
	assert.Contains(t, page.Text("total-delay"), "mean")
	assert.Equal(t, "2", page.Follow("span-30d").Text("total-rejected"))
	until("live-"+game.ID(), "")
	assert.True(t, page.Has("next-policy"))

	rival := c.Other("rival")
	assert.NotContains(t, rival.Viewer().Get(rival.URL("overview")).Source, game.ID())

	agent.OK("policy_deploy", servicetest.Args{"runtime": "js", "code": `function think() { return [{kind: "finish"}] }`})
	game.End()
	until("now", "Live matches ?0")
	assert.False(t, page.Has("first-run"))

	c.Service.Worker.Stop()
	until("now", "Not every worker has answered")
}

func TestTheChecklistsCallsWorkAsTheyAreShown(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	viewer, commander := c.Viewer(), ""
	for _, step := range []string{"commander", "match"} {
		call := regexp.MustCompile(`curl (\S+) .* -d '(.*)'`).FindStringSubmatch(viewer.Get(c.URL("overview")).Text("next-" + step))
		require.NotNil(t, call, step)
		req, err := http.NewRequestWithContext(t.Context(), http.MethodPost, call[1], strings.NewReader(strings.Replace(call[2], "COMMANDER_ID", commander, 1)))
		require.NoError(t, err)
		req.Header = http.Header{"Authorization": {"Bearer " + c.Studio.Key}, "Content-Type": {"application/json"}}
		res, err := servicetest.HTTP.Do(req)
		require.NoError(t, err)
		var made struct {
			Commander struct {
				ID string `json:"id"`
			} `json:"commander"`
		}
		require.NoError(t, cmp.Or(json.UnmarshalRead(res.Body, &made), res.Body.Close()))
		commander = made.Commander.ID
		assert.True(t, viewer.Get(c.URL("overview")).Has("done-"+step), step)
	}
}
