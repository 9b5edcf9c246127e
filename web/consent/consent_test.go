package consent_test

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/sdk/go/game"
	"github.com/seatline/seatline/web/webtest"
)

func TestFromTheClientsURLToANewCommander(t *testing.T) {
	r := start(t)
	a := r.ask("Example harness", r.callback)
	page := webtest.NewVisitor(t).Get(a.URL).Press("use-code", url.Values{"code": {r.Invite(owner).GetCode()}})
	assert.Contains(t, page.Text("asker"), "Unverified")
	assert.Contains(t, page.Text("reads"), "directive.note")

	back := page.Press("allow", url.Values{
		"name": {" Scout "}, "roles": {"wing"}, "isolation": {"true"}, "preset": {"advisor"}, "absence": {"bot"}, "bot": {"busy"},
		"directive.stance": {"bold"}, "limits.largestAdd": {"9"},
	})
	briefing := r.agent(a, back.URL).OK("game_briefing", nil)
	assert.Equal(t, []any{"policy"}, briefing.Get("scopes"))
	assert.Equal(t, map[string]any{
		"autonomy": "supervised", "whenAbsent": "bot", "directive": map[string]any{"stance": "bold"}, "limits": map[string]any{"largestAdd": 9.0},
	}, briefing.Get("mandate"))
	made := r.roster()[0]
	assert.Equal(t, []any{"Scout", []string{"wing"}, true, "busy"}, []any{made.GetName(), made.GetRoles(), made.GetIsolation(), made.GetSettings().GetBotLevel()})

	again := page.Press("allow", url.Values{"name": {"Second"}})
	assert.Equal(t, http.StatusNotFound, again.Status)
	assert.Len(t, r.roster(), 1, "an answered request makes no commander")
}

func TestAnExistingCommanderKeepsWhatThePlayerLeavesAlone(t *testing.T) {
	r := start(t)
	r.studio.Commander("Plain")
	c := r.studio.Commander("Careful", careful)
	page, a := r.open()
	require.False(t, page.Has("allow"), "of several, the player must choose one")
	page = page.Follow("choose-" + c.GetId())
	assert.Equal(t, "custom", page.Values().Get("preset"))
	assert.Contains(t, page.Text("limits:fold"), "Largest add: 7 · No finishing: No · Avoid (13, 4)")

	agent := r.agent(a, page.Press("allow", url.Values{"roles": {"wing"}}).URL)
	assert.Equal(t, "forbidden", agent.Call("game_briefing", map[string]any{"role": "lead"}).Get("error"))
	assert.True(t, proto.Equal(c.Commander, r.roster()[1]), "%v", r.roster()[1])

	page, _ = r.open()
	page.Follow("choose-"+c.GetId()).Press("allow", url.Values{"absence": {"bot"}})
	c.Settings.Mandate.WhenAbsent = "bot"
	assert.True(t, proto.Equal(c.Commander, r.roster()[1]), "%v", r.roster()[1])
}

func TestAChangeMadeElsewhereIsShownAndNotUndone(t *testing.T) {
	r := start(t)
	c := r.studio.Commander("Only")
	page, a := r.open()
	_, err := r.studio.Commanders.UpdateCommander(t.Context(), &pb.UpdateCommanderRequest{Commander: c.GetId(), Settings: &pb.Settings{Scopes: &pb.Scopes{}}})
	require.NoError(t, err)

	page = page.Press("allow", nil)
	require.Equal(t, http.StatusConflict, page.Status)
	assert.Empty(t, r.agent(a, page.Press("allow", nil).URL).OK("game_briefing", nil).Get("scopes"))
}

