//go:build full

package consent_test

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/chromedp/cdproto/accessibility"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/web/webtest"
)

func shots(b *webtest.Browser, name string) {
	b.Shot(name+"-narrow", webtest.Narrow)
	b.Shot(name+"-wide", webtest.Wide)
}

func (r *rig) returned(b *webtest.Browser) *url.URL {
	back, err := url.Parse(b.URL())
	require.NoError(r.t, err)
	return back
}

func TestAPlayerSignsInAndConsentsWithNoScript(t *testing.T) {
	r := start(t)
	_, err := r.SignIn.SetBranding(t.Context(), &pb.SetBrandingRequest{Branding: &pb.Branding{Accent: "#0f766e", DarkAccent: "#2dd4bf"}})
	require.NoError(t, err)
	r.studio.Commander("Night shift", careful, func(req *pb.CreateCommanderRequest) {
		req.Settings.Scopes, req.Settings.Mandate.Autonomy = nil, ""
	})
	b, a := webtest.Open(t), r.ask("Example harness", r.callback)
	b.WithoutScripts()

	invited, err := r.SignIn.CreateSignIn(t.Context(), &pb.CreateSignInRequest{Game: r.Game, Owner: owner, DisplayName: "Player One"})
	require.NoError(t, err)
	b.Go(invited.GetLink())
	shots(b, "signin-link")
	b.Go(a.URL)
	shots(b, "signin")
	assert.Equal(t, "rgb(15, 118, 110)", webtest.Eval[string](b, `getComputedStyle(document.querySelector("#use-code")).backgroundColor`))
	b.Type("#code", invited.GetCode())
	require.Equal(t, http.StatusOK, b.Load(chromedp.KeyEvent(kb.Enter)))
	shots(b, "consent")
	b.Follow("#choose-new")

	// Each of these can be clicked only once the one before has revealed it.
	b.Click(`[name=preset][value=custom]`)
	b.Click(`[name=scopes][value=policy]`)
	b.Click(`[id="limits:fold"] summary`)
	b.Click(`[name="limits.avoid:set"]`)
	b.Type("#name", "Day shift")
	b.Follow(`[name=add-row]`)
	b.WaitFor(`[name="limits.avoid.0"]:focus`)
	webtest.Run(b, chromedp.KeyEvent("thirteen"+kb.Enter))
	require.Equal(t, http.StatusUnprocessableEntity, b.Follow("#allow"))
	b.WaitFor("#problems:focus")
	b.Shot("consent-problem", webtest.Wide)
	assertEveryControlHasAName(t, b)

	b.Type(`[name="limits.avoid.0"]`, "13")
	webtest.Run(b, chromedp.Focus(chromedp.CSS("#deny")))
	b.Load(chromedp.KeyEvent(kb.Tab + kb.Enter))
	briefing := r.agent(a, r.returned(b)).OK("game_briefing", map[string]any{"role": "lead"})
	assert.Equal(t, []any{"act"}, briefing.Get("scopes"))
	made := r.roster()[1]
	assert.Equal(t, "Day shift", made.GetName())
	assert.JSONEq(t, `{"avoid":[13]}`, made.GetSettings().GetMandate().GetLimits())
	assert.Empty(t, b.Errors())
}

func assertEveryControlHasAName(t *testing.T, b *webtest.Browser) {
	controls := 0
	for _, node := range webtest.Call(b, accessibility.GetFullAXTree, accessibility.GetFullAXTreeParams{}).Nodes {
		if node.Ignored || node.Role == nil {
			continue
		}
		switch role := string(node.Role.Value); role {
		case `"textbox"`, `"radio"`, `"checkbox"`, `"combobox"`, `"button"`, `"link"`:
			controls++
			assert.Greater(t, len(node.Name.Value), len(`""`), "a %s has no name", role)
		}
	}
	assert.Greater(t, controls, 20)
}

func TestHostileTextFitsAPhoneAndADoubleClickAllowsOnce(t *testing.T) {
	r := start(t)
	r.makeHostile()
	b, a := webtest.Open(t), r.ask(hostile, r.callback)
	invited, err := r.SignIn.CreateSignIn(t.Context(), &pb.CreateSignInRequest{Game: r.Game, Owner: owner, DisplayName: hostile})
	require.NoError(t, err)
	b.Go(invited.GetLink())
	b.Shot("hostile-link", webtest.Narrow)
	b.Follow("#use-link")

	b.Go(a.URL)
	b.Shot("hostile-consent", webtest.Narrow)
	assert.Contains(t, b.Text("#asker"), hostile)
	assert.Zero(t, webtest.Eval[int](b, "document.images.length"))
	assert.Equal(t, []bool{true, false}, webtest.Eval[[]bool](b,
		`[1, 2].map(() => document.querySelector("#allow").form.dispatchEvent(new Event("submit", {bubbles: true, cancelable: true})))`))
	b.Load(chromedp.Reload())
	b.Follow("#deny")
	assert.Equal(t, "access_denied", r.returned(b).Query().Get("error"))
	assert.Empty(t, b.Errors())
}
