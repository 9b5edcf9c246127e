package studioapi_test

import (
	"strings"
	"testing"

	"connectrpc.com/connect/v2"
	"github.com/stretchr/testify/assert"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/sdk/go/game"
)

func TestACommanderGetsTheManifestsDefaults(t *testing.T) {
	s, studio := start(t)
	created := ok(t, studio.Commanders.CreateCommander, &pb.CreateCommanderRequest{Game: tally, Owner: "p1", Name: "ada"}).GetCommander()
	assert.Equal(t, "agent", created.GetKind())
	assert.Equal(t, []string{"lead", "wing"}, created.GetRoles())
	assert.Equal(t, s.API.URL+"/g/acme.test/tally/mcp", created.GetMcpUrl())
	assert.JSONEq(t, `{"botLevel":"idle","scopes":{"granted":["act","policy"]},
		"mandate":{"autonomy":"autonomous","directive":"{\"stance\":\"calm\"}","whenAbsent":"policy"}}`, protojson.Format(created.GetSettings()))
	assert.True(t, proto.Equal(created, ok(t, studio.Commanders.GetCommander, &pb.GetCommanderRequest{Commander: created.GetId()}).GetCommander()))
}

func TestABadCommanderIsRefusedWithEveryProblem(t *testing.T) {
	_, studio := start(t)
	studio.Commander("taken")
	for _, c := range []struct {
		patch    string
		code     connect.Code
		mentions []string
	}{
		{`{"game":"chess"}`, notFound, []string{"no such game"}},
		{`{"name":"taken"}`, connect.CodeAlreadyExists, []string{"that name"}},
		{`{"kind":"robot"}`, invalid, []string{"kind"}},
		{`{"name":"a\u202eb"}`, invalid, []string{"name", "direction"}},
		{`{"owner":"` + strings.Repeat("é", 201) + `"}`, invalid, []string{"owner", "200"}},
		{`{"settings":{"mandate":{"autonomy":"free"}}}`, invalid, []string{`settings.mandate.autonomy must be`}},
		{`{"settings":{"mandate":{"whenAbsent":"pause"}}}`, conflict, []string{`settings.mandate.whenAbsent "pause"`}},
		{`{"name":"a\n","roles":["boss"],"metadata":{"model":"\u0000"},"settings":{"botLevel":"god","mandate":{"directive":"{}"}}}`, invalid,
			[]string{"name must", "roles has", "metadata.model", "settings.botLevel", "settings.mandate.directive"}},
	} {
		req, patch := &pb.CreateCommanderRequest{Game: tally, Owner: servicetest.Owner, Name: "ada"}, &pb.CreateCommanderRequest{}
		assert.NoError(t, protojson.Unmarshal([]byte(c.patch), patch))
		proto.Merge(req, patch)
		refused(t, errOf(studio.Commanders.CreateCommander(t.Context(), req)), c.code, c.mentions...)
	}
	assert.Len(t, ok(t, studio.Commanders.ListCommanders, &pb.ListCommandersRequest{Game: tally}).GetCommanders(), 1)
}

func TestCommandersAreListedInPagesAndByOwner(t *testing.T) {
	_, studio := start(t)
	studio.Commander("a")
	studio.Commander("b")
	studio.Commander("a", func(req *pb.CreateCommanderRequest) { req.Owner = "other" })
	studio.Create(guest("red", "lead", "other"))

	first := ok(t, studio.Commanders.ListCommanders, &pb.ListCommandersRequest{Game: tally, PageSize: 2})
	rest := ok(t, studio.Commanders.ListCommanders, &pb.ListCommandersRequest{Game: tally, PageSize: 2, PageToken: first.GetNextPageToken()})
	var seen []string
	for _, c := range append(first.GetCommanders(), rest.GetCommanders()...) {
		seen = append(seen, c.GetOwner()+"/"+c.GetName())
	}
	assert.ElementsMatch(t, []string{servicetest.Owner + "/a", servicetest.Owner + "/b", "other/a"}, seen, "a guest is in no roster")
	assert.Empty(t, rest.GetNextPageToken())
	assert.Len(t, ok(t, studio.Commanders.ListCommanders, &pb.ListCommandersRequest{Game: tally, Owner: "other"}).GetCommanders(), 1)
	refused(t, errOf(studio.Commanders.ListCommanders(t.Context(), &pb.ListCommandersRequest{Game: "chess"})), notFound)
}

func TestAnUpdateChangesOnlyWhatItSetsAndReachesTheSeat(t *testing.T) {
	_, studio := start(t)
	studio.Commander("taken")
	ada := studio.Commander("ada", func(req *pb.CreateCommanderRequest) {
		req.Metadata, req.Settings = &pb.CommanderMetadata{Model: "m1"}, &pb.Settings{BotLevel: new("busy")}
	})
	match := studio.Play(ada.Seat("red", "lead"))
	updated := ok(t, studio.Commanders.UpdateCommander, &pb.UpdateCommanderRequest{
		Commander: ada.GetId(), Name: new("grace"), Settings: &pb.Settings{Mandate: &pb.Mandate{WhenAbsent: "hold"}},
	}).GetCommander()
	assert.Equal(t, []string{"grace", "m1", "busy", "lead", match.ID()},
		[]string{updated.GetName(), updated.GetMetadata().GetModel(), updated.GetSettings().GetBotLevel(), updated.GetRoles()[0], updated.GetMatch()})
	match.Until("the game hears", func(s *servicetest.State) bool {
		seat := s.Seats[game.Seat{Team: "red", Role: "lead"}]
		return seat.Driver == "held" && seat.CommanderName == "grace"
	})

	update := func(req *pb.UpdateCommanderRequest) error {
		req.Commander = ada.GetId()
		return errOf(studio.Commanders.UpdateCommander(t.Context(), req))
	}
	refused(t, update(&pb.UpdateCommanderRequest{Name: new("taken"), Roles: []string{"wing"}}), connect.CodeAlreadyExists)
	refused(t, update(&pb.UpdateCommanderRequest{Name: new(""), Roles: []string{"boss"}, Settings: &pb.Settings{BotLevel: new("")}}), invalid, "name", "roles", "botLevel")
	assert.True(t, proto.Equal(updated, ok(t, studio.Commanders.GetCommander, &pb.GetCommanderRequest{Commander: ada.GetId()}).GetCommander()))
}

func TestASeatNeedsConsentWhileItsCommanderHasNoToken(t *testing.T) {
	_, studio := start(t)
	ada := studio.Commander("ada")
	match := studio.Play(ada.Seat("red", "lead"))
	seatToken := ok(t, studio.Matches.RotateSeatToken, &pb.RotateSeatTokenRequest{Match: match.ID(), Seat: redLead}).GetToken()
	bySeat := servicetest.Connect(t, ada.GetMcpUrl(), seatToken)
	readiness := func(want string) {
		match.Until("the seat is "+want, func(s *servicetest.State) bool {
			return s.Seats[game.Seat{Team: "red", Role: "lead"}].Readiness == want
		})
	}
	readiness("waiting")

	ok(t, studio.Commanders.RevokeCommanderTokens, &pb.RevokeCommanderTokensRequest{Commander: ada.GetId()})
	readiness("consent_required")
	assert.ErrorContains(t, errOf(bySeat.Try(t.Context(), "game_observe", nil)), "Unauthorized")

	ada.Token = ok(t, studio.Commanders.RotateCommanderToken, &pb.RotateCommanderTokenRequest{Commander: ada.GetId()}).GetToken()
	ada.Agent().OK("game_briefing", nil)
	readiness("online")
}
