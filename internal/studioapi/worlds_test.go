package studioapi_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/sdk/go/game"
)

func TestAPersistentWorldRollsItsWindowAndOutlivesItsGame(t *testing.T) {
	s, studio := startFull(t)
	scout := studio.Commander("Scout")
	match := studio.PlayFull(&pb.CreateMatchRequest{
		Assignments: []*pb.Assignment{scout.Seat("red", "lead")}, Persistent: &pb.Persistence{CheckpointTicks: 5, Checkpoints: 2, EpisodeTicks: 10},
	})
	agent := scout.Agent()
	agent.Begin()
	agent.OK("game_act", servicetest.Add(7))
	assert.Equal(t, 7.0, agent.WaitFor("episode.number", 2.0).Get("episode.report.score"))
	refused(t, errOf(studio.Matches.EndMatch(t.Context(), &pb.EndMatchRequest{Match: match.ID(), Draw: true})), conflict, "no outcome")

	agent.OK("game_act", servicetest.Add(2))
	attached, err := studio.Via(s.API, game.WebSocket).Attach(t.Context(), match.ID(), servicetest.FullDefinition)
	require.NoError(t, err)
	<-match.Done()
	_, err = match.Result()
	require.ErrorIs(t, err, game.ErrReplaced)

	kept := ok(t, studio.Matches.ListCheckpoints, &pb.ListCheckpointsRequest{Match: match.ID()}).GetCheckpoints()
	require.Len(t, kept, 2)
	assert.True(t, strings.HasPrefix(studio.Record(match.ID())[0], fmt.Sprintf(`[%d,"red","lead","seat"`, kept[1].GetTick())), "the record begins at the oldest")
	refused(t, errOf(studio.Matches.GetRecord(t.Context(), &pb.GetRecordRequest{Match: match.ID(), Checkpoint: 5})), notFound, "no checkpoint at that tick")
	page := ok(t, studio.Matches.ListEpisodes, &pb.ListEpisodesRequest{Match: match.ID(), PageSize: 1})
	older := ok(t, studio.Matches.ListEpisodes, &pb.ListEpisodesRequest{Match: match.ID(), PageToken: page.GetNextPageToken()})
	assert.Equal(t, page.GetEpisodes()[0].GetNumber()-1, older.GetEpisodes()[0].GetNumber())

	studio.Run(attached)
	assert.Equal(t, true, agent.OK("game_act", servicetest.Add(1)).Get("acks.0.ok"))
	assert.Equal(t, 10.0, agent.OK("game_observe", nil).Get("observation.score"))
}
