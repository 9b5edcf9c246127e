package sessions_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/service"
	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/web/console"
	"github.com/seatline/seatline/web/console/consoletest"
	"github.com/seatline/seatline/web/webtest"
)

func TestMain(m *testing.M) { servicetest.Main(m) }

const marked = `<img id="marked" src=x onerror=alert(1)>`

type args = servicetest.Args

// played is a running match whose agent, in red's wing, has been refused in several ways.
func played(c *consoletest.Console) (*servicetest.Game, *servicetest.Agent) {
	c.Studio.Promote(servicetest.FullManifest())
	scout := c.Studio.Commander("Scout", func(req *pb.CreateCommanderRequest) { req.Roles = []string{"wing"} })
	game := c.Studio.PlayFull(&pb.CreateMatchRequest{Teams: []string{"red", "blue"}, Assignments: []*pb.Assignment{scout.Seat("red", "wing")}})
	agent := scout.Agent()
	agent.Begin()
	agent.OK("game_act", servicetest.Add(7, 13, 101))
	agent.OK("game_act", servicetest.Finish())
	agent.OK("game_act", args{"intents": []args{{"kind": marked}, {"kind": "signal_update", "id": "sg_9", "update": "ack"}}})
	return game, agent
}

func TestATraceSaysWhyEachIntentWasRefusedWhileLiveAndAfterwards(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	game, agent := played(c)
	agent.OK("game_sequence", args{"steps": []args{{"in": 1, "intents": []args{{"kind": "add", "n": 0}}}}})
	agent.OK("game_say", args{"text": "a private word"})
	viewer, path := c.Viewer(), "sessions/"+game.ID()

	check := func() {
		page := viewer.Get(c.URL(path))
		for _, want := range []string{`{"kind":"add","n":7}`, "the code unlucky", "n is out of range", "It is for: lead.", "Unknown signal", `{"kind":"add","n":0}`, "onerror"} {
			assert.Contains(t, page.Text("trace"), want)
		}
		assert.Contains(t, page.Text("side-red"), "Scout")
		assert.False(t, page.Has("marked"))
		assert.NotContains(t, page.Source, "private word")

		rows := func(query string) int { return viewer.Get(c.URL(path+"?"+query)).Count("tr") - 1 }
		assert.Equal(t, []int{6, 1, 1, 7, -1, -1},
			[]int{rows("refused=1&source=agent"), rows("kind=signal"), rows("kind=sequence"), rows("source=agent&role=wing"), rows("side=blue&source=agent"), rows("tick=99999999")})
	}
	servicetest.Eventually(t, "all are stored", func() bool { return strings.Contains(viewer.Get(c.URL(path)).Text("trace-bar"), "6 rejected") })
	check()
	game.Win("red")
	check()

	line := viewer.Get(c.URL("overview")).Follow("why-" + game.ID())
	assert.Contains(t, line.Text("chosen"), "Invalid intent")
	assert.Contains(t, line.Text("chosen"), "What to do")
	assert.Contains(t, viewer.Get(c.URL(path+"?line=9999")).Text("chosen"), "no such line")
	for _, bad := range []string{"line=x", "before=1-x", "from=-1", "tick=1.5"} {
		assert.Equal(t, http.StatusBadRequest, viewer.Get(c.URL(path+"?"+bad)).Status, bad)
	}

	var replay struct {
		Match string `json:"match"`
	}
	require.NoError(t, json.Unmarshal([]byte(viewer.Get(c.URL(path)).Follow("export").Source), &replay))
	assert.Equal(t, game.ID(), replay.Match)
}

func TestALiveTraceNeedsNoSave(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	game, agent := played(c)
	admin, err := pgx.Connect(t.Context(), c.Service.DatabaseURL)
	require.NoError(t, err)
	defer admin.Close(t.Context())
	_, err = admin.Exec(t.Context(), "BEGIN; SELECT FROM matches FOR NO KEY UPDATE") // which stops every save
	require.NoError(t, err)

	agent.OK("game_act", servicetest.Add(55, 555))
	viewer := c.Viewer()
	servicetest.Eventually(t, "the applied and the refused intent show", func() bool {
		trace := viewer.Get(c.URL("sessions/" + game.ID())).Text("trace")
		return strings.Contains(trace, `"n":55}`) && strings.Contains(trace, `"n":555}`)
	})
}

