//go:build full

package sessions_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/operators"
	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/web/console/consoletest"
	"github.com/seatline/seatline/web/webtest"
)

func TestAnOperatorFollowsATraceAndEndsMatches(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	b := c.Browser(operators.Admin)
	shows := func(selector, text string) {
		t.Helper()
		servicetest.Eventually(t, selector+" shows "+text, func() bool { return strings.Contains(b.Text(selector), text) })
	}
	look := func(name string) {
		t.Helper()
		b.Shot(name+"-narrow", webtest.Narrow)
		b.Shot(name, webtest.Wide)
		b.Check()
	}
	b.Go(c.URL("sessions"))
	game, agent := played(c)
	forfeited, aborted := c.Studio.PlayFull(&pb.CreateMatchRequest{Teams: []string{"red", "blue"}}), c.Studio.Create()
	b.WaitFor("#" + aborted.GetId())
	look("sessions-list")

	b.Follow("#open-" + game.ID())
	game.Do(func(s *servicetest.State) { s.Observation = []byte(`{"tick":-1}`) })
	agent.Call("game_observe", nil)
	agent.OK("game_act", servicetest.Add(42))
	shows("#trace", `"n":42`)
	shows("#withheld", "observation")
	assert.Zero(t, webtest.Eval[int](b, `document.querySelectorAll("#marked").length`))
	look("sessions-trace")

	b.Follow("#pause")
	agent.OK("game_act", servicetest.Add(43))
	b.Go(b.URL())
	shows("#trace", `"n":42`)
	assert.NotContains(t, b.Text("#trace"), `"n":43`)
	b.Follow("#follow")
	shows("#trace", `"n":43`)

	b.Type("#filter-tick", "0")
	b.Follow("#filter")
	shows("#order", "Oldest first")
	b.Follow(".trace .warn p a")
	shows("#chosen", "What to do")
	b.Shot("sessions-line-narrow", webtest.Narrow)
	b.Check()
	b.Shot("sessions-line", webtest.Wide)

	b.Follow("#ending")
	look("sessions-end")
	b.Click("#red-win")
	b.Click("#blue-loss")
	assert.Equal(t, http.StatusOK, consoletest.Confirm(b, "#end"))
	shows("#match-state", "red won")

	b.Go(c.URL("sessions/" + forfeited.ID() + "/end"))
	b.Click("#forfeit-red")
	consoletest.Confirm(b, "#forfeit")
	shows("#side-red", "forfeited")
	b.Click("#details summary")
	b.Shot("sessions-ended", webtest.Wide)

	b.Go(c.URL("sessions/" + aborted.GetId() + "/end"))
	consoletest.Confirm(b, "#abort")
	shows("#match-state", "aborted")
	b.Check()
}
