package login_test

import (
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/service"
	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/sdk/go/game"
	"github.com/seatline/seatline/web/webtest"
)

func TestMain(m *testing.M) { servicetest.Main(m) }

var loopback = []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}

type rig struct {
	*webtest.Site
	t       *testing.T
	service *servicetest.Service
	studio  *servicetest.Studio
}

func start(t *testing.T, edits ...func(*service.API)) rig {
	t.Parallel()
	s := servicetest.New(t)
	s.Worker = s.AddWorker()
	s.API = s.AddAPI(edits...)
	return rig{t: t, service: s}.with("acme")
}

// with adds a studio.
func (r rig) with(slug string) rig {
	r.studio = r.service.Studio(slug)
	r.Site = webtest.NewSite(r.t, r.service.API.URL, r.studio.Key, slug+".test", servicetest.GameID)
	return r
}

// who is the name in the masthead of a page that anyone can open.
func who(site *webtest.Site, v *webtest.Visitor) string {
	return v.Get(site.URL + "signin/link").Text("player")
}

func (r rig) typeCode(v *webtest.Visitor, code string) *webtest.Page {
	return v.Get(r.URL+"signin").Press("use-code", url.Values{"code": {code}})
}

func (r rig) cookies(v *webtest.Visitor) (header string) {
	at, err := url.Parse(r.URL)
	require.NoError(r.t, err)
	for _, c := range v.Client.Jar.Cookies(at) {
		header += c.String() + "; "
	}
	return header
}

func TestALinkIsSpentOnlyByItsPlayersYes(t *testing.T) {
	r := start(t)
	made, err := r.SignIn.CreateSignIn(t.Context(), &pb.CreateSignInRequest{Game: r.Game, Owner: "p1", DisplayName: "Red Baron"})
	require.NoError(t, err)
	scanner, v := webtest.NewVisitor(t), r.Visitor("p2")
	require.Equal(t, http.StatusOK, scanner.Get(made.GetLink()).Status)
	assert.Empty(t, who(r.Site, scanner))

	page := v.Get(made.GetLink())
	assert.Regexp(t, "Red Baron ?Player id p1.*different account", page.Text(""))
	assert.Equal(t, http.StatusForbidden, page.Press("use-link", url.Values{"csrf": nil}).Status)
	assert.Equal(t, "p2", who(r.Site, v))

	assert.Equal(t, r.URL, page.Press("use-link", nil).URL.String())
	assert.Equal(t, "Red Baron", who(r.Site, v))
	assert.Contains(t, scanner.Get(made.GetLink()).Text("error"), "has been used")
}

func TestGuessedCodesAreRefusedAndThenLimited(t *testing.T) {
	for name, trusted := range map[string][]netip.Prefix{"behind a proxy": loopback, "direct": nil} {
		t.Run(name, func(t *testing.T) {
			r := start(t, func(a *service.API) { a.TrustedProxies = trusted })
			code, guesser, player := r.Invite("p1").GetCode(), webtest.NewVisitor(t), webtest.NewVisitor(t)
			guesser.Header.Set("X-Forwarded-For", "192.0.2.1")
			player.Header.Set("X-Forwarded-For", "192.0.2.2")
			page := r.typeCode(guesser, "AAAAA-AAAAA")
			assert.Contains(t, page.Text("code:problem"), "That code is wrong")
			for tries := 1; page.Status == http.StatusUnauthorized && tries < 30; tries++ {
				page = page.Press("use-code", nil)
			}
			assert.Equal(t, http.StatusTooManyRequests, page.Status)
			assert.Empty(t, who(r.Site, guesser))

			// With no proxy to vouch for the header, another value in it is no new allowance.
			page = r.typeCode(player, "AAAAA-AAAAA").Press("use-code", nil)
			assert.Equal(t, trusted == nil, page.Status == http.StatusTooManyRequests)
			if trusted != nil {
				r.typeCode(player, code)
				assert.Equal(t, "p1", who(r.Site, player))
			}
		})
	}
}

func TestACookieCodeOrLinkIsWorthlessAnywhereElse(t *testing.T) {
	r := start(t)
	r.studio.Promote(servicetest.Manifest(`"id": "tally"`, `"id": "other"`))
	live := webtest.NewSite(t, r.service.API.URL, r.studio.LiveKey, "acme", r.Game)
	inLive := *r.studio
	inLive.Key = inLive.LiveKey
	inLive.Via(r.service.API, game.WebSocket).Promote(servicetest.Manifest())

	thief := webtest.NewVisitor(t)
	thief.Header.Set("Cookie", r.cookies(r.Visitor("p1")))
	made := r.Invite("p1")
	for _, site := range []*webtest.Site{r.with("rival").Site, live, webtest.NewSite(t, r.service.API.URL, r.studio.Key, "acme.test", "other")} {
		assert.Empty(t, who(site, thief), site.URL)
		assert.Equal(t, http.StatusUnauthorized, thief.Get(strings.Replace(made.GetLink(), r.URL, site.URL, 1)).Status)
		assert.Equal(t, http.StatusUnauthorized, rig{Site: site}.typeCode(webtest.NewVisitor(t), made.GetCode()).Status)
	}
	assert.Equal(t, "p1", who(r.Site, thief), "it is a working cookie")
}

