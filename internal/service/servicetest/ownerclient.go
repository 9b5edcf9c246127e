package servicetest

import (
	"net/http"

	connectrpc "connectrpc.com/connect/v2"
	"connectrpc.com/connect/v2/connecthttp"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/gen/seatline/v1/seatlinev1connect"
)

// OwnerClient calls OwnerService with one token.
type OwnerClient struct {
	seatlinev1connect.OwnerServiceClient
	Token string
}

// RPC is a Connect client of this process that shows a bearer token.
func (p *Process) RPC(token string) *connectrpc.Client {
	return connectrpc.NewClient(connecthttp.NewTransport(&http.Client{Transport: bearer(token)}, p.URL))
}

// OwnerClient takes any token, so that a test can try a wrong one.
func (p *Process) OwnerClient(token string) OwnerClient {
	return OwnerClient{seatlinev1connect.NewOwnerServiceClient(p.RPC(token)), token}
}

// AsOwner mints an owner token for Tally, as the studio's backend would.
func (s *Studio) AsOwner(owner string) OwnerClient {
	s.t.Helper()
	minted, err := s.Client.SignIn.CreateOwnerToken(s.t.Context(), &pb.CreateOwnerTokenRequest{Game: GameID, Owner: owner})
	require.NoError(s.t, err)
	return s.service.API.OwnerClient(minted.GetToken())
}
