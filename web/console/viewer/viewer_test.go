package viewer_test

import (
	"context"
	"net/http"
	"os"
	"os/exec"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	st "github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/sdk/go/game"
	"github.com/seatline/seatline/web/console/consoletest"
	"github.com/seatline/seatline/web/webtest"
)

func TestMain(m *testing.M) { st.Main(m) }

func background(t *testing.T, work func(context.Context)) {
	var running sync.WaitGroup
	running.Go(func() { work(t.Context()) })
	t.Cleanup(running.Wait)
}

func simulate(t *testing.T, c *consoletest.Console, id, version string, def game.Definition) {
	_, err := c.Studio.Simulators.TakeJobs(t.Context(), &pb.TakeJobsRequest{Game: id, Version: version}) // It counts from here on.
	require.NoError(t, err)
	background(t, func(ctx context.Context) {
		_ = c.Studio.Client.Simulate(ctx, game.SimulatorConfig{Game: id, Version: version}, def)
	})
}

func setRenderer(t *testing.T, c *consoletest.Console, script string) {
	_, err := c.Studio.Games.SetRenderer(t.Context(), &pb.SetRendererRequest{Game: c.Game, Script: script})
	require.NoError(t, err)
}

func TestOnlyTheStudiosOperatorsSeeAMatch(t *testing.T) {
	c := consoletest.Start(t)
	c.Studio.Promote(st.FullManifest())
	setRenderer(t, c, "function render() {}")
	simulate(t, c, st.GameID, st.FullVersion, st.FullDefinition)
	match, rival := "sessions/"+c.Studio.PlayFull(&pb.CreateMatchRequest{}).ID(), c.Other("rival")
	setRenderer(t, rival, "function render() {}")
	viewer, stranger := c.Viewer(), rival.Admin()
	for _, page := range []string{"/view", "/view?as=red/lead", "/replay?as=blue&tick=nonsense", "/replay/ticks?from=0&to=1", "/renderer"} {
		assert.Equal(t, http.StatusOK, viewer.Get(c.URL(match+page)).Status, page)
		assert.Equal(t, http.StatusNotFound, stranger.Get(rival.URL(match+page)).Status, page)
		assert.Equal(t, http.StatusUnauthorized, webtest.NewVisitor(t).Get(c.URL(match+page)).Status, page)
	}
	assert.Contains(t, stranger.Get(rival.URL(match+"/view/sights")).Text(""), "event: end")
	assert.Equal(t, http.StatusNotFound, viewer.Get(c.URL(match+"/view?as=pink")).Status)
	for _, query := range []string{"from=a&to=1", "from=5&to=4", "from=-1&to=4", "from=0&to=9223372036854775807"} {
		assert.Equal(t, http.StatusBadRequest, viewer.Get(c.URL(match+"/replay/ticks?"+query)).Status, query)
	}
	assert.Contains(t, viewer.Get(c.URL(match+"/renderer")).Header.Get("Content-Security-Policy"), "sandbox allow-scripts; default-src 'none'")
}

func TestTheDiffAndTheReel(t *testing.T) {
	_, err := os.ReadDir("testdata") // so that the test cache sees a change to the script
	require.NoError(t, err)
	out, err := exec.CommandContext(t.Context(), "node", "--test", "testdata/scripts.test.js").CombinedOutput()
	assert.NoError(t, err, "%s", out)
}