func TestListsAndTracesArePaged(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	viewer := c.Viewer()
	assert.Contains(t, viewer.Get(c.URL("sessions")).Text("sessions"), "No matches yet")
	game, agent := played(c)
	for range 5 {
		agent.OK("game_act", servicetest.Add(make([]int, 64)...))
	}
	game.Win("blue")
	for range console.PageSize {
		c.Studio.Create()
	}

	first := viewer.Get(c.URL("sessions"))
	assert.False(t, first.Has(game.ID()))
	assert.Regexp(t, "finished blue won ?Scout ?325 rejected", first.Follow("next-page").Text(game.ID()))
	assert.False(t, first.Follow("show-open").Has("next-page"))
	assert.Equal(t, 2, first.Follow("show-trouble").Count("tr"))

	newest := viewer.Get(c.URL("sessions?id=" + game.ID()))
	walk := func(page *webtest.Page, link string) (rows int, text string) {
		for ; ; page = page.Follow(link) {
			if rows, text = rows+page.Count("tr")-1, text+page.Text("trace"); !page.Has(link) {
				return rows, text
			}
		}
	}
	back, text := walk(newest, "older")
	forth, _ := walk(newest.Follow("start"), "newer")
	assert.Equal(t, back, forth)
	assert.Greater(t, back, 2*console.PageSize)
	assert.Contains(t, text, "not kept")
}

func TestOnlyAnAdminOfItsStudioEndsAMatch(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	other, admin, viewer := c.Other("rival"), c.Admin(), c.Viewer()
	rival, game := other.Admin(), c.Studio.Play()
	game.Until("it runs", func(s *servicetest.State) bool { return s.Tick > 0 })
	path, values := "sessions/"+game.ID(), url.Values{"team": {"red"}, "outcome.red": {"win"}, "outcome.blue": {"loss"}}

	c.Studio.Promote(servicetest.Manifest(`"id": "tally"`, `"id": "another"`))
	for _, page := range []string{"", "/export", "/end"} {
		assert.Equal(t, http.StatusNotFound, rival.Get(other.URL(path+page)).Status)
		assert.Equal(t, http.StatusNotFound, admin.Get(strings.Replace(c.URL(path+page), "/tally/", "/another/", 1)).Status)
	}
	for _, action := range []string{"/end", "/forfeit", "/abort"} {
		assert.Equal(t, http.StatusForbidden, c.Post(viewer, path+action, values).Status)
		assert.Equal(t, http.StatusNotFound, other.Post(rival, path+action, values).Status)
	}
	assert.False(t, viewer.Get(c.URL(path)).Has("ending") || viewer.Get(c.URL(path+"/end")).Has("abort"))
	assert.Contains(t, c.Post(admin, path+"/end", url.Values{"outcome.red": {"win"}}).Text("problem"), "leaves out blue")
	assert.Contains(t, c.Post(admin, path+"/forfeit", nil).Text("problem"), "Choose the team")
	require.Nil(t, c.Studio.Match(game.ID()).GetResult())

	c.Post(admin, path+"/end", values)
	assert.Equal(t, "win", game.End().GetTeams()[0].GetOutcome())
	assert.Contains(t, c.Post(admin, path+"/abort", nil).Text("problem"), "ended already")
}

func TestAnOpenPageNeitherKeepsAMatchAwakeNorWakesIt(t *testing.T) {
	t.Parallel()
	s := servicetest.New(t)
	s.Worker = s.AddWorkerWith(func(w *service.Worker) { w.SleepAfter = 300 * time.Millisecond })
	s.API = s.AddAPI(consoletest.Serve)
	c := consoletest.For(t, s, s.Studio("acme"))
	game := c.Studio.PlayMatch(&pb.CreateMatchRequest{Clock: "lockstep", Assignments: []*pb.Assignment{c.Studio.Commander("Late").Seat("red", "lead")}})
	viewer := c.Viewer()
	look := func() string {
		viewer.Get(c.URL("overview"))
		return viewer.Get(c.URL("sessions/" + game.ID())).Text("match-state")
	}
	servicetest.Eventually(t, "it falls asleep while it is watched", func() bool { return strings.Contains(look(), "asleep") })
	epoch := c.Studio.UntilAsleep(game.ID())
	assert.Contains(t, look(), "asleep")
	assert.Equal(t, epoch, c.Studio.UntilAsleep(game.ID()))
}
