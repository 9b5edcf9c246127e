package login_test

import (
	"errors"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/golang-jwt/jwt/v5"
	"github.com/oauth2-proxy/mockoidc"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/masterkey"
	"github.com/seatline/seatline/internal/service"
	"github.com/seatline/seatline/web/webtest"
)

func allowLoopback(a *service.API) { a.Egress = loopback }

func withMasterKey(a *service.API) { _ = a.MasterKey.UnmarshalText([]byte(masterkey.Generate())) }

func (r rig) trust(m *mockoidc.MockOIDC, claim string) error {
	_, err := r.SignIn.SetOpenIdProvider(r.t.Context(), &pb.SetOpenIdProviderRequest{
		Provider: &pb.OpenIdProvider{Issuer: m.Issuer(), ClientId: m.ClientID, OwnerClaim: claim}, ClientSecret: m.ClientSecret,
	})
	return err
}

// account is a user whose ID token has these claims on top of the usual ones.
type account struct {
	*mockoidc.MockUser
	claims jwt.MapClaims
}

func (a account) Claims(_ []string, base *mockoidc.IDTokenClaims) (jwt.Claims, error) {
	all := jwt.MapClaims{"iss": base.Issuer, "aud": base.Audience, "exp": base.ExpiresAt, "nonce": base.Nonce, "sub": "p1"}
	maps.Copy(all, a.claims)
	return all, nil
}

func TestWhoAnIDTokenSignsIn(t *testing.T) {
	r, m := start(t, allowLoopback, withMasterKey), webtest.Provider(t)
	for name, c := range map[string]struct {
		claim  string
		claims jwt.MapClaims
		want   string
	}{
		"the subject":         {"", nil, "p1"},
		"with a name":         {"", jwt.MapClaims{"preferred_username": "Red Baron"}, "Red Baron"},
		"a 64-bit id":         {"uid", jwt.MapClaims{"uid": uint64(76561198000000001)}, "76561198000000001"},
		"a verified email":    {"email", jwt.MapClaims{"email": "p@example.test", "email_verified": true}, "p@example.test"},
		"an unverified email": {"email", jwt.MapClaims{"email": "p@example.test"}, ""},
		"no such claim":       {"uid", nil, ""},
		"a list":              {"uid", jwt.MapClaims{"uid": []string{"p1"}}, ""},
		"another nonce":       {"", jwt.MapClaims{"nonce": "old"}, ""},
		"another audience":    {"", jwt.MapClaims{"aud": "other"}, ""},
		"another party":       {"", jwt.MapClaims{"azp": "other"}, ""},
		"another issuer":      {"", jwt.MapClaims{"iss": m.Issuer() + "/other"}, ""},
		"expired":             {"", jwt.MapClaims{"exp": 1}, ""},
	} {
		require.NoError(t, r.trust(m, c.claim))
		m.QueueUser(account{mockoidc.DefaultUser(), c.claims})
		v := webtest.NewVisitor(t)
		page := v.Get(r.URL + "signin?next=consent").Follow("openid")
		assert.Equal(t, c.want, who(r.Site, v), name)
		assert.Equal(t, c.want != "", page.URL.String() == r.URL+"consent", name)
	}
}

func TestACallbackWorksOnceForTheBrowserAndTenantThatBeganIt(t *testing.T) {
	r, m := start(t, allowLoopback, withMasterKey), webtest.Provider(t)
	rival := r.with("rival")
	require.NoError(t, errors.Join(r.trust(m, ""), rival.trust(m, "")))
	begin := func() (v *webtest.Visitor, asked url.Values, callback string) {
		v = webtest.NewVisitor(t)
		v.Client.CheckRedirect = func(next *http.Request, _ []*http.Request) error {
			if strings.HasSuffix(next.URL.Path, "/authorize") {
				return nil
			}
			return http.ErrUseLastResponse
		}
		page := v.Get(r.URL + "signin/openid")
		return v, page.URL.Query(), page.Header.Get("Location")
	}
	v, asked, callback := begin()
	assert.Equal(t, "S256", asked.Get("code_challenge_method"))

	victim, victimAsked, _ := begin()
	assert.Equal(t, http.StatusForbidden, victim.Get(callback).Status)
	assert.Equal(t, http.StatusForbidden, webtest.NewVisitor(t).Get(callback).Status)
	assert.Equal(t, http.StatusForbidden, v.Get(strings.Replace(callback, "/acme.", "/rival.", 1)).Status)
	assert.Equal(t, http.StatusForbidden, v.Get(callback+"&error=access_denied").Status)
	assert.Equal(t, http.StatusServiceUnavailable, v.Get(callback+"&iss=other").Status)
	_, stolenAsked, stolen := begin()
	assert.Equal(t, http.StatusServiceUnavailable, victim.Get(strings.Replace(stolen, stolenAsked.Get("state"), victimAsked.Get("state"), 1)).Status)
	assert.Empty(t, who(r.Site, victim))

	assert.Equal(t, http.StatusSeeOther, v.Get(callback).Status)
	assert.Equal(t, mockoidc.DefaultUser().Subject, who(r.Site, v))
	assert.Equal(t, http.StatusForbidden, v.Get(callback).Status)
}

func TestTheClientSecretIsSealedAndTheProviderCanBeRemoved(t *testing.T) {
	r, m := start(t, allowLoopback, withMasterKey), webtest.Provider(t)
	require.NoError(t, r.trust(m, ""))
	row, err := r.service.Store.For(r.studio.Tenant).GetOpenIDProvider(t.Context())
	require.NoError(t, err)
	assert.NotContains(t, string(row.SealedSecret), m.ClientSecret)
	got, err := r.SignIn.GetOpenIdProvider(t.Context(), &pb.GetOpenIdProviderRequest{})
	require.NoError(t, err)
	assert.True(t, got.GetHasClientSecret())
	assert.Equal(t, r.service.API.URL+"/g/acme.test/_openid", got.GetRedirectUri())

	via := func(edit func(*service.API)) rig {
		other := r
		other.Site = webtest.NewSite(t, r.service.AddAPI(edit).URL, r.studio.Key, "acme.test", r.Game)
		return other
	}
	require.ErrorContains(t, via(allowLoopback).trust(m, ""), "--master-key")
	require.ErrorContains(t, via(withMasterKey).trust(m, ""), "only public HTTPS addresses")

	_, err = r.SignIn.SetOpenIdProvider(t.Context(), &pb.SetOpenIdProviderRequest{})
	require.NoError(t, err)
	assert.False(t, webtest.NewVisitor(t).Get(r.URL+"signin").Has("openid"))
}
