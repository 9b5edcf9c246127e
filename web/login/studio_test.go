package login_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/owners"
	"github.com/seatline/seatline/internal/signin"
	"github.com/seatline/seatline/web/webtest"
)

func TestOnlyAStudioKeyMintsAToken(t *testing.T) {
	r := start(t)
	req := &pb.CreateOwnerTokenRequest{Game: r.Game, Owner: "p1"}
	made, err := r.SignIn.CreateOwnerToken(t.Context(), req)
	require.NoError(t, err)
	o, err := (&signin.Service{Store: r.service.Store}).Authenticate(t.Context(), made.GetToken())
	require.NoError(t, err)
	assert.Equal(t, owners.Owner{Tenant: r.studio.Tenant, Game: r.Game, ID: "p1"}, o)

	for _, token := range []string{made.GetToken(), r.studio.Commander("c").Token} {
		_, err := webtest.NewSite(t, r.service.API.URL, token, "acme.test", r.Game).SignIn.CreateOwnerToken(t.Context(), req)
		assert.ErrorContains(t, err, "not a studio key")
	}
}

func TestColoursReachOnlyTheirStudiosPages(t *testing.T) {
	r := start(t)
	_, err := r.SignIn.SetBranding(t.Context(), &pb.SetBrandingRequest{Branding: &pb.Branding{Accent: "#0f766e"}})
	require.NoError(t, err)
	got, err := r.SignIn.GetBranding(t.Context(), &pb.GetBrandingRequest{})
	require.NoError(t, err)
	assert.Equal(t, "#0f766e", got.GetBranding().GetAccent())
	assert.Contains(t, webtest.NewVisitor(t).Get(r.URL+"signin").Source, "--accent:#0f766e")
	assert.NotContains(t, webtest.NewVisitor(t).Get(r.with("rival").URL+"signin").Source, "#0f766e")
}

func TestTheStudiosMistakesAreNamed(t *testing.T) {
	r, m := start(t, allowLoopback), webtest.Provider(t)
	ctx := t.Context()
	of := func(_ any, err error) error { return err }
	for want, err := range map[string]error{
		"seconds must be":       of(r.SignIn.CreateOwnerToken(ctx, &pb.CreateOwnerTokenRequest{Game: r.Game, Owner: "p1", Seconds: 86401})),
		"owner must have":       of(r.SignIn.CreateOwnerToken(ctx, &pb.CreateOwnerTokenRequest{Game: r.Game})),
		"not_found":             of(r.SignIn.RevokeOwnerSessions(ctx, &pb.RevokeOwnerSessionsRequest{Game: "typo", Owner: "p1"})),
		"displayName must have": of(r.SignIn.CreateSignIn(ctx, &pb.CreateSignInRequest{Game: r.Game, Owner: "p1", DisplayName: "a\u202eb"})),
		"branding.accent must":  of(r.SignIn.SetBranding(ctx, &pb.SetBrandingRequest{Branding: &pb.Branding{Accent: "#123456;}*{display:none"}})),
		"provider.clientId":     of(r.SignIn.SetOpenIdProvider(ctx, &pb.SetOpenIdProviderRequest{Provider: &pb.OpenIdProvider{Issuer: m.Issuer()}})),
		"exactly that issuer":   of(r.SignIn.SetOpenIdProvider(ctx, &pb.SetOpenIdProviderRequest{Provider: &pb.OpenIdProvider{Issuer: m.Issuer() + "/", ClientId: "c"}})),
	} {
		assert.ErrorContains(t, err, want)
	}
}