func TestProblemsStandBesideTheirFieldsAndKeepWhatWasTyped(t *testing.T) {
	r := start(t)
	page, _ := r.open()
	typed := url.Values{"name": {""}, "roles": nil, "limits.largestAdd": {"lots"}, "directive.note": {"keep this"}, "absence": {"hold"}}
	page = page.Press("allow", typed)
	require.Equal(t, http.StatusUnprocessableEntity, page.Status)
	assert.Equal(t, "Enter a whole number from 1 to 100.", page.Text("limits.largestAdd:problem"))
	assert.Equal(t, "Choose at least one.", page.Text("roles:problem"))
	assert.Contains(t, page.Text("problems"), "Name: Enter a name")
	for name, values := range typed {
		assert.Equal(t, values, page.Values()[name], name)
	}
	assert.Empty(t, r.roster())

	denied := page.Press("deny", nil)
	assert.Equal(t, "access_denied", denied.URL.Query().Get("error"), "Deny needs no valid form")
	assert.Empty(t, r.roster())
}

func TestThePageSaysWhereItReturnsTo(t *testing.T) {
	r := start(t)
	v := r.Visitor(owner)
	for redirect, want := range map[string]string{
		"http://localhost:4000/callback":       "Any program here could be",
		"http://[::1]:4000/callback":           "Any program here could be",
		"cursor://example.test/oauth/callback": "Whichever app opens cursor: links",
		"https://harness.example/callback":     "That site will get this access",
	} {
		page := v.Get(r.ask("Example harness", redirect).URL)
		assert.Contains(t, page.Text("returns"), want)
		assert.Contains(t, page.Text("returns"), redirect)
		// The visitor follows none of these.
		answer := page.Press("deny", nil)
		assert.Equal(t, http.StatusSeeOther, answer.Status)
		assert.Contains(t, answer.Header.Get("Location"), redirect+"?")
	}
}

func TestAVerifiedDomainIsShown(t *testing.T) {
	r := start(t)
	v := r.Visitor(owner)
	page := v.Get(r.ask("Example harness", r.callback).URL)
	// Package oauth's tests earn this with a metadata document.
	admin, err := pgx.Connect(t.Context(), r.service.DatabaseURL)
	require.NoError(t, err)
	defer admin.Close(t.Context())
	_, err = admin.Exec(t.Context(), "UPDATE authorizations SET verified_domain = 'harness.example'")
	require.NoError(t, err)

	asker := v.Get(page.URL.String()).Text("asker")
	assert.Contains(t, asker, "Verified domain: harness.example")
	assert.NotContains(t, asker, "Unverified")
}

func TestLiveListsTheFieldsThatTheStudioAttested(t *testing.T) {
	r := start(t)
	live := *r.studio
	live.Key = live.LiveKey
	_, err := live.Via(r.service.API, game.WebSocket).Publish(t.Context(), []byte(tally(t, mandate)), "directive.note")
	require.NoError(t, err)
	r.Site = webtest.NewSite(t, r.service.API.URL, live.Key, "acme", r.Game)
	page, _ := r.open()
	assert.Regexp(t, `acme has stated that they never hold another player's words.*directive\.note`, page.Text("reads"))
}

func TestSigningOutLeadsBackToTheSameRequest(t *testing.T) {
	r := start(t)
	page, _ := r.open()
	next := page.Press("sign-out", nil).Press("use-code", url.Values{"code": {r.Invite("another").GetCode()}})
	assert.Equal(t, page.URL, next.URL)
	assert.Contains(t, next.Text(""), "Signed in as another")
}

func TestANewCommanderIsOfferedTheGamesDefaultMandate(t *testing.T) {
	r := start(t)
	_, err := r.studio.Games.SetDefaultMandate(t.Context(), &pb.SetDefaultMandateRequest{Game: r.Game, Mandate: &pb.Mandate{Autonomy: "supervised"}})
	require.NoError(t, err)
	page, _ := r.open()
	page.Press("allow", nil)
	require.Len(t, r.roster(), 1)
	assert.Equal(t, "supervised", r.roster()[0].GetSettings().GetMandate().GetAutonomy())
}
