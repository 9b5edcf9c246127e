//go:build full

package player_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/web/webtest"
)

type browser struct {
	*webtest.Browser
	t *testing.T
}

func (r *rig) browser() browser {
	_, err := r.SignIn.SetBranding(r.t.Context(), &pb.SetBrandingRequest{Branding: &pb.Branding{Accent: "#0f766e", DarkAccent: "#2dd4bf"}})
	require.NoError(r.t, err)
	b := browser{webtest.Open(r.t), r.t}
	b.Go(r.Invite(servicetest.Owner).GetLink())
	b.Follow("#use-link")
	return b
}

func (b browser) is(expression string) bool {
	return webtest.Eval[bool](b.Browser, "!!("+expression+")")
}

func (b browser) until(expression string) {
	b.t.Helper()
	servicetest.Eventually(b.t, expression, func() bool { return b.is(expression) })
}

func (b browser) untilText(id, text string) {
	b.t.Helper()
	b.until(fmt.Sprintf("document.getElementById(%q)?.textContent.includes(%q)", id, text))
}

// press waits until the page has stood still.
func (b browser) press(selector string) {
	b.t.Helper()
	b.until(fmt.Sprintf("document.querySelector(%q)?.getAnimations().length === 0", selector))
	require.Equal(b.t, http.StatusOK, b.Follow(selector))
}

func (b browser) shots(name string) {
	b.t.Helper()
	b.until("document.getAnimations().length === 0")
	b.Shot("player-"+name+"-narrow", webtest.Narrow)
	b.Shot("player-"+name+"-wide", webtest.Wide)
}

