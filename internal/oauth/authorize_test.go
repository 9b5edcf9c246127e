package oauth_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/oauth"
	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/internal/store"
)

const tally = servicetest.GameID

// stopped checks that the browser is shown a cause, and is sent nowhere.
func (r *rig) stopped(cause string, got reply) {
	r.t.Helper()
	assert.Equal(r.t, http.StatusBadRequest, got.status)
	assert.Empty(r.t, got.header.Get("Location"))
	assert.Contains(r.t, got.header.Get("Content-Type"), "text/plain")
	assert.Contains(r.t, got.body, cause)
}

func TestAnUnknownClientOrAnUnregisteredRedirectIsSentNowhere(t *testing.T) {
	r := newRig(t)
	for _, id := range []string{"", "nobody", "\xff", "cli_" + strings.Repeat("0", 40)} {
		r.stopped("not registered", r.authorize(with{"client_id": id}))
	}
	for _, uri := range []string{"https://other.example/callback", callback + "/more", "javascript:alert(1)"} {
		r.stopped("redirect_uri", r.authorize(with{"redirect_uri": uri}))
	}
	r.stopped("twice", r.send(http.MethodGet, r.authorizePath(nil)+"&redirect_uri=https://other.example/", ""))
	r.stopped("state", r.authorize(with{"state": strings.Repeat("s", 2049)}))
	r.stopped("state", r.authorize(with{"state": "\x00"}))
	assert.Zero(t, r.sql("SELECT FROM authorizations"))
}

func TestAnErrorReturnsWithIssToLoopbackAndToNoSite(t *testing.T) {
	r := newRig(t)
	const site = "https://client.example/cb"
	r.client = r.register("Helper", callback, site).text("client_id")
	for code, changes := range map[string][]with{
		"unsupported_response_type": {{"response_type": "token"}, {"response_type": ""}},
		"invalid_request": {
			{"code_challenge": ""}, {"code_challenge": "short"}, {"code_challenge_method": "plain"}, {"code_challenge_method": ""},
			{"response_mode": "form_post"},
		},
		"invalid_target": {
			{"resource": ""}, {"resource": r.url}, {"resource": r.mcp + "#x"}, {"resource": r.url + "/g/acme.test/other/mcp"},
			{"resource": r.url + "/g/acme/tally/mcp"}, {"resource": "https://other.example/g/acme.test/tally/mcp"},
		},
	} {
		for _, change := range changes {
			got := r.authorize(change)
			assert.Equal(t, http.StatusSeeOther, got.status, change)
			to, query, _ := strings.Cut(got.header.Get("Location"), "?")
			answer, _ := url.ParseQuery(query)
			assert.Equal(t, []string{callback, code, "s", r.url}, []string{to, answer.Get("error"), answer.Get("state"), answer.Get("iss")}, change)

			change["redirect_uri"] = site
			r.stopped(code, r.authorize(change))
		}
	}
	assert.Zero(t, r.sql("SELECT FROM authorizations"))
}

func TestRealClientsHabits(t *testing.T) {
	r := newRig(t)
	const cursor = "cursor://anysphere.cursor-mcp/oauth/callback"
	for name, c := range map[string]struct {
		registered, asked string
		more              with
	}{
		"Claude Code's port on localhost": {"http://localhost/callback", "http://localhost:50123/callback", with{}},
		"VS Code's empty path":            {"http://127.0.0.1:33418", "http://127.0.0.1:50123/", with{}},
		"Cursor's scheme":                 {cursor, cursor, with{}},
		"an app's scheme":                 {"com.example.app:/cb", "com.example.app:/cb", with{}},
		"a query of its own":              {"https://client.example/cb?app=1", "https://client.example/cb?app=1", with{}},
		"no redirect_uri":                 {callback, "", with{}},
		"offline_access and other scopes": {callback, callback, with{"scope": "openid offline_access mcp:tools"}},
		"no state":                        {callback, callback, with{"state": ""}},
		"a slash after the resource":      {callback, callback, with{"resource": r.mcp + "/"}},
	} {
		t.Log(name)
		r.client, c.more["redirect_uri"] = r.register(name, c.registered).text("client_id"), c.asked
		redirect, err := r.approve(r.ask(c.more))
		require.NoError(t, err)
		assert.True(t, strings.HasPrefix(redirect, c.asked), redirect)
		access, _ := r.tokens(r.redeem(parse(t, redirect).Query().Get("code"), c.more))
		assert.True(t, r.works(access))
	}
}

