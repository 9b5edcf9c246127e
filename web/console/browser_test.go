//go:build full

package console_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/operators"
	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/web/console"
	"github.com/seatline/seatline/web/console/consoletest"
	"github.com/seatline/seatline/web/webtest"
)

// One browser visits the frame and the sections that are about access, agents and policies.
func TestInABrowser(t *testing.T) {
	c, b := consoletest.Start(t), webtest.Open(t)
	look := func(name string) {
		t.Helper()
		b.Shot(name+"-narrow", webtest.Narrow)
		b.Shot(name, webtest.Wide)
		b.Check()
		assert.Zero(t, webtest.Eval[int](b, "document.images.length"), "marked text has become markup")
	}
	made, err := c.Operators().Rescue(t.Context(), c.Studio.Tenant.Studio, "ops@example.test")
	require.NoError(t, err)
	b.Go(console.InvitationURL(c.Origin, "acme", made))
	look("invitation")
	b.Follow("#accept")
	key := b.Text("#secret")
	b.Go(c.URL("account"))
	b.Follow("#sign-out")
	b.Go(c.URL("agents"))
	look("sign-in")
	webtest.Eval[string](b, `document.getElementById("key").value = "`+key+`"`)
	b.Follow("#sign-in")

	// The list is live.
	scout := c.Studio.Commander("Scout", func(r *pb.CreateCommanderRequest) { r.Metadata = &pb.CommanderMetadata{Harness: "Claude Code"} })
	c.Studio.Commander("Vanguard", func(r *pb.CreateCommanderRequest) { r.Owner, r.Roles = "player-204", []string{"lead", "wing"} })
	c.Studio.SignIn(scout)
	scout.Agent().OK("game_briefing", nil)
	entry := c.Publish(scout)
	b.WaitFor("#" + scout.GetId() + " .badge.good")
	look("agents")
	b.Follow("#open-" + scout.GetId())
	look("agent")
	b.Click("#revoke-all")
	b.Click("#confirm-no")
	consoletest.Confirm(b, "#commander td button")
	assert.Contains(t, b.Text("#flash"), "revoked")
	consoletest.Confirm(b, "#rotate")
	assert.Contains(t, b.Text("#secret"), "sl_cmd_test_")
	b.Load(chromedp.Reload())
	assert.Len(t, c.Trail("agents."), 2, "neither Cancel nor a reload may send a form")
	consoletest.Confirm(b, "#revoke-all")

	b.Follow("#library")
	look("library")
	b.Follow("#back")
	b.Check()
	b.Follow("#tab-pool")
	b.Follow("#disable-" + entry)
	look("pool")
	b.Follow("#enable-" + entry)
	consoletest.Confirm(b, "#unpublish-"+entry)

	for _, tab := range []string{"members", "members/tokens", "members/people"} {
		b.Go(c.URL(tab))
		b.Type("#name", "release")
		b.Follow("#create")
		assert.Contains(t, b.Text("#secret"), "sl_")
		b.Follow("#back")
		look(strings.ReplaceAll(tab, "/", "-"))
		row := map[bool]string{true: "tr:last-child", false: "tr:first-child"}[tab == "members/people"]
		if tab == "members/people" {
			role := "tbody " + row + " [id^=role-]"
			was := b.Text(role)
			consoletest.Confirm(b, role)
			assert.NotEqual(t, was, b.Text(role))
			b.Follow("tbody " + row + " [id^=invite-]")
			assert.Contains(t, b.Text("#secret"), "sl_invite_")
			b.Click(".secret [data-copy]")
			servicetest.Eventually(t, "the copy is announced", func() bool {
				return webtest.Eval[bool](b, `/Copied|Selected/.test(document.getElementById("announcer").textContent)`)
			})
			b.Follow("#back")
		}
		assert.Equal(t, http.StatusOK, consoletest.Confirm(b, "tbody "+row+" .danger"))
	}

	// The choice of theme outlasts the page.
	b.Click("#theme")
	b.Follow("#nav-audit")
	assert.Equal(t, "rgb(15, 16, 20)", webtest.Eval[string](b, "getComputedStyle(document.body).backgroundColor"))
	look("audit")
	for _, e := range c.Trail("") {
		assert.Equal(t, operators.OK, e.Outcome, e)
	}

	// A hidden tab has no stream.
	b.Follow("#nav-agents")
	assert.Equal(t, 1, webtest.Eval[int](b, `{
		let closed = 0;
		const close = EventSource.prototype.close;
		EventSource.prototype.close = function () { closed++; close.call(this); };
		EventSource = null;
		Object.defineProperty(document, "hidden", { value: true });
		document.dispatchEvent(new Event("visibilitychange"));
		closed;
	}`))
	assert.Empty(t, b.Errors())
}