func TestAPlayerSupervisesTheirAIAndStopsItInChromium(t *testing.T) {
	r := start(t)
	b := r.browser()
	b.Click(`.chip:has([value="codex"])`)
	assert.Contains(t, b.Text("#first-steps"), "codex mcp add tally")
	assert.NotContains(t, b.Text("#first-steps"), "claude mcp add")
	b.Click("#copy-signin-codex-0")
	b.until(`/Copied|Selected/.test(announcer.textContent)`)
	b.shots("welcome")

	scout := r.studio.Commander("Scout", autonomy("per_move"))
	r.studio.Commander("Night shift", bothRoles)
	agent := servicetest.Connect(t, scout.GetMcpUrl(), r.studio.SignIn(scout).AccessToken)
	b.WaitFor("#kickoff")
	b.Follow("#go-on")
	match := r.studio.PlayFull(&pb.CreateMatchRequest{Assignments: []*pb.Assignment{scout.Seat("red", "lead")}})
	agent.Begin()
	b.untilText("seat-lead", "AI playing")

	// Updates leave typing, focus, folds and scroll alone.
	b.Click("#intents-lead summary")
	b.Type("#text", "Go for big numbers")
	b.is(`scrollTo(0, 40), window.field = text, window.fold = document.getElementById("intents-lead")`)
	agent.OK("game_say", args{"text": "I am in. I will write a policy, and ask before each move."})
	b.untilText("announcer", "Scout says: I am in.")
	assert.True(t, b.is(`document.activeElement === field && field.selectionStart === 18 && fold.isConnected && fold.open && scrollY === 40`))
	told := agent.Go("game_wait", args{"seconds": 60})
	b.Load(chromedp.KeyEvent(kb.Enter))
	assert.Equal(t, "Go for big numbers", told().Get("messages.0.text"))
	b.until(`document.activeElement.id === "text"`)

	// A request that replaces another is covered, and a click that lands as it is uncovered does nothing.
	first := agent.OK("policy_deploy", adding(2)).Get("approval.id").(string)
	b.WaitFor("#approve-" + first)
	b.untilText("announcer", "Scout asks for your approval: Deploy a policy")
	second := agent.OK("policy_deploy", adding(30)).Get("approval.id").(string)
	b.WaitFor("#approval-" + second + " [data-uncover]")
	approve := fmt.Sprintf("document.getElementById(%q)", "approve-"+second)
	assert.False(t, b.is(approve+".checkVisibility()"))
	b.is(`document.querySelector("[data-uncover]").click(), ` + approve + ".click()")
	b.untilText("announcer", "press again")
	b.until(approve + ".getAnimations().length === 0")
	assert.Equal(t, "pending", agent.OK("policy_status", nil).Get("approval.status"))
	b.is("document.activeElement.blur()")
	b.shots("approval")
	b.press("#approve-" + second)
	untilAdded(match, 30)

	acted := agent.Go("game_act", servicetest.Add(7, 13))
	b.untilText("approvals", "Lapses in")
	assert.False(t, b.is(`document.getElementById("outcome")`), "the last answer is not shown above the next request")
	b.is(`document.querySelectorAll("details").forEach((fold) => fold.open = true), scrollTo(0, 9999)`)
	b.WaitFor("#waiting")
	b.Click("#waiting a")
	b.until("waiting.hidden")
	b.press(`.approval [value="approved"]`)
	assert.Equal(t, true, acted().Get("acks.0.ok"))
	agent.OK("game_usage", args{"inputTokens": 48200, "outputTokens": 1930})
	b.untilText("usage-lead", "48,200")
	b.is(`document.querySelectorAll("details").forEach((fold) => fold.open = fold.id !== "kickoff-fold")`)
	b.shots("seat")

	// A hidden tab hears nothing, and catches up when it is shown.
	hide := `Object.defineProperty(document, "hidden", {value: %t, configurable: true}), document.dispatchEvent(new Event("visibilitychange"))`
	b.is(fmt.Sprintf(hide, true))
	events := r.listen(r.me, r.open(scout, ""))
	agent.OK("game_say", args{"text": "Well ahead now."})
	events.until("messages", "Well ahead")
	events.reading()
	assert.NotContains(t, b.Text("#messages"), "Well ahead")
	b.is(fmt.Sprintf(hide, false))
	b.untilText("messages", "Well ahead")

	for _, tab := range [][2]string{{"Connect", "connect"}, {"Policies", "policies"}, {"Settings", "settings"}} {
		b.Follow("#tab-" + tab[0])
		b.shots(tab[1])
	}
	agent.OK("game_wait", args{"seconds": 1})
	waiting := agent.Go("game_wait", args{"seconds": 60})
	b.Follow("#stop")
	assert.Equal(t, "lobby", waiting().Get("phase"))
	assert.Contains(t, b.Text("#outcome"), "The seat is yours")
	untilController(match, redLead, "human")
	b.shots("stopped")
	b.press("#hand-back-" + match.ID())
	untilController(match, redLead, "agent")

	_, err := r.SignIn.RevokeOwnerSessions(t.Context(), &pb.RevokeOwnerSessionsRequest{Game: r.Game, Owner: servicetest.Owner})
	require.NoError(t, err)
	b.untilText("stale", "signed out")
	assert.Empty(t, b.Errors())
}

func TestAPlayerNeedsNoScriptOrMouseInChromium(t *testing.T) {
	r := start(t)
	b := r.browser()
	b.WithoutScripts()
	b.Follow("#new")
	b.Type("#name", "Scout")
	b.Follow("#save")
	b.Follow("#tab-Connect")
	webtest.Run(b.Browser, chromedp.Focus(chromedp.CSS("#token-fold summary")))
	b.Load(chromedp.KeyEvent(kb.Enter + kb.Tab + kb.Enter))
	token := b.Text("#token")
	webtest.Run(b.Browser, chromedp.Focus(chromedp.CSS("#token")))
	webtest.Run(b.Browser, chromedp.KeyEvent(kb.Tab+kb.ArrowRight))
	assert.Contains(t, b.Text("#picker-bytoken"), `export SEATLINE_TOKEN="`+token)
	servicetest.Connect(t, r.URL+"mcp", token).OK("game_briefing", args{"role": "lead"})
}