func TestConsentIsNeverSkipped(t *testing.T) {
	r := newRig(t)
	r.connect()
	request, err := r.page.Request(t.Context(), r.studio.Tenant, tally, r.ask(with{"prompt": "none"}))
	require.NoError(t, err)
	assert.Equal(t, oauth.Request{ClientName: "Helper", RedirectURI: callback}, request)
}

// gone checks that a request can be neither shown nor answered.
func (r *rig) gone(t store.Tenant, game, id string) {
	r.t.Helper()
	_, shown := r.page.Request(r.t.Context(), t, game, id)
	_, approved := r.page.Approve(r.t.Context(), t, game, id, r.commander.GetId(), []string{"lead"})
	_, denied := r.page.Deny(r.t.Context(), t, game, id)
	for _, err := range []error{shown, approved, denied} {
		assert.True(r.t, fault.Is(err, fault.NotFound), "%v", err)
	}
}

func TestARequestIsAnsweredOnceWithinTenMinutes(t *testing.T) {
	r := newRig(t)
	const state = "a b&code=x#y"
	approved, denied, late := r.ask(with{"state": state}), r.ask(nil), r.ask(nil)
	r.gone(r.studio.Tenant, "other", approved)
	r.gone(store.Tenant{Studio: r.studio.Tenant.Studio, Env: store.Live}, tally, approved)
	r.gone(r.studio.Tenant, tally, "\x00")
	r.pass("9 minutes")

	redirect, err := r.approve(approved)
	require.NoError(t, err)
	answer := parse(t, redirect).Query()
	assert.Equal(t, url.Values{"code": {answer.Get("code")}, "state": {state}, "iss": {r.url}}, answer)
	r.gone(r.studio.Tenant, tally, approved)

	redirect, err = r.page.Deny(t.Context(), r.studio.Tenant, tally, denied)
	require.NoError(t, err)
	answer = parse(t, redirect).Query()
	assert.Equal(t, []string{"access_denied", "s", r.url, ""}, []string{answer.Get("error"), answer.Get("state"), answer.Get("iss"), answer.Get("code")})
	r.gone(r.studio.Tenant, tally, denied)

	r.pass("61 seconds")
	r.gone(r.studio.Tenant, tally, late)
	r.ask(nil)
	assert.Equal(t, 1, r.sql("SELECT FROM authorizations"), "those that have expired are pruned")
}

// otherGame promotes a second game, and returns a commander of it.
func (r *rig) otherGame() *servicetest.Commander {
	r.studio.Promote(strings.Replace(servicetest.Manifest(), `"tally"`, `"other"`, 1))
	return r.studio.Commander("Ada", func(c *pb.CreateCommanderRequest) { c.Game = "other" })
}

func TestOnlyTheGamesCommanderAndItsRolesCanBeApproved(t *testing.T) {
	r := newRig(t)
	id := r.ask(nil)
	for _, c := range []struct {
		commander string
		roles     []string
	}{{r.otherGame().GetId(), []string{"lead"}}, {"nobody", []string{"lead"}}, {r.commander.GetId(), []string{"lead", "wing"}}, {r.commander.GetId(), nil}} {
		_, err := r.page.Approve(t.Context(), r.studio.Tenant, tally, id, c.commander, c.roles)
		assert.True(t, fault.Is(err, fault.Invalid), "%v: %v", c, err)
	}
	_, err := r.approve(id)
	assert.NoError(t, err, "a refusal leaves the request open")
}
