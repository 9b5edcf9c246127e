package matches_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/matches"
)

// schedule sends one step of some intents for each pair of a tick and a count.
func (r *rig) schedule(key string, pairs ...int) (matches.Scheduled, error) {
	req := matches.SequenceRequest{Caller: r.caller(), Key: key}
	for pair := range slices.Chunk(pairs, 2) {
		req.Steps = append(req.Steps, matches.Step{In: int64(pair[0]), Intents: slices.Repeat([][]byte{[]byte(step(pair[0]))}, pair[1])})
	}
	return finish(r, begin(func() (matches.Scheduled, error) { return r.Sequence(r.t.Context(), req) }))
}

func TestASequenceCannotOutrunTheSeatsRate(t *testing.T) {
	richly(t, func(r *rig) { // ten a second, which is one a tick, with a burst of four
		r.begin()
		for _, pairs := range [][]int{{0, 4, 1, 2}, {500, 4, 502, 3}} {
			scheduled, err := r.schedule(fmt.Sprint(pairs), pairs...)
			require.NoError(t, err)
			require.Equal(t, "rate_limited", scheduled.Code)
			require.Nil(t, r.game.sequence)
		}
		scheduled, err := r.schedule("fits", 1, 4, 4, 3)
		require.NoError(t, err)
		require.True(t, scheduled.OK)
		require.Equal(t, []string{"rate_limited"}, r.act("", step(1)), "what the sequence needs is spoken for")
	})
}

func TestARunningSequenceKeepsItsAgentPresent(t *testing.T) {
	richly(t, func(r *rig) {
		r.begin()
		scheduled, err := r.schedule("k", 800, 1)
		require.NoError(t, err)
		r.hold()
		r.play(time.Minute)
		require.Equal(t, "live", r.game.seat.GetDriver())
		sent := r.game.sequence
		again, err := r.schedule("k", 800, 1)
		require.NoError(t, err)
		require.Equal(t, scheduled, again)
		require.Same(t, sent, r.game.sequence, "a repeat at a new holder is not sent again")

		r.play(31 * time.Second)
		r.game.apply(&pb.Input{Seat: lead.Proto(), Intent: step(13), Source: "agent", Sequence: sent.GetRef()})
		r.game.tell("done")
		r.exchange()
		require.Equal(t, "bot", r.game.seat.GetDriver())
		r.requireJSON(`{"id":"`+scheduled.ID+`","state":"done","applied":0,"rejected":1,"lastRejected":{"ok":false,"code":"game","gameCode":"blocked"}}`,
			must(r, r.waiting(0)).News.Sequence)
		require.Zero(t, must(r, r.waiting(0)).News.Sequence)
	})
}

func TestAStreamIsRenderedOnlyWhileItIsRead(t *testing.T) {
	richly(t, func(r *rig) {
		r.begin()
		next := func() (matches.WaitResult, error) {
			return r.Wait(r.t.Context(), matches.WaitRequest{Caller: r.caller(), Millis: 10_000, SawStart: true, Stream: true})
		}
		require.Equal(t, []int64{2, 4}, []int64{must(r, next).News.Tick, must(r, next).News.Tick}, "five a second at ten ticks a second")
		r.play(time.Second)
		require.JSONEq(t, `{"tick":14,"signals":{"inbox":[],"sent":[]}}`, string(must(r, next).News.Observation), "a slow reader gets the newest")
		r.play(3 * time.Second)
		require.Zero(t, r.game.stream.GetEvery())
	})
}
