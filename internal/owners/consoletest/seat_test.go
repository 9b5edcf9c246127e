//go:build full

package consoletest

import (
	"slices"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/web/webtest"
)

const (
	markup  = `<img src=x onerror=alert(1)><b>`
	logging = `function think(obs) { log("</div>` + markup + `"); return [{kind: "add", n: 1}]; }`
	careful = `function think(obs) {
  if (obs.score >= 4242) {
    return [{ kind: "finish" }];
  }
  return [{ kind: "add", n: 7 }];
}
`
)

func (p *page) armed() {
	p.t.Helper()
	servicetest.Eventually(p.t, "Approve can be pressed", func() bool {
		return eval[bool](p, "document.querySelector('.seatline-console-primary')?.ariaDisabled === 'false'")
	})
}

func TestPanelAtALiveSeat(t *testing.T) {
	p := open(t)
	match, agent := p.seat("Red Fox", logging)
	agent.OK("game_act", servicetest.Add(5, 13))
	agent.OK("game_observe", nil)
	p.do("game.panel.toggle()")
	assert.NotContains(t, p.shows("Red Fox", "red lead"), "Calls", "with no target there is only the roster")

	p.aim(match, "red")
	p.shows("AI playing", "stance: bold", "</div>"+markup, "add, n: 13", "game:unlucky × 1", "tokens", "about $0.0")

	agent.OK("policy_deploy", args{"runtime": "js", "code": "// " + markup + "\u202e\n" + logging})
	shown := p.shows("1 approval waiting", "// "+markup+`\u{202e}`)
	assert.NotContains(t, shown, "Decline", "with no action, approvals are read-only")
	assert.Zero(t, eval[int](p, "game.panel.element.querySelectorAll('img, b').length"))

	p.mount(args{"approve": true})
	p.do("game.calls = [], game.panel.toggle()")
	p.armed()
	p.press(kb.Tab + kb.Tab + kb.Tab + kb.Tab)
	p.do("game.idle(%s)", p.api)
	require.Equal(t, "Decline", p.focus(), "polls leave the focus where it is")
	assert.Len(t, slices.DeleteFunc(eval[[]string](p, "game.calls"), func(call string) bool { return call == "GetConsole" }), 1, "the code is read once")
	p.press(kb.Enter)
	servicetest.Eventually(t, "the approval goes, and the focus stays in the panel", func() bool { return p.focus() == "Your AI" })

	agent.OK("policy_deploy", args{"runtime": "js", "code": careful})
	p.shows("n: 7")
	p.armed()
	sevens := func(s *servicetest.State) bool {
		return slices.ContainsFunc(s.Applied, func(a servicetest.Applied) bool { return a.N == 7 })
	}
	match.Do(func(s *servicetest.State) { assert.False(t, sevens(s), "nothing is approved yet") })
	p.Click(".seatline-console-primary")
	match.Until("the approved policy plays", sevens)

	p.do("game.client.api.setSeatSettings({ target: game.target, settings: { mandate: { autonomy: 'per_move' } } })")
	p.do(`game.mount(%s, { actions: { resolveApproval: (...given) => game.given ? game.client.resolveApproval(...given)
		: (game.given = given, Promise.reject(new Error('our backend is down'))) } }), game.panel.toggle()`, p.api)
	p.shows("Ask before every move")
	acted := agent.Go("game_act", servicetest.Add(99))
	assert.Regexp(t, `"n": ?99`, p.shows("Make a move"))
	p.armed()
	p.Click(".seatline-console-primary")
	p.shows("That did not go through: our backend is down")
	assert.Equal(t, args{"kind": "seat", "match": match.ID(), "team": "red", "role": "lead"}, eval[args](p, "game.given[0]"))
	p.Click(".seatline-console-primary")
	assert.Equal(t, true, acted().Get("acks.0.ok"))
}

func TestPanelShowsOnlyTheOwnersSeat(t *testing.T) {
	p := open(t)
	match, agent := p.seat("Red Fox", `function think(obs) { log("score " + obs.score + ", adding 3"); return [{kind: "add", n: 3}]; }`)
	agent.OK("policy_deploy", args{"runtime": "js", "code": careful})
	p.mount(args{"approve": true})
	p.aim(match, "red")
	p.do("game.panel.toggle()")
	p.shows("adding 3", "n: 7")
	p.armed()
	p.Shot("console-wide", webtest.Wide)

	refused := func(text string) {
		t.Helper()
		assert.NotRegexp(t, "Red Fox|adding|n: 7", p.shows(text))
	}
	p.aim(match, "blue")
	refused("You do not hold this seat now.")
	p.aim(match, "red")
	p.shows("adding 3")
	p.do("game.token = %s", p.ownerToken("someone-else"))
	refused("You do not hold this seat now.")

	human, err := p.studio.Matches.RotateHumanToken(t.Context(), &pb.RotateHumanTokenRequest{Match: match.ID(), Seat: &pb.Seat{Team: "red", Role: "lead"}})
	require.NoError(t, err)
	p.do("game.token = %s, game.target = undefined", human.GetToken())
	assert.NotContains(t, p.shows("adding 3", "n: 7"), "COMMANDERS")
	p.do("game.token = %s", p.studio.Commander("Agent").Token)
	refused("You are not signed in")

	p.do("game.token = %s", p.ownerToken(servicetest.Owner))
	p.aim(match, "red")
	p.do("game.client.api.createCommander({ name: %s })", markup)
	p.do("game.client.api.takeSeat({ target: game.target })")
	p.shows(markup, "You are playing")
	assert.Zero(t, eval[int](p, "game.panel.element.querySelectorAll('img, b').length"))
}
