//go:build full

package cards

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seatline/seatline/examples/table/tabletest"
	"github.com/seatline/seatline/web/webtest"
)

func TestScriptsPassTheTypeChecker(t *testing.T) { tabletest.CheckTypes(t, "static/cards.js") }

func TestThePageInABrowser(t *testing.T) {
	h := hosted(t, Lineup{Sides: 5, Allies: true, Options: `{"hull":6}`})
	b, agent := webtest.Open(t), h.Agent()
	b.Go(h.URL)
	tabletest.Says(t, b, "notice", "Waiting for the agent")
	count := func(selector string) int {
		return webtest.Eval[int](b, `document.querySelectorAll("`+selector+`").length`)
	}
	assert.Equal(t, []int{handSize, 4 * handSize}, []int{count("#own .card:not(.back)"), count("#others .card.back")})

	agent.OK("game_ready", nil)
	turn := tabletest.Turn(t, agent)
	for turn.Get("observation.round").(float64) < 4 || turn.Get("observation.ships.2.best") == nil {
		agent.OK("game_act", tabletest.Answer(t, turn, handOf(turn, int(turn.Get("observation.wave").(float64)))))
		turn = tabletest.Turn(t, agent)
	}
	tabletest.Says(t, b, "notice", fmt.Sprint("Round ", turn.Get("observation.round")))
	tabletest.Says(t, b, "others", "Best card")
	b.Shot("cards", webtest.Screen{Width: 1060, Height: 740, Scheme: "light"})
	b.Shot("cards-narrow", webtest.Narrow)

	agent.OK("policy_deploy", args{"from": "cards-strategy/odds.js"})
	tabletest.Says(t, b, "notice", "The next match starts")
	tabletest.Says(t, b, "notice", " won in ")
	b.Shot("cards-over", webtest.Screen{Width: 1060, Height: 740, Scheme: "dark"})
	assert.Empty(t, b.Errors())
}
