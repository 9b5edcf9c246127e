package owners_test

import (
	"cmp"
	"net/http"
	"reflect"
	"testing"

	"connectrpc.com/connect/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/gen/seatline/v1/seatlinev1connect"
	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/internal/store/secret"
	"github.com/seatline/seatline/sdk/go/game"
)

// callEach calls every method of OwnerService with a commander and a seat wherever a request has room for
// one, and returns the codes of those that have.
func callEach(t *testing.T, client servicetest.OwnerClient, commander string, target *pb.Target) map[string]string {
	codes := map[string]string{}
	for method := range reflect.TypeFor[seatlinev1connect.OwnerServiceClient]().Methods() {
		req := reflect.New(method.Type.In(1).Elem())
		if field := req.Elem().FieldByName("Target"); field.IsValid() {
			field.Set(reflect.ValueOf(target))
		} else if field := req.Elem().FieldByName("Commander"); field.IsValid() {
			field.SetString(commander)
		} else {
			continue
		}
		codes[method.Name] = "ok"
		if err, _ := reflect.ValueOf(client).MethodByName(method.Name).Call([]reflect.Value{reflect.ValueOf(t.Context()), req})[1].Interface().(error); err != nil {
			codes[method.Name] = connect.CodeOf(err).String()
		}
	}
	require.Greater(t, len(codes), 15)
	return codes
}

func TestOnlyItsOwnerReachesACommanderOrASeat(t *testing.T) {
	w := start(t)
	match, agent, target := w.play(&pb.CreateMatchRequest{})
	seatToken := ok(t, w.Matches.RotateSeatToken, &pb.RotateSeatTokenRequest{Match: match.ID(), Seat: &pb.Seat{Team: "red", Role: "lead"}}).GetToken()
	spectator, _ := secret.New(secret.SpectatorToken, w.Tenant)
	for _, token := range []string{"", w.Key, w.scout.Token, seatToken, spectator} {
		for method, code := range callEach(t, w.service.API.OwnerClient(token), w.scout.GetId(), target) {
			assert.Equal(t, "unauthenticated", code, "%s with %.12s", method, token)
		}
	}
	for _, stranger := range []servicetest.OwnerClient{w.AsOwner("someone-else"), w.service.Studio("rival").AsOwner(servicetest.Owner)} {
		for method, code := range callEach(t, stranger, w.scout.GetId(), target) {
			assert.Equal(t, "not_found", code, method)
		}
		assert.Empty(t, ok(t, stranger.GetConsole, &pb.GetConsoleRequest{}).GetCommanders())
	}
	refused(t, seatlinev1connect.NewMatchServiceClient(w.service.API.RPC(w.me.Token)).GetMatch, &pb.GetMatchRequest{Match: match.ID()},
		connect.CodeUnauthenticated, "not a studio key")
	assert.Equal(t, true, agent.OK("game_act", servicetest.Add(1)).Get("acks.0.ok"), "none of it touched the seat")
}

func TestAnOwnerWhoHasSeenTheOtherSideCanOnlyRevokeAndWithdraw(t *testing.T) {
	w := start(t)
	human := &pb.Assignment{Team: "blue", Role: "lead", Kind: "human", Owner: servicetest.Owner}
	allies := []*pb.Alliance{{Teams: []string{"red", "blue"}}}
	match, _, target := w.play(&pb.CreateMatchRequest{Assignments: []*pb.Assignment{human}, Alliances: allies})
	assert.NotNil(t, w.console(target).GetSeat(), "an ally's seat shows nothing that it should not")
	assert.False(t, w.Match(match.ID()).GetSameOwnerOpposed())

	// Giving the opposing seat up again does not make them forget it.
	for _, a := range []*pb.Assignment{{Kind: "human", Owner: servicetest.Owner}, {Kind: "bot"}} {
		a.Team, a.Role = "green", "wing"
		ok(t, w.Matches.AssignSeat, &pb.AssignSeatRequest{Match: match.ID(), Assignment: a})
	}
	assert.True(t, w.Match(match.ID()).GetSameOwnerOpposed())
	roster := w.console(nil)
	assert.True(t, roster.GetCommanders()[0].GetClosed())
	assert.True(t, roster.GetSeats()[0].GetClosed())

	// Methods go in alphabetical order, so the last two find the commander out of its seat.
	allowed := map[string]string{
		"RetireCommander": "failed_precondition", "RevokeCommanderTokens": "ok", "RevokeConnection": "not_found",
		"TakeSeat": "ok", "UpdateCommander": "ok", "WithdrawCommander": "ok",
	}
	refused(t, w.me.UpdateCommander, &pb.UpdateCommanderRequest{Commander: w.scout.GetId()}, connect.CodePermissionDenied, "no coaching")
	refused(t, w.me.SendMessage, &pb.SendMessageRequest{Commander: w.scout.GetId(), Text: "left"}, connect.CodePermissionDenied, "no coaching")
	for method, code := range callEach(t, w.me, w.scout.GetId(), target) {
		assert.Equal(t, cmp.Or(allowed[method], "permission_denied"), code, method)
	}
	untilSeat(match, "the bot has the seat, and not its owner", func(s game.SeatInfo) bool { return s.Controller == "bot" })
}

func TestAHumanTokenReachesOneSeatWhileItIsItsOwners(t *testing.T) {
	w := start(t)
	match, _, target := w.play(&pb.CreateMatchRequest{Assignments: []*pb.Assignment{{Team: "red", Role: "wing", Kind: "human", Owner: servicetest.Owner}}})
	seat := &pb.Seat{Team: "red", Role: "lead"}
	human := w.service.API.OwnerClient(ok(t, w.Matches.RotateHumanToken, &pb.RotateHumanTokenRequest{Match: match.ID(), Seat: seat}).GetToken())

	console := ok(t, human.GetConsole, &pb.GetConsoleRequest{})
	assert.Empty(t, console.GetCommanders())
	assert.Equal(t, "Scout", console.GetSeat().GetState().GetCommanderName())
	for method, code := range callEach(t, human, w.scout.GetId(), &pb.Target{Match: match.ID(), Team: "red", Role: "wing"}) {
		assert.Equal(t, "permission_denied", code, method)
	}
	refused(t, human.CreateCommander, &pb.CreateCommanderRequest{Name: "More"}, connect.CodePermissionDenied, "only its own seat")

	ok(t, human.TakeSeat, &pb.TakeSeatRequest{})
	refused(t, human.HandOverSeat, &pb.HandOverSeatRequest{Commander: w.Commander("Other").GetId()}, connect.CodePermissionDenied, "only its own seat")
	ok(t, human.HandOverSeat, &pb.HandOverSeatRequest{Target: target})
	ok(t, w.Matches.AssignSeat, &pb.AssignSeatRequest{Match: match.ID(), Assignment: &pb.Assignment{Team: "red", Role: "lead", Kind: "human", Owner: "another"}})
	refused(t, human.GetConsole, &pb.GetConsoleRequest{}, connect.CodeUnauthenticated, "no longer its owner's")
}

func TestAnyPageMayCallWithAToken(t *testing.T) {
	w := start(t)
	preflight, err := http.NewRequestWithContext(t.Context(), http.MethodOptions, w.service.API.URL+seatlinev1connect.OwnerServiceGetConsoleProcedure, nil)
	require.NoError(t, err)
	res, err := servicetest.HTTP.Do(preflight)
	require.NoError(t, err)
	defer res.Body.Close()
	assert.Equal(t, "*", res.Header.Get("Access-Control-Allow-Origin"))
	assert.Empty(t, res.Header.Get("Access-Control-Allow-Credentials"))
}
