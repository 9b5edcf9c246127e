package studioapi_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/sdk/go/game"
)

func startFull(t *testing.T) (*servicetest.Service, *servicetest.Studio) {
	s, studio := start(t)
	studio.Promote(servicetest.FullManifest())
	return s, studio
}

func bothRoles(req *pb.CreateCommanderRequest) { req.Roles = nil }

func assign(t *testing.T, studio *servicetest.Studio, match string, a *pb.Assignment) error {
	return errOf(studio.Matches.AssignSeat(t.Context(), &pb.AssignSeatRequest{Match: match, Assignment: a}))
}

func TestAReservationFollowsItsAgentUntilSeating(t *testing.T) {
	_, studio := startFull(t)
	scout := studio.Commander("Scout", func(req *pb.CreateCommanderRequest) { req.Metadata = &pb.CommanderMetadata{Model: "m-1"} })
	refused(t, errOf(studio.Commanders.ReserveSeat(t.Context(), &pb.ReserveSeatRequest{
		Commander: scout.GetId(), Seat: &pb.Seat{Team: "pink", Role: "wing"}, Lobby: `{"players":9}`, Seconds: -1,
	})), invalid, "seat.team", "seat.role", "seconds", "lobby does not fit")
	reserve := &pb.ReserveSeatRequest{Commander: scout.GetId(), Seat: redLead, Lobby: `{"players":2}`}
	reserved := ok(t, studio.Commanders.ReserveSeat, reserve).GetReservation()
	assert.Equal(t, "waiting", reserved.GetReadiness())
	assert.True(t, reserved.GetCard().GetAiPlayer() && reserved.GetCard().GetModelSelfReported())

	check := &pb.CheckReadinessRequest{Commanders: []string{scout.GetId()}}
	next := func() []*pb.Reservation {
		now := ok(t, studio.Commanders.CheckReadiness, check)
		check.Known = now.GetEtag()
		return now.GetReservations()
	}
	next()
	agent := scout.Agent()
	agent.OK("game_briefing", nil)
	assert.Equal(t, "online", next()[0].GetReadiness())
	agent.OK("game_ready", nil)
	assert.Equal(t, "ready", next()[0].GetReadiness())
	ok(t, studio.Commanders.ReleaseSeat, &pb.ReleaseSeatRequest{Commander: scout.GetId()})
	assert.Empty(t, next())

	ok(t, studio.Commanders.ReserveSeat, reserve)
	ok(t, studio.Commanders.RevokeCommanderTokens, &pb.RevokeCommanderTokensRequest{Commander: scout.GetId()})
	assert.Equal(t, "consent_required", next()[0].GetReadiness())
	studio.Create(scout.Seat("red", "lead"))
	assert.Empty(t, next())
	refused(t, errOf(studio.Commanders.ReserveSeat(t.Context(), reserve)), conflict, "sits in a match")
}

