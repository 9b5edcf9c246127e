package studioapi_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/gen/seatline/v1/seatlinev1connect"
	"github.com/seatline/seatline/internal/service/servicetest"
)

func TestAPlayedMatchReachesTheLadderAndAnAmendmentMovesIt(t *testing.T) {
	t.Parallel()
	s := servicetest.StartSigning(t)
	studio := s.Studio("acme")
	ladders := seatlinev1connect.NewLadderServiceClient(s.API.RPC(studio.Key))
	ada, bob := studio.Commander("ada"), studio.Commander("bob", func(req *pb.CreateCommanderRequest) { req.Owner = "another" })
	adaAgent, bobAgent, match := ada.Agent(), bob.Agent(), studio.Play(ada.Seat("red", "lead"), bob.Seat("blue", "lead"))
	bobAgent.OK("game_ready", nil)
	adaAgent.Begin()
	match.Win("red")

	studio.Logged(match.ID())
	first := ok(t, ladders.GetLadder, &pb.GetLadderRequest{Game: tally, System: "elo", Wait: true, PageSize: 1})
	require.Len(t, first.GetRungs(), 1)
	assert.Equal(t, "ada", first.GetRungs()[0].GetEntrant().GetName())
	second := ok(t, ladders.GetLadder, &pb.GetLadderRequest{Game: tally, System: "elo", PageToken: first.GetNextPageToken()})
	require.Len(t, second.GetRungs(), 1)
	assert.EqualValues(t, 2, second.GetRungs()[0].GetPlace())
	assert.InDelta(t, 1484, second.GetRungs()[0].GetRating().GetShown(), 0)

	ok(t, studio.Logs().AmendVerdict, &pb.AmendVerdictRequest{Match: match.ID(), Verdict: &pb.Verdict{Pool: new("cup")}})
	assert.Equal(t, []string{"cup"}, ok(t, ladders.ListLadders, &pb.ListLaddersRequest{Game: tally, Wait: true}).GetPools())
	record := ok(t, ladders.GetEntrantRecord, &pb.GetEntrantRecordRequest{Game: tally, Entrant: bob.GetId()})
	assert.EqualValues(t, 1, record.GetRecord().GetRated().GetLosses())
	require.Len(t, record.GetPools(), 1)
	assert.Len(t, record.GetPools()[0].GetRatings(), 3)

	ctx := t.Context()
	refused(t, errOf(ladders.GetLadder(ctx, &pb.GetLadderRequest{Game: tally, System: "glicko"})), invalid, "weng-lin")
	refused(t, errOf(ladders.GetLadder(ctx, &pb.GetLadderRequest{Game: tally, Pool: "No Pool"})), invalid, "pool")
	refused(t, errOf(ladders.GetLadder(ctx, &pb.GetLadderRequest{Game: tally, PageToken: "YWJj"})), invalid, "token")
	refused(t, errOf(ladders.GetLadder(ctx, &pb.GetLadderRequest{Game: "chess"})), notFound)

	rival := seatlinev1connect.NewLadderServiceClient(s.API.RPC(s.Studio("rival").Key))
	assert.Empty(t, ok(t, rival.GetLadder, &pb.GetLadderRequest{Game: tally, Pool: "cup", Wait: true}).GetRungs())
	refused(t, errOf(rival.GetEntrantRecord(ctx, &pb.GetEntrantRecordRequest{Game: tally, Entrant: bob.GetId()})), notFound)
}
