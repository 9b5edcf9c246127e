package console_test

import (
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/operators"
	"github.com/seatline/seatline/internal/service"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/web/console"
	"github.com/seatline/seatline/web/console/consoletest"
	"github.com/seatline/seatline/web/webtest"
)

var parameter = regexp.MustCompile(`\{[^/]*\}|\*`)

func routes(t *testing.T, c *consoletest.Console) (all []console.Route) {
	require.NoError(t, json.Unmarshal([]byte(c.Script(operators.Viewer).Get(c.URL("routes")).Source), &all))
	require.Contains(t, all, console.Route{Method: http.MethodPost, Path: "members/people", Action: "members.invite"})
	for i := range all {
		all[i].Path = parameter.ReplaceAllString(all[i].Path, "x")
	}
	return all
}

// status reads no body, since a stream's has no end.
func status(t *testing.T, v *webtest.Visitor, method, to, token string) int {
	req, err := http.NewRequestWithContext(t.Context(), method, to, strings.NewReader("csrf="+token))
	require.NoError(t, err)
	req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	maps.Copy(req.Header, v.Header)
	res, err := v.Client.Do(req)
	require.NoError(t, err)
	require.NoError(t, res.Body.Close())
	return res.StatusCode
}

func with(v *webtest.Visitor, header, value string) *webtest.Visitor {
	other := *v
	other.Header = http.Header{header: {value}}
	return &other
}

func formToken(c *consoletest.Console, v *webtest.Visitor) string {
	return v.Get(c.URL("account")).Values().Get("csrf")
}

func sessionOf(t *testing.T, c *consoletest.Console, v *webtest.Visitor) string {
	at, err := url.Parse(c.Origin)
	require.NoError(t, err)
	return v.Client.Jar.Cookies(at)[0].Value
}

func bearerOf(v *webtest.Visitor) string {
	return strings.TrimPrefix(v.Header.Get("Authorization"), "Bearer ")
}

// everything is all that the tenants have stored.
func everything(t *testing.T, c *consoletest.Console) (all string) {
	conn, err := pgx.Connect(t.Context(), c.Service.DatabaseURL)
	require.NoError(t, err)
	defer conn.Close(t.Context())
	require.NoError(t, conn.QueryRow(t.Context(), `SELECT string_agg(query_to_xml(format('SELECT t::text FROM %I t ORDER BY 1', relname), true, true, '')::text, '' ORDER BY relname)
		FROM pg_class WHERE relrowsecurity`).Scan(&all))
	return all
}

