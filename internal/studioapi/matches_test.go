package studioapi_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/encoding/protojson"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/internal/store/db"
	"github.com/seatline/seatline/sdk/go/game"
)

func running(s *servicetest.State) bool { return s.Tick > 0 }

func TestMatchesAreListedFromTheNewest(t *testing.T) {
	_, studio := start(t)
	a, b, c := studio.Create().GetId(), studio.Create().GetId(), studio.Create().GetId()
	abort(t, studio, b)
	list := func(open bool) (ids []string) {
		for req := (&pb.ListMatchesRequest{Game: tally, Open: open, PageSize: 1}); ; {
			page := ok(t, studio.Matches.ListMatches, req)
			require.Len(t, page.GetMatches(), 1)
			ids = append(ids, page.GetMatches()[0].GetId())
			if req.PageToken = page.GetNextPageToken(); req.PageToken == "" {
				return ids
			}
		}
	}
	assert.Equal(t, []string{c, b, a}, list(false))
	assert.Equal(t, []string{c, a}, list(true))
	refused(t, errOf(studio.Matches.ListMatches(t.Context(), &pb.ListMatchesRequest{Game: "chess"})), notFound)
}

func TestAMatchStartsWithoutItsAgentWhenToldOrAtItsDeadline(t *testing.T) {
	_, studio := start(t)
	away := guest("red", "lead", "p1")
	away.Settings = &pb.Settings{BotLevel: new("busy")}
	told := studio.Play(away)
	studio.PlayMatch(&pb.CreateMatchRequest{Assignments: []*pb.Assignment{away}, ReadySeconds: new(int32(1))}).Until("it runs", running)
	assert.Equal(t, "waiting", studio.Match(told.ID()).GetState())

	ok(t, studio.Matches.StartMatch, &pb.StartMatchRequest{Match: told.ID()})
	told.Until("the bot stands in", func(s *servicetest.State) bool { return len(s.Applied) > 0 })
	assert.Equal(t, game.SourceFallback, told.Applied()[0].Source)
	assert.Equal(t, "running", studio.Match(told.ID()).GetState())
}

func TestAnAbortCanBeRepeatedAndChangesNoResult(t *testing.T) {
	_, studio := start(t)
	match := studio.Play(guest("red", "lead", "p1"))
	for range 2 {
		assert.Equal(t, "aborted", abort(t, studio, match.ID()).GetDisposition())
	}
	assert.Equal(t, "aborted", match.End().GetDisposition(), "the game hears of it")
	refused(t, errOf(studio.Matches.StartMatch(t.Context(), &pb.StartMatchRequest{Match: match.ID()})), conflict, "ended")
	refused(t, errOf(studio.Matches.RotateSeatToken(t.Context(), &pb.RotateSeatTokenRequest{Match: match.ID(), Seat: redLead})), conflict, "ended")

	won := studio.Play()
	won.Until("it runs", running)
	ticks := won.Win("blue").GetTicks()
	assert.JSONEq(t, fmt.Sprintf(`{"disposition":"final","attestedBy":"server","ticks":"%d","teams":[
		{"team":"red","outcome":"loss","rank":2,"report":"{\"score\":0}"},{"team":"blue","outcome":"win","rank":1,"report":"{\"score\":0}"}]}`, ticks),
		protojson.Format(abort(t, studio, won.ID())))
}

func TestUpdateSeatChangesABotsLevelAndNothingElseOfIt(t *testing.T) {
	_, studio := start(t)
	match := studio.Play(&pb.Assignment{Team: "blue", Role: "lead", Kind: "none"})
	update := func(seat *pb.Seat, settings *pb.Settings) error {
		return errOf(studio.Matches.UpdateSeat(t.Context(), &pb.UpdateSeatRequest{Match: match.ID(), Seat: seat, Settings: settings}))
	}
	busy := &pb.Settings{BotLevel: new("busy")}
	refused(t, update(redLead, &pb.Settings{BotLevel: new("god")}), invalid, "settings.botLevel")
	refused(t, update(redLead, &pb.Settings{Scopes: &pb.Scopes{}}), notFound, "only botLevel")
	refused(t, update(&pb.Seat{Team: "blue", Role: "lead"}, busy), notFound)
	refused(t, update(nil, busy), notFound)
	refused(t, errOf(studio.Matches.RotateSeatToken(t.Context(), &pb.RotateSeatTokenRequest{Match: match.ID(), Seat: redLead})), notFound, "agent's seat")

	require.NoError(t, update(redLead, busy))
	match.Until("the bot is busy", func(s *servicetest.State) bool { return s.Scores["red"] > 0 })
}

func TestTheRecordHasEveryIntentThatReachedTheGame(t *testing.T) {
	_, studio := start(t)
	ada := studio.Commander("ada")
	agent, match := ada.Agent(), studio.Play(ada.Seat("red", "lead"))
	agent.Begin()
	agent.OK("game_act", servicetest.Add(2, 101, 13))
	match.Win("red")
	record := fmt.Sprint(studio.Record(match.ID()))
	assert.Regexp(t, `"red","lead","seat",\{"controller":"agent".*"red","lead","intent",\{"kind":"add","n":2\},"agent"\].*"n":13`, record)
	assert.NotContains(t, record, `"n":101`)
	assert.NotContains(t, record, servicetest.Owner)
}

func TestALongRecordComesInPages(t *testing.T) {
	s, studio := start(t)
	match := studio.Create().GetId()
	var want []string
	for first := int64(0); first < 300; first += 2 {
		a, b := fmt.Sprintf("[%d]", first), fmt.Sprintf("[%d]", first+1)
		want = append(want, a, b)
		require.NoError(t, s.Store.For(studio.Tenant).SaveRecordChunk(t.Context(), db.SaveRecordChunkParams{Match: match, First: first, Entries: a + "\n" + b + "\n"}))
	}
	assert.NotEmpty(t, ok(t, studio.Matches.GetRecord, &pb.GetRecordRequest{Match: match}).GetNextPageToken())
	assert.Equal(t, want, studio.Record(match))
	refused(t, errOf(studio.Matches.GetRecord(t.Context(), &pb.GetRecordRequest{Match: match, PageToken: "next"})), invalid, "pageToken")
}
