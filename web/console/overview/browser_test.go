//go:build full

package overview_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seatline/seatline/internal/operators"
	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/web/console/consoletest"
	"github.com/seatline/seatline/web/webtest"
)

func TestThePageTicksItselfOffAndLeadsToTrouble(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	b := c.Browser(operators.Viewer)
	b.Go(c.URL("overview"))
	scout := c.Studio.Commander("Scout")
	b.WaitFor("#next-match[open] .code")
	b.Shot("overview-first-narrow", webtest.Narrow)
	b.Check()
	b.Shot("overview-first", webtest.Wide)

	game, agent := c.Studio.Play(scout.Seat("red", "lead")), scout.Agent()
	agent.Begin()
	agent.OK("game_act", servicetest.Add(1, 13))
	b.WaitFor("#chart-rejected g")
	b.Follow("#span-24h")
	b.Shot("overview-narrow", webtest.Narrow)
	b.Shot("overview", webtest.Wide)
	b.Check()
	b.Follow("#why-" + game.ID())
	assert.Contains(t, b.Text("#chosen"), "unlucky")
}