// The walk finds its routes in the running console, so a new one is tested as soon as it is mounted.
func TestEveryRoute(t *testing.T) {
	c := consoletest.Start(t)
	other, nobody, admin, viewer := c.Other("bolt"), webtest.NewVisitor(t), c.Admin(), c.Viewer()
	script, readOnly, all := c.Script(operators.Admin), c.Script(operators.Viewer), routes(t, c)
	commander := c.Studio.Commander("Scout")
	site := webtest.NewSite(t, c.Service.API.URL, c.Studio.Key, c.Handle, c.Game)
	invitation, err := c.Operators().Invite(t.Context(), c.Studio.Tenant.Studio, "invited", operators.Admin, "")
	require.NoError(t, err)
	liveToken, err := c.Operators().CreateToken(t.Context(), store.Tenant{Studio: c.Studio.Tenant.Studio, Env: store.Live}, "live", operators.Admin, operators.Developer)
	require.NoError(t, err)
	at, err := url.Parse(site.URL)
	require.NoError(t, err)
	var playerSession string
	for _, cookie := range site.Visitor("p1").Client.Jar.Cookies(at) {
		if cookie.Name == "seatline_session" {
			playerSession = cookie.Value
		}
	}
	require.NotEmpty(t, playerSession)

	strangers := map[string]*webtest.Visitor{
		"nobody":                 nobody,
		"a session as a bearer":  with(nobody, "Authorization", "Bearer "+sessionOf(t, c, admin)),
		"a token as a cookie":    with(nobody, "Cookie", "seatline_operator_acme="+bearerOf(script)),
		"a token by Basic":       with(nobody, "Authorization", "Basic "+bearerOf(script)),
		"a token of live":        with(nobody, "Authorization", "Bearer "+liveToken),
		"another studio's token": other.Script(operators.Admin),
	}
	for name, text := range map[string]string{
		"a studio key": c.Studio.Key, "a commander token": commander.Token, "an access token": c.Studio.SignIn(commander).AccessToken,
		"a player's session": playerSession, "an invitation": invitation.Secret, "another studio's session": sessionOf(t, other, other.Admin()),
	} {
		strangers[name+" as a bearer"] = with(nobody, "Authorization", "Bearer "+text)
		strangers[name+" as a cookie"] = with(nobody, "Cookie", "seatline_operator_acme="+text)
	}
	adminForm, viewerForm := formToken(c, admin), formToken(c, viewer)

	before := everything(t, c)
	for _, route := range all {
		to := c.URL(route.Path)
		for name, v := range strangers {
			assert.Equal(t, http.StatusUnauthorized, status(t, v, route.Method, to, ""), "%v with %s", route, name)
		}
		assert.Equal(t, http.StatusUnauthorized, status(t, nobody, route.Method, to+"?access_token="+bearerOf(script), ""), "%v with a token in its URL", route)
		if route.Method == http.MethodGet {
			assert.NotContains(t, []int{http.StatusUnauthorized, http.StatusInternalServerError}, status(t, viewer, route.Method, to, ""), route)
			continue
		}
		for name, got := range map[string]int{
			"a viewer":             status(t, viewer, route.Method, to, viewerForm),
			"a viewer's token":     status(t, readOnly, route.Method, to, ""),
			"no form token":        status(t, admin, route.Method, to, ""),
			"another's form token": status(t, admin, route.Method, to, viewerForm),
			"a cross-site request": status(t, with(admin, "Sec-Fetch-Site", "cross-site"), route.Method, to, adminForm),
			"a sibling's request":  status(t, with(admin, "Sec-Fetch-Site", "same-site"), route.Method, to, adminForm),
			"the players' origin":  status(t, with(admin, "Origin", c.Service.API.URL), route.Method, to, adminForm),
		} {
			assert.Equal(t, http.StatusForbidden, got, "%v from %s", route, name)
		}
	}
	require.Equal(t, before, everything(t, c), "something was changed")

	// The same requests do get through for an admin, and each leaves its entry.
	for _, route := range all {
		if route.Method == http.MethodPost {
			entries := len(c.Trail(route.Action))
			status(t, admin, route.Method, c.URL(route.Path), adminForm)
			assert.Len(t, c.Trail(route.Action), entries+1, route)
		}
	}
	assert.NotEqual(t, before, everything(t, c))

	t.Run("no operator's credential opens anything else", func(t *testing.T) {
		call := func(to, text string) int {
			v := with(nobody, "Authorization", "Bearer "+text)
			v.Header.Set("Content-Type", "application/json")
			return v.Post(to, nil).Status
		}
		for _, to := range []string{commander.GetMcpUrl(), c.Service.API.URL + "/seatline.v1.GameService/ListGames", c.Service.API.URL + "/seatline.v1.OwnerService/GetConsole"} {
			for _, text := range []string{bearerOf(script), sessionOf(t, c, admin), invitation.Secret} {
				assert.Equal(t, http.StatusUnauthorized, call(to, text), to)
			}
		}
	})

	t.Run("each origin serves only its own", func(t *testing.T) {
		assert.Equal(t, http.StatusNotFound, script.Get(c.Service.API.At(c.URL("agents"))).Status)
		assert.Equal(t, http.StatusOK, script.Get(c.URL("agents")).Status)
		assert.Equal(t, http.StatusNotFound, nobody.Get(c.Origin+at.Path+"signin").Status)
		assert.Equal(t, http.StatusOK, nobody.Get(site.URL+"signin").Status)
	})

	t.Run("a token needs HTTPS or a direct connection", func(t *testing.T) {
		proxied := with(script, "X-Forwarded-For", "192.0.2.1")
		proxied.Header.Set("Authorization", script.Header.Get("Authorization"))
		assert.Contains(t, proxied.Get(c.URL("agents")).Source, "needs HTTPS")

		secure := c.Service.AddAPI(func(api *service.API) { api.ConsoleURL = &url.URL{Scheme: "https", Host: "console.example"} })
		proxied.Header.Set("Host", "console.example")
		assert.Equal(t, http.StatusOK, proxied.Get(secure.At(c.URL("agents"))).Status)
		door := with(nobody, "Host", "console.example").Get(secure.At(c.URL("agents")))
		assert.Regexp(t, `^__Host-.*; Path=/; HttpOnly; Secure`, door.Header.Get("Set-Cookie"))
	})
}