func TestSigningOutOrBeingRevokedEndsTheSessionItself(t *testing.T) {
	r := start(t)
	v, copied := r.Visitor("p1"), webtest.NewVisitor(t)
	copied.Header.Set("Cookie", r.cookies(v))
	assert.True(t, v.Get(r.URL+"signin/link").Press("sign-out", nil).Has("use-code"))
	assert.Empty(t, who(r.Site, copied))

	v = r.Visitor("p1")
	_, err := r.SignIn.RevokeOwnerSessions(t.Context(), &pb.RevokeOwnerSessionsRequest{Game: r.Game, Owner: "p1"})
	require.NoError(t, err)
	assert.Empty(t, who(r.Site, v))
}

func TestASignInLeadsOnlyToItsOwnGame(t *testing.T) {
	r := start(t)
	v := r.Visitor("p1")
	v.Client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	for next, want := range map[string]string{
		"consent?request=A": "consent?request=A", "//localhost": "", "http://localhost": "", "../../rival/tally/": "", "a/%2e%2e/%2e%2e": "", `\localhost`: "", "a\r\nb: c": "",
	} {
		assert.Equal(t, "/g/acme.test/tally/"+want, v.Get(r.URL+"signin?next="+url.QueryEscape(next)).Header.Get("Location"))
	}
}

func TestHeadersAndCookies(t *testing.T) {
	r := start(t, func(a *service.API) { a.PublicURL.Scheme = "https" })
	v := webtest.NewVisitor(t)
	v.Client.Jar, v.Client.CheckRedirect = nil, func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	page := v.Get(r.URL + "signin")
	v.Header.Set("Cookie", strings.Split(page.Header.Get("Set-Cookie"), ";")[0])
	entered := page.Press("use-code", url.Values{"code": {r.Invite("p1").GetCode()}})
	assert.Regexp(t, `^__Secure-seatline_form=\w+; Path=/g/acme.test/tally/; HttpOnly; Secure; SameSite=Lax$`, page.Header.Get("Set-Cookie"))
	assert.Regexp(t, `^__Secure-seatline_session=\w+; Path=/g/acme.test/tally/; Max-Age=60\d{4}; HttpOnly; Secure; SameSite=Lax$`, entered.Header.Get("Set-Cookie"))

	missing := v.Get(r.service.API.URL + "/g/nobody/tally/signin")
	assert.Equal(t, http.StatusNotFound, missing.Status)
	for _, p := range []*webtest.Page{page, entered, missing} {
		assert.Regexp(t, "default-src 'none'.*frame-ancestors 'none'", p.Header.Get("Content-Security-Policy"))
		assert.NotContains(t, p.Header.Get("Content-Security-Policy"), "unsafe")
		assert.Equal(t, "no-store", p.Header.Get("Cache-Control"))
	}
}

func TestTheDeveloperLoginAnswersOnlyDirectRequests(t *testing.T) {
	r := start(t, func(a *service.API) { a.DevLogin = true })
	v := webtest.NewVisitor(t)
	page := v.Get(r.URL + "signin")
	for name, value := range map[string]string{
		"Host": "game.example", "X-Forwarded-For": "127.0.0.1", "Forwarded": "for=127.0.0.1", "X-Forwarded-Host": "localhost", "X-Real-Ip": "::1", "Via": "1.1 proxy",
	} {
		v.Header = http.Header{name: {value}, "Cookie": {r.cookies(v)}}
		stranger := webtest.NewVisitor(t)
		stranger.Header, stranger.Client.Jar = v.Header, nil
		assert.False(t, stranger.Get(r.URL+"signin").Has("dev-login"), name)
		assert.Contains(t, stranger.Post(page.Form("dev-login")).Text("error"), "developer login works only", name)
	}
	v.Header = nil
	assert.Contains(t, page.Press("dev-login", url.Values{"owner": {"a\x01"}}).Text("owner:problem"), "control")
	page.Press("dev-login", nil)
	assert.Equal(t, "demo", who(r.Site, v))

	production := r.service.AddAPI().URL + "/g/acme.test/tally/signin"
	v = webtest.NewVisitor(t)
	page = v.Get(production)
	assert.False(t, page.Has("dev-login"))
	assert.Equal(t, http.StatusNotFound, v.Post(production+"/dev", page.Values()).Status)
}
