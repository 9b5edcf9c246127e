package linktest_test

import (
	"errors"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	st "github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/sdk/go/game"
)

func TestAWorldOutlivesItsProcess(t *testing.T) {
	t.Parallel()
	s := st.Start(t)
	studio := open(s)
	old := studio.PlayFull(&pb.CreateMatchRequest{
		Persistent: &pb.Persistence{CheckpointTicks: 4, Checkpoints: 2, EpisodeTicks: 5}, DigestTicks: new(int64(1)),
		Assignments: []*pb.Assignment{redHuman("lead"), busy("blue")},
	})
	require.NoError(t, submit(t, old, redLead, add(7)))
	st.Eventually(t, "the start of the record is dropped", func() bool {
		kept, err := studio.Matches.ListCheckpoints(t.Context(), &pb.ListCheckpointsRequest{Match: old.ID()})
		require.NoError(t, err)
		return len(kept.GetCheckpoints()) == 2 && kept.GetCheckpoints()[1].GetTick() > 8
	})

	next := studio.Via(s.API, game.GRPC)
	match, err := next.Attach(t.Context(), old.ID(), st.FullDefinition)
	require.NoError(t, err)
	from, g := match.Ticks(), next.Run(match)
	st.Eventually(t, "the last process is fenced", func() bool {
		_, err := old.Result()
		return errors.Is(err, game.ErrReplaced)
	})
	st.Eventually(t, "a later episode is stored", func() bool {
		res, err := studio.Matches.ListEpisodes(t.Context(), &pb.ListEpisodesRequest{Match: old.ID()})
		require.NoError(t, err)
		return res.GetEpisodes()[0].GetTick() > from
	})
	g.Do(func(s *st.State) { assert.Equal(t, 7, s.Scores["red"]) })
}

// afterATurn is a match that awaits red's human, who has scored 9.
func afterATurn(t *testing.T, studio *st.Studio) *st.Game {
	g := studio.PlayFull(&pb.CreateMatchRequest{
		Clock: "lockstep", Options: `{"turns":true}`, Teams: []string{"red", "blue"}, Assignments: []*pb.Assignment{redHuman("lead")},
	})
	require.NoError(t, submit(t, g, redLead, add(9)))
	return g
}

func TestASleepingTurnWakesForAHumanAndForARuling(t *testing.T) {
	t.Parallel()
	for _, carrier := range []game.Carrier{game.WebSocket, game.GRPC, game.Unary} {
		t.Run(string(carrier), func(t *testing.T) {
			t.Parallel()
			s := st.StartSleepy(t, 100*time.Millisecond)
			studio := open(s).Via(s.API, carrier)
			moved, g := afterATurn(t, studio), afterATurn(t, studio)
			studio.UntilAsleep(moved.ID())
			require.NoError(t, submit(t, moved, redLead, st.Args{"kind": "finish"}))
			assert.EqualValues(t, 2, moved.End().GetTicks())

			studio.UntilAsleep(g.ID())
			pending, err := g.Forfeit(t.Context(), "blue")
			require.NoError(t, err)
			assert.False(t, pending, "the game heard that it was wanted")
			assert.Equal(t, "win", g.End().GetTeams()[0].GetOutcome())
		})
	}
}

func TestARestartedGameAttachesWhenItIsWanted(t *testing.T) {
	t.Parallel()
	s := st.StartSleepy(t, 100*time.Millisecond)
	studio := open(s)
	g := afterATurn(t, studio)
	studio.UntilAsleep(g.ID())
	g.Close()

	wanted := make(chan string, 60)
	client, err := game.Dial(game.Config{URL: s.API.URL, Key: studio.Key, Log: s.Log, OnWanted: func(id string) { wanted <- id }})
	require.NoError(t, err)
	defer client.Close()
	var ruling sync.WaitGroup
	defer ruling.Wait()
	ruling.Go(func() {
		_, err := g.Forfeit(t.Context(), "blue")
		assert.NoError(t, err)
	})
	st.Eventually(t, "the match is wanted", func() bool { return len(wanted) > 0 })
	match, err := client.Attach(t.Context(), <-wanted, st.FullDefinition)
	require.NoError(t, err)
	red := studio.Run(match).End().GetTeams()[0]
	assert.Equal(t, "win", red.GetOutcome())
	assert.JSONEq(t, `{"score":9}`, red.GetReport())
}
