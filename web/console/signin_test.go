package console_test

import (
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"testing"

	"github.com/oauth2-proxy/mockoidc"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/masterkey"
	"github.com/seatline/seatline/internal/operators"
	"github.com/seatline/seatline/internal/service"
	"github.com/seatline/seatline/internal/tenants"
	"github.com/seatline/seatline/web/console"
	"github.com/seatline/seatline/web/console/consoletest"
	"github.com/seatline/seatline/web/webtest"
)

func invite(t *testing.T, c *consoletest.Console, name string) (link, id string) {
	made, err := c.Operators().Invite(t.Context(), c.Studio.Tenant.Studio, name, operators.Viewer, "")
	require.NoError(t, err)
	return console.InvitationURL(c.Origin, "acme", made), made.ID
}

func TestSigningInWithAnInvitationAndThenAKey(t *testing.T) {
	c := consoletest.Start(t)
	link, id := invite(t, c, "ops@example.test")
	first, second := webtest.NewVisitor(t), webtest.NewVisitor(t)
	late := second.Get(link) // Looking, as a mail scanner does, uses nothing up.
	assert.Equal(t, http.StatusNotFound, first.Get(strings.Replace(link, "/acme/", "/"+c.Other("bolt").Handle+"/", 1)).Status)
	accepted := first.Get(link).Press("accept", nil)
	key := url.Values{"key": {accepted.Text("secret")}}
	assert.Contains(t, accepted.Follow("continue").Text("account"), "ops@example.test")
	assert.Contains(t, late.Press("accept", nil).Text("error"), "was used")

	door := second.Get(c.URL("agents?q=a"))
	require.Equal(t, http.StatusUnauthorized, door.Status)
	for _, wrong := range []string{"", c.Studio.LiveKey, sessionOf(t, c, c.Admin()), key.Get("key") + "a"} {
		assert.Contains(t, door.Press("sign-in", url.Values{"key": {wrong}}).Text("problem"), "not a working sign-in key")
	}
	assert.Equal(t, http.StatusForbidden, door.Press("sign-in", url.Values{"key": key["key"], "csrf": nil}).Status)
	assert.Equal(t, c.URL("agents?q=a"), door.Press("sign-in", key).URL.String())

	for _, next := range []string{"//elsewhere.example", "/console/acme/../../x", "/console/acme/%2e%2e/x", "/console/bolt/-/agents"} {
		landed := webtest.NewVisitor(t).Get(c.Origin).Press("sign-in", url.Values{"key": key["key"], "next": {next}})
		assert.Equal(t, c.URL("overview"), landed.URL.String(), next)
	}

	signedIn := func(v *webtest.Visitor) bool { return v.Get(c.URL("agents")).Status == http.StatusOK }
	assert.Contains(t, second.Get(c.URL("account")).Press("sign-out", nil).Text("flash"), "signed out")
	assert.Equal(t, []bool{true, false}, []bool{signedIn(first), signedIn(second)})
	second.Get(c.URL("agents")).Press("sign-in", key).Follow("account").Press("sign-out-everywhere", nil)
	assert.False(t, signedIn(first))

	// A new invitation replaces the key, and ends the sessions that it made.
	first.Get(c.URL("agents")).Press("sign-in", key)
	again, err := c.Operators().InviteAgain(t.Context(), c.Studio.Tenant.Studio, id, "")
	require.NoError(t, err)
	require.True(t, signedIn(first))
	second.Get(console.InvitationURL(c.Origin, "acme", again)).Press("accept", nil)
	assert.Equal(t, []bool{false, true}, []bool{signedIn(first), signedIn(second)})
	assert.True(t, first.Get(c.URL("agents")).Press("sign-in", key).Has("problem"))
	assert.Len(t, c.Trail("access.sign-out"), 2)
}

func TestOnlyAMembersAccountAtTheProviderEnters(t *testing.T) {
	c := consoletest.Start(t, func(api *service.API) {
		api.Egress = []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}
		require.NoError(t, api.MasterKey.UnmarshalText([]byte(masterkey.Generate())))
	})
	trust := func(key string) *mockoidc.MockOIDC {
		m := webtest.Provider(t)
		_, err := webtest.NewSite(t, c.Service.API.URL, key, "", "").SignIn.SetOpenIdProvider(t.Context(), &pb.SetOpenIdProviderRequest{
			Provider: &pb.OpenIdProvider{Issuer: m.Issuer(), ClientId: m.ClientID, OwnerClaim: "preferred_username", Scopes: []string{"profile"}}, ClientSecret: m.ClientSecret,
		})
		require.NoError(t, err)
		return m
	}
	trust(c.Studio.Key)
	require.False(t, webtest.NewVisitor(t).Get(c.URL("agents")).Has("use-provider"), "a test key must not open a way in")
	m := trust(c.Studio.LiveKey)
	as := func(subject, from string) *webtest.Page {
		m.QueueUser(&mockoidc.MockUser{Subject: subject, PreferredUsername: "the same"})
		return webtest.NewVisitor(t).Get(from).Press("use-provider", nil)
	}

	link, id := invite(t, c, "ops")
	assert.Contains(t, as("player", c.URL("agents")).Text("problem"), "not that of a member")
	assert.Contains(t, as("staff", link).Text("account"), "ops")
	back := as("staff", c.URL("agents"))
	assert.Equal(t, c.URL("agents"), back.URL.String())
	assert.Contains(t, back.Text("account"), "ops")
	assert.Equal(t, http.StatusForbidden, as("player", c.URL("agents")).Status)

	twin, _ := invite(t, c, "twin")
	assert.Contains(t, as("staff", twin).Text("problem"), "Another member already")
	assert.Contains(t, webtest.NewVisitor(t).Get(c.Origin+"/console/acme/-/openid?code=x&state=").Text("error"), "not started in this browser")

	m = trust(c.Studio.LiveKey)
	assert.Equal(t, http.StatusForbidden, as("staff", c.URL("agents")).Status, "the same subject at another issuer is someone else")
	assert.Contains(t, c.Admin().Get(c.URL("members/people")).Text(id), "A former OpenID provider")
}

func TestAStudioWithNoGame(t *testing.T) {
	c := consoletest.Start(t)
	studio, _, err := tenants.New(c.Service.Store).CreateStudio(t.Context(), "fresh", "")
	require.NoError(t, err)
	made, err := c.Operators().Rescue(t.Context(), studio.ID, "admin")
	require.NoError(t, err)
	page := webtest.NewVisitor(t).Get(console.InvitationURL(c.Origin, "fresh", made)).Press("accept", nil).Follow("continue").Follow("nav-agents")
	assert.Contains(t, page.Text("main"), "seatline publish --url "+c.Service.API.URL)
	assert.Contains(t, page.Follow("nav-policies").Text("main"), "no game yet")
	assert.Contains(t, page.Follow("nav-members").Press("create", url.Values{"name": {"servers"}}).Text("secret"), "sl_key_test_")
	assert.Contains(t, page.Follow("nav-audit").Text("main"), "members.create-key")

	c.Game = "chess"
	assert.Equal(t, http.StatusNotFound, c.Admin().Get(c.URL("agents")).Status)
}
