package game_test

import (
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
)

const signal = `{"kind":"signal","signal":{"kind":"help"}}`

// boards gives red's inbox.
func boards(seq, until int64, inbox ...string) *pb.Command {
	board := &pb.Board{Seat: wireSeat("red")}
	for _, data := range inbox {
		board.Inbox = append(board.Inbox, &pb.Signal{Data: data, Until: until})
	}
	return &pb.Command{Kind: &pb.Command_Boards{Boards: &pb.Boards{Seq: seq, Boards: []*pb.Board{board}}}}
}

func TestNoSignalReachesApply(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		tb := r.seat("lockstep", "agent", "bot", "human")
		tb.game.script = map[int64]any{0: jsontext.Value(`{"kind":"\u0073ignal_update"}`)}
		direct, held, answered := apply("red", "r"), steps("q", nil, "0 x"), answer("red", 1)
		direct.GetApply().Intent, held.GetSequence().Steps[0].Intents[0], answered.GetAnswer().Intents = signal, signal, []string{signal}
		tb.do(standing("red", "s", 1), start())
		tb.do(direct, held, answered, apply("red", "signal"))
		submitted := tb.Submit(lead("green"), jsontext.Value(signal))
		tb.poll()
		require.NoError(t, <-submitted)
		tb.send(boards(tb.now().received, 0))
		tb.ticks(2)
		assert.Equal(t, []string{"signal"}, tb.game.applied, "only an object's kind counts")
		assert.Len(t, only(tb.record(), `{"kind":"signal`), 5)
	})
}

func TestBoardsReachBotsAndHumansUntilTheyExpire(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		tb, w := r.seatWorld(request("realtime", "bot"))
		tb.do(start(), boards(1, 2, "7"))
		tb.ticks(4)
		assert.Equal(t, []string{"0 [7]", "1 [7]"}, w.heard)
		assert.Equal(t, []string{"0 red [7] []", "2 red [] []"}, w.told)
	})
}

func TestLockstepStandsUntilItsSignalsAreJudged(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		tb := r.seat("lockstep", "bot", "agent")
		tb.game.script = map[int64]any{1: jsontext.Value(signal)}
		tb.do(standing("blue", "s", 2), start())
		tb.with(func(r *remote) { r.forgetful = true })
		tb.do(answer("blue", 1))
		tb.ticks(5)
		seq := tb.now().received
		tb.do(boards(seq, 9, "7"))

		// The new holder has not stored the signal, and its first boards are without it.
		tb.takeOver(boards(seq-1, 0), start())
		tb.ticks(5)
		assert.EqualValues(t, 2, tb.Ticks())
		tb.do(boards(seq, 9, "7"))
		tb.ticks(1)
		assert.Equal(t, []string{"2 [7]"}, tb.game.heard)
	})
}

func TestAJobsStrideEndsAtASignal(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		r.service.script = func(r *remote) { r.match.MaxTicks = 50 }
		tb := r.seat("lockstep", "bot")
		tb.game.script = map[int64]any{9: jsontext.Value(signal)}
		tb.do(start())
		tb.ticks(3)
		assert.EqualValues(t, 10, tb.Ticks())
		tb.do(boards(tb.now().received, 11, "7"))
		tb.ticks(1)
		assert.EqualValues(t, 50, tb.Ticks())
		assert.Equal(t, []string{"10 [7]"}, tb.game.heard)
	})
}

func TestASignalIsNoMove(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		p := newProbe()
		tb := r.seatWith(turnProbe{p}, p, "lockstep", "human", "human")
		tb.do(start())
		tb.Submit(lead("red"), jsontext.Value(signal))
		tb.poll()
		tb.do(boards(tb.now().received, 0))
		tb.ticks(3)
		assert.Zero(t, tb.Ticks())
	})
}

func TestAGameWithoutSignalsOwnsTheirKinds(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		r.service.script = func(r *remote) { r.match.Signals = false }
		tb := r.seat("realtime", "human")
		tb.do(start())
		tb.Submit(lead("red"), jsontext.Value(signal))
		tb.poll()
		assert.Equal(t, []string{signal}, tb.game.applied)
	})
}
