package hosted_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	st "github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/sdk/go/game"
)

// stoppedWorld plays a world until its seed's record is gone, stops its worker, and returns its checkpoints' ticks, newest first.
func stoppedWorld(t *testing.T, s *st.Service) (studio *st.Studio, id string, ticks []int64) {
	studio = publishYard(t, s, yard(""))
	id = startYard(t, studio, &pb.CreateMatchRequest{
		Teams: []string{"west"}, DigestTicks: new(int64(1)), Persistent: &pb.Persistence{CheckpointTicks: 5, Checkpoints: 3},
	})
	st.Eventually(t, "the window rolls", func() bool { return studio.Match(id).GetTick() > 20 })
	s.Worker.Stop()
	list, err := studio.Matches.ListCheckpoints(t.Context(), &pb.ListCheckpointsRequest{Match: id})
	require.NoError(t, err)
	for _, c := range list.GetCheckpoints() {
		ticks = append(ticks, c.GetTick())
	}
	require.Len(t, ticks, 3)
	return studio, id, ticks
}

func damage(t *testing.T, s *st.Service, statement string, args ...any) {
	conn, err := pgx.Connect(t.Context(), s.DatabaseURL)
	require.NoError(t, err)
	defer conn.Close(context.Background())
	_, err = conn.Exec(t.Context(), statement, args...)
	require.NoError(t, err)
}

func TestAWorldIsRebuiltFromItsNewestWholeCheckpoint(t *testing.T) {
	t.Parallel()
	s := st.Start(t)
	studio, id, ticks := stoppedWorld(t, s)
	damage(t, s, `UPDATE checkpoints SET data = data || ' ' WHERE tick = $1`, ticks[0])
	damage(t, s, `UPDATE checkpoints SET data = $2, sha256 = encode(sha256($2), 'hex') WHERE tick = $1`, ticks[1], []byte(`{"tick":1,"state":{"spoilt":true}}`))
	_, err := game.Verify(t.Context(), releaseOf(t, yard("")), exported(t, studio, id))
	require.ErrorContains(t, err, fmt.Sprintf("the checkpoint at tick %d is damaged", ticks[0]))

	// The rebuild is held to a digest at every tick, and the game draws on Math.random.
	s.AddWorker()
	st.Eventually(t, "the world goes on", func() bool {
		require.Nil(t, studio.Match(id).GetResult())
		return studio.Match(id).GetTick() > ticks[0]+20
	})
	var named []int64
	for _, w := range studio.Match(id).GetWithheld() {
		assert.Equal(t, []string{"checkpoint", "damaged"}, []string{w.GetOutput(), w.GetSchemaCode()})
		named = append(named, w.GetTick())
	}
	assert.Equal(t, ticks[:2], named)

	_, err = studio.Matches.AbortMatch(t.Context(), &pb.AbortMatchRequest{Match: id})
	require.NoError(t, err)
	agreed, err := game.Verify(t.Context(), releaseOf(t, yard("")), exported(t, studio, id))
	require.NoError(t, err)
	assert.Equal(t, 2, agreed.Checkpoints)
}

func TestAWorldWithNoWholeCheckpointEndsAndSaysWhy(t *testing.T) {
	t.Parallel()
	s := st.Start(t)
	studio, id, ticks := stoppedWorld(t, s)
	damage(t, s, `UPDATE checkpoints SET data = data || ' '`)
	s.AddWorker()
	result := resultOf(t, studio, id)
	assert.Equal(t, "interrupted", result.GetDisposition())
	for _, tick := range ticks {
		assert.Contains(t, result.GetFailure(), fmt.Sprintf("the checkpoint at tick %d is damaged", tick))
	}
}

func TestAWorldNeedsSaveAndLoad(t *testing.T) {
	t.Parallel()
	studio := publishYard(t, st.Start(t), yard("delete game.load"))
	result := resultOf(t, studio, startYard(t, studio, &pb.CreateMatchRequest{Persistent: &pb.Persistence{}}))
	assert.Zero(t, result.GetTicks())
	assert.Equal(t, "missing_export: createGame: the match is persistent, so the game needs the methods save and load", result.GetFailure())
}