func TestASeatChangesHandsInMidMatch(t *testing.T) {
	_, studio := startFull(t)
	scout, other := studio.Commander("Scout", bothRoles), studio.Commander("Other")
	match := studio.PlayFull(&pb.CreateMatchRequest{ReadySeconds: new(int32(0)), Assignments: []*pb.Assignment{scout.Seat("red", "lead"), scout.Seat("red", "wing")}})
	seated := servicetest.Connect(t, scout.GetMcpUrl(), ok(t, studio.Matches.RotateSeatToken, &pb.RotateSeatTokenRequest{Match: match.ID(), Seat: redLead}).GetToken())
	seated.WaitFor("phase", "match")

	refused(t, assign(t, studio, match.ID(), other.Seat("blue", "lead")), conflict, "isolation")
	refused(t, assign(t, studio, match.ID(), scout.Seat("blue", "wing")), invalid, "another team")
	refused(t, assign(t, studio, match.ID(), &pb.Assignment{Team: "pink", Role: "lead", Kind: "bot"}), notFound, "no seat")
	refused(t, assign(t, studio, match.ID(), &pb.Assignment{Team: "red", Role: "lead", Kind: "bot", OwnerControl: true}), invalid, "ownerControl")

	shared := other.Seat("red", "lead")
	shared.OwnerControl = true
	require.NoError(t, assign(t, studio, match.ID(), shared))
	_, err := seated.Try(t.Context(), "game_observe", nil)
	require.Error(t, err, "the seat's token ended with its occupant")
	assert.Equal(t, true, other.Agent().OK("game_act", servicetest.Add(2)).Get("acks.0.ok"))
	require.NoError(t, <-match.Submit(game.Seat{Team: "red", Role: "lead"}, servicetest.Args{"kind": "add", "n": 3}))
	match.Do(func(s *servicetest.State) { assert.Equal(t, []string{"lead", "wing"}, s.Context.OwnerRoles) })

	// It still has its wing, so it is in this match and can be in no other, until that goes too.
	refused(t, create(t, studio, scout.Seat("red", "lead")), conflict, "sits in a match")
	token, err := match.Assign(t.Context(), guest("red", "wing", "p-2"))
	require.NoError(t, err)
	assert.Equal(t, true, servicetest.Connect(t, scout.GetMcpUrl(), token).OK("game_act", servicetest.Add(4)).Get("acks.0.ok"))
	require.NoError(t, create(t, studio, scout.Seat("red", "lead")))
	match.Win("red")
	refused(t, assign(t, studio, match.ID(), other.Seat("red", "lead")), conflict, "has ended")
}

func TestAMatchsShapeIsCheckedWhole(t *testing.T) {
	_, studio := startFull(t)
	for mention, req := range map[string]*pb.CreateMatchRequest{
		`teams has "pink"`:                      {Teams: []string{"red", "pink"}},
		"names red twice":                       {Teams: []string{"red", "red"}},
		"team must be one of: red":              {Teams: []string{"red"}, Assignments: []*pb.Assignment{guest("blue", "lead", "p")}},
		"alliances[1] overlaps alliances[0]":    {Alliances: []*pb.Alliance{{Teams: []string{"red", "blue"}}, {Teams: []string{"blue", "green"}}}},
		"must be one of the match's: red, blue": {Teams: []string{"blue", "red"}, Alliances: []*pb.Alliance{{Teams: []string{"green"}}}},
		"alliances[0].name":                     {Alliances: []*pb.Alliance{{Name: "red", Teams: []string{"blue"}}}},
		"lobby does not fit":                    {Lobby: `{}`},
		"persistent.checkpoints":                {Persistent: &pb.Persistence{Checkpoints: 1}},
	} {
		req.Game = tally
		refused(t, errOf(studio.Matches.CreateMatch(t.Context(), req)), invalid, mention)
	}
}

func TestOptionsAreLaidOverTheGamesDefaults(t *testing.T) {
	_, studio := startFull(t)
	refused(t, errOf(studio.Games.SetDefaultOptions(t.Context(), &pb.SetDefaultOptionsRequest{Game: tally, Options: `{"rule":1}`})), invalid, "options does not fit")
	defaults := `{"rules":{"low":1,"high":2},"map":{"width":3,"height":4},"target":5}`
	ok(t, studio.Games.SetDefaultOptions, &pb.SetDefaultOptionsRequest{Game: tally, Options: defaults})
	assert.JSONEq(t, defaults, ok(t, studio.Games.GetDefaultOptions, &pb.GetDefaultOptionsRequest{Game: tally}).GetOptions())
	assert.JSONEq(t, defaults, studio.Create().GetOptions())
	created := ok(t, studio.Matches.CreateMatch, &pb.CreateMatchRequest{Game: tally, Options: `{"map":{"width":9},"rules":{"high":8}}`})
	assert.JSONEq(t, `{"rules":{"low":1,"high":8},"map":{"width":9},"target":5}`, created.GetMatch().GetOptions())
	refused(t, errOf(studio.Matches.CreateMatch(t.Context(), &pb.CreateMatchRequest{Game: tally, Version: "1"})), conflict, "SetDefaultOptions")
}
