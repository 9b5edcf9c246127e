package webtest

import (
	"net/http"
	"testing"

	"connectrpc.com/connect/v2"
	"connectrpc.com/connect/v2/connecthttp"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/gen/seatline/v1/seatlinev1connect"
	"github.com/seatline/seatline/internal/service/servicetest"
)

// Site is one game's pages, with the studio's backend that signs players in to them.
type Site struct {
	// URL is the player's page, and ends in a slash.
	URL, Game string
	SignIn    seatlinev1connect.SignInServiceClient

	t testing.TB
}

// NewSite is for a game of the environment that the key and the handle, such as "acme.test", both name.
func NewSite(t testing.TB, serviceURL, key, handle, game string) *Site {
	client := connect.NewClient(connecthttp.NewTransport(&http.Client{Transport: bearer(key)}, serviceURL))
	return &Site{URL: serviceURL + "/g/" + handle + "/" + game + "/", Game: game, SignIn: seatlinev1connect.NewSignInServiceClient(client), t: t}
}

type bearer string

func (key bearer) RoundTrip(req *http.Request) (*http.Response, error) {
	req = req.Clone(req.Context())
	req.Header.Set("Authorization", "Bearer "+string(key))
	return servicetest.HTTP.Transport.RoundTrip(req)
}

// Invite returns an owner's link and code.
func (s *Site) Invite(owner string) *pb.CreateSignInResponse {
	s.t.Helper()
	made, err := s.SignIn.CreateSignIn(s.t.Context(), &pb.CreateSignInRequest{Game: s.Game, Owner: owner})
	require.NoError(s.t, err)
	return made
}

// Visitor is signed in as the owner.
func (s *Site) Visitor(owner string) *Visitor {
	s.t.Helper()
	v := NewVisitor(s.t)
	require.Equal(s.t, s.URL, v.Get(s.Invite(owner).GetLink()).Press("use-link", nil).URL.String())
	return v
}
