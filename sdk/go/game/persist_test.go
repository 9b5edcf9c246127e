package game_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/sdk/go/game"
)

func persistent(kinds ...string) *pb.CreateMatchRequest {
	req := request("realtime", kinds...)
	req.Persistent, req.DigestTicks = &pb.Persistence{CheckpointTicks: 4, EpisodeTicks: 5}, new(int64(2))
	return req
}

func TestAPersistentMatchSavesAndReportsButNeverEnds(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		tb, w := r.seatWorld(persistent("agent"))
		w.endAt = 1
		tb.with(func(r *remote) { r.forgetful = true })
		tb.do(start(), watch("red", 1))
		tb.ticks(5)
		tb.takeOver(start()) // The frames go again, without their views.
		tb.ticks(2)

		frames := tb.now().frames
		assert.Empty(t, gather(frames, (*pb.Frame).GetOutcomes))
		assert.Equal(t, []string{
			"0 red seat agent live", "2 digest 0000000000000200", "4 digest 0000000000000400", "4 red seat agent live", "6 digest 0000000000000600",
		}, tb.record())
		at := slices.IndexFunc(frames, func(f *pb.Frame) bool { return f.GetCheckpoint() != nil })
		saved := frames[at].GetCheckpoint()
		assert.JSONEq(t, `{"Tick":4,"Applied":[]}`, string(saved.GetData()))
		assert.Equal(t, fmt.Sprintf("%x", sha256.Sum256(saved.GetData())), saved.GetSha256())
		assert.NotNil(t, frames[at+1].GetEntries()[0].GetSeat())
		assert.True(t, proto.Equal(&pb.Episode{
			Number: 1, Tick: 5, Teams: []*pb.TeamOutcome{{Team: "red", Outcome: "running", Report: `{"at":5}`}},
		}, frames[at+2].GetEpisode()))
	})
}

func TestAWorldOutlivesASaveThatFails(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		tb, w := r.seatWorld(persistent("agent"))
		w.saveErr = errors.New("no ink")
		tb.do(start())
		tb.ticks(4)
		w.saveErr, w.applied = nil, []string{strings.Repeat("x", 2<<20)}
		tb.ticks(4)
		w.applied = []string{strings.Repeat("x", 2<<20-100)}
		tb.ticks(5)
		require.Len(t, tb.now().checkpoints(), 1)
		assert.Len(t, r.log.lines("no ink"), 1)
		assert.Len(t, r.log.lines("the most is 2097152"), 1)
	})
}

func TestAPersistentMatchNeedsASaver(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		_, err := r.client.CreateMatch(t.Context(), persistent("agent"), potDefinition)
		require.ErrorIs(t, err, game.ErrNoSaver)
		assert.Equal(t, "aborted", r.service.remote("m1").now().result.GetDisposition())
	})
}
