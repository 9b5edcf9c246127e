package agentapi_test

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

var (
	atOnce  = args{"seconds": 0}
	aMinute = args{"seconds": 60}
)

// inFullLobby is inLobby in a game that has every mode.
func inFullLobby(t *testing.T, edits ...func(*pb.CreateCommanderRequest)) *rig {
	t.Parallel()
	r := &rig{t: t, Service: servicetest.Start(t)}
	r.studio = r.Studio("acme")
	r.studio.Promote(servicetest.FullManifest())
	r.ada = r.studio.Commander("ada", edits...)
	r.Agent = r.ada.Agent()
	return r
}

func inFullMatch(t *testing.T, edits ...func(*pb.CreateCommanderRequest)) (*rig, *servicetest.Game) {
	r := inFullLobby(t, edits...)
	match := r.playFull(r.ada.Seat("red", "lead"))
	r.Begin()
	return r, match
}

func (r *rig) playFull(seats ...*pb.Assignment) *servicetest.Game {
	return r.studio.PlayFull(&pb.CreateMatchRequest{Assignments: seats})
}

func (r *rig) playInTurns() *servicetest.Game {
	return r.studio.PlayFull(&pb.CreateMatchRequest{Assignments: []*pb.Assignment{r.ada.Seat("red", "lead")}, Clock: "lockstep", Options: `{"turns":true}`})
}

func (r *rig) assign(match *servicetest.Game, a *pb.Assignment) {
	r.t.Helper()
	_, err := r.studio.Matches.AssignSeat(r.t.Context(), &pb.AssignSeatRequest{Match: match.ID(), Assignment: a})
	require.NoError(r.t, err)
}

func botIn(role string) *pb.Assignment { return &pb.Assignment{Team: "red", Role: role, Kind: "bot"} }

func autonomy(level string) func(*pb.CreateCommanderRequest) {
	return func(req *pb.CreateCommanderRequest) {
		req.Settings = &pb.Settings{Mandate: &pb.Mandate{Autonomy: level}}
	}
}

// signed is a client that sends a token.
type signed string

func (token signed) Do(r *http.Request) (*http.Response, error) {
	r.Header.Set("Authorization", "Bearer "+string(token))
	return servicetest.HTTP.Do(r)
}

// owner is ada's owner.
type owner struct {
	seatlinev1connect.OwnerServiceClient
	*rig
}

func (r *rig) owner() owner {
	created, err := seatlinev1connect.NewSignInServiceClient(r.client(r.studio.Key)).
		CreateOwnerToken(r.t.Context(), &pb.CreateOwnerTokenRequest{Game: servicetest.GameID, Owner: servicetest.Owner})
	require.NoError(r.t, err)
	return owner{seatlinev1connect.NewOwnerServiceClient(r.client(created.GetToken())), r}
}

func (o owner) tell(role, text string) {
	o.t.Helper()
	_, err := o.SendMessage(o.t.Context(), &pb.SendMessageRequest{Commander: o.ada.GetId(), Role: role, Text: text})
	require.NoError(o.t, err)
}

func (o owner) resolve(target *pb.Target, approval any, approve bool) {
	o.t.Helper()
	req := &pb.ResolveApprovalRequest{Target: target, Approval: approval.(string), Approve: approve}
	if target == nil {
		req.Commander = o.ada.GetId()
	}
	_, err := o.ResolveApproval(o.t.Context(), req)
	require.NoError(o.t, err)
}

func (o owner) console(match *servicetest.Game) *pb.SeatConsole {
	o.t.Helper()
	got, err := o.GetConsole(o.t.Context(), &pb.GetConsoleRequest{Target: &pb.Target{Match: match.ID(), Team: "red", Role: "lead"}})
	require.NoError(o.t, err)
	return got.GetSeat()
}

func (r *rig) client(token string) *connect.Client {
	return connect.NewClient(connecthttp.NewTransport(signed(token), r.API.URL))
}
