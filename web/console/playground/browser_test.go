//go:build full

package playground_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seatline/seatline/internal/operators"
	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/web/console/consoletest"
	"github.com/seatline/seatline/web/webtest"
)

func TestAnOperatorPlaysATurnOnTheSimulator(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	c.Studio.Simulate(1, nil)
	b := c.Browser(operators.Admin)
	b.Go(c.URL("playground"))
	b.Shot("playground-lobby", webtest.Wide)
	b.Check()
	b.Follow("#sit")
	b.Follow("#call")
	b.Follow("#tool-game_wait")
	servicetest.Eventually(t, "it is the seat's turn", func() bool {
		b.Follow("#call")
		return webtest.Eval[bool](b, `document.querySelector("#raw").textContent.includes('"wake":"turn"')`)
	})
	b.Shot("playground-narrow", webtest.Narrow)
	b.Shot("playground", webtest.Wide)
	b.Check()

	b.Follow("#tool-game_act")
	b.Follow("#intent-add")
	webtest.Eval[string](b, `document.querySelector("#arg-intents").value = '[{"kind":"add","n":7},{"kind":"add","n":700}]'`)
	b.Follow("#call")
	assert.Regexp(t, `"acks":\[\{"ok":true\},\{"ok":false,"code":"invalid"`, b.Text("#raw"))
	session := webtest.Eval[string](b, `document.querySelector("#session").href`)
	b.Follow("#leave")
	assert.Contains(t, b.Text("#standing"), "in the lobby")
	b.Go(session + "?refused=1")
	assert.Contains(t, b.Text("main"), "700")
}
