//go:build full

package consoletest

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/web/webtest"
)

func TestPanelInTheLobby(t *testing.T) {
	p := open(t)
	p.studio.Commander("Red Fox").Agent().OK("game_briefing", nil)
	p.studio.Commander("Night Owl", func(r *pb.CreateCommanderRequest) {
		r.Settings = &pb.Settings{Scopes: &pb.Scopes{Granted: []string{"policy"}}, Mandate: &pb.Mandate{Autonomy: "supervised", WhenAbsent: "bot"}}
	})
	quiet := func(why string) {
		t.Helper()
		assert.Empty(t, eval[[]string](p, "game.calls = [], game.idle(%s).then(() => game.calls)", p.api), why)
	}
	quiet("it has never been open")

	p.Type("#chat", `a\b`)
	assert.False(t, p.isOpen(), "the player was typing")
	p.do("chat.value = '', document.querySelector('canvas').focus()")
	p.press(`\`, chromedp.KeyModifiers(chromedp.ModifierCtrl))
	assert.False(t, p.isOpen(), "that was a shortcut")
	p.press(`\`)
	require.True(t, p.isOpen())
	p.shows("Red Fox", "Active now", "Night Owl", "Ask before policy changes")
	p.Shot("console-narrow", webtest.Narrow)

	p.do("game.keys = []")
	p.press("w" + kb.ArrowUp + kb.Tab + kb.Tab + kb.ArrowDown)
	assert.Equal(t, "Details", p.focus())
	p.press(kb.Escape)
	assert.Equal(t, []string{"w", "ArrowUp"}, eval[[]string](p, "game.keys"), "the game gets only the keys that the panel has no use for")
	assert.False(t, p.isOpen())
	assert.Equal(t, "The game", p.focus())
	quiet("it is closed again")

	p.mount(args{"toggleKey": nil})
	p.press(`\`)
	assert.False(t, p.isOpen(), "it has no key")
	p.do("game.panel.toggle()")
	p.shows("Red Fox")

	const layout = "(({position, width}) => `${position} ${width}`)(getComputedStyle(game.panel.element))"
	// The page's sheet comes first, so its least specific rule wins only if the panel's have no specificity at all.
	p.do(`document.styleSheets[0].insertRule('div { position: absolute }'), document.body.style.setProperty('--seatline-console-width', '300px')`)
	assert.Equal(t, "absolute 300px", eval[string](p, layout))
	assert.Empty(t, eval[[]string](p, `[...document.adoptedStyleSheets[0].cssRules].map((r) => r.selectorText).filter((s) => !/^:where\([^()]*(\([^()]*\))?\)$/.test(s))`))

	p.do("game.mount(%s, { mount: hud.attachShadow({ mode: 'open' }) }), game.panel.toggle()", p.api)
	p.shows("Red Fox")
	assert.Equal(t, "fixed 300px", eval[string](p, layout), "in a shadow root it has its own rules and the page's variables")

	p.do("game.panel.destroy()")
	assert.Zero(t, eval[int](p, "hud.childElementCount + hud.shadowRoot.childElementCount"))
	quiet("it is gone")
}
