package game_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/sdk/go/game"
)

// sends lists the seq of every frame that has arrived, repeats included.
func (r *remote) sends() (seqs []int64) {
	for _, f := range gather(r.now().uplinks, arrival.GetFrames) {
		seqs = append(seqs, f.GetSeq())
	}
	return seqs
}

func (r *remote) lastUplink() *pb.MatchUplink {
	uplinks := r.now().uplinks
	return uplinks[len(uplinks)-1].MatchUplink
}

func TestEachCarrierUsesItsOwnWire(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		r.seat("realtime", "agent")
		assert.Contains(t, r.service.wires, map[game.Carrier]string{
			game.WebSocket: "HTTP/1.1 /link/v1 ",
			game.GRPC:      "HTTP/2.0 /seatline.v1.LinkService/Stream application/grpc",
			game.Unary:     "HTTP/1.1 /seatline.v1.LinkService/Exchange application/json",
		}[r.carrier])
	})
}

func TestIdleMatchesSendOnlyHeartbeatsAndShareThem(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		began := time.Now()
		tb := r.seat("realtime", "agent")
		assert.Equal(t, began, tb.now().uplinks[0].at, "a new match is announced at once")
		other := r.seat("realtime", "agent")
		tb.send(start())
		other.send(start())
		for range 200 {
			pass(50 * time.Millisecond)
			require.NoError(t, tb.Tick())
			require.NoError(t, other.Tick())
		}
		pass(time.Second)

		assert.Equal(t, []int64{1}, tb.sends())
		uplinks, last := tb.now().uplinks, tb.lastUplink()
		assert.Equal(t, []int64{1, 2, 1, 200}, []int64{last.GetEpoch(), last.GetN(), last.GetNewest(), last.GetTick()})
		assert.Less(t, len(uplinks), 35)
		for i := 1; i < len(uplinks); i++ {
			assert.LessOrEqual(t, uplinks[i].at.Sub(uplinks[i-1].at), time.Second)
		}
		r.service.mu.Lock()
		defer r.service.mu.Unlock()
		assert.Len(t, r.service.uplinks[len(r.service.uplinks)-1].GetMatches(), 2)
	})
}

func TestRepeatedSkippedAndOutdatedCommandsAreNotTaken(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		tb := r.seat("realtime", "agent")
		tb.takeOver(start(), apply("red", "a"))
		tb.poll()
		numbered := func(n int64, word string) []*pb.Command {
			c := apply("red", word)
			c.N = n
			return []*pb.Command{c}
		}
		tb.inject(&pb.MatchDownlink{Epoch: 2, Commands: numbered(3, "repeated")})
		tb.inject(&pb.MatchDownlink{Epoch: 2, Commands: numbered(5, "skipped")})
		tb.inject(&pb.MatchDownlink{Epoch: 1, Commands: numbered(4, "outdated"), Error: &pb.LinkError{Code: "not_found"}})
		tb.poll()
		tb.do(apply("red", "b"))
		assert.Equal(t, []string{"a", "b"}, tb.game.applied)
		assert.Equal(t, []int64{1, 2, 3}, tb.sends(), "marks that fall within an epoch bring no frame back")
	})
}

func TestANewHolderGetsTheFramesThatWereNotDurable(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		tb := r.seat("realtime", "agent")
		tb.with(func(r *remote) { r.forgetful = true })
		tb.do(standing("red", "s", 1), start(), apply("red", "a"))
		tb.ticks(3)
		require.Len(t, tb.observations(), 4)

		// This one reaches the SDK but not yet the game, so the new holder must be made to wait for it.
		tb.send(apply("red", "b"))
		pass(50 * time.Millisecond)
		tb.takeOver(start())
		pass(2 * time.Second)
		assert.EqualValues(t, 1, tb.lastUplink().GetEpoch())

		confirmedAt := time.Now()
		require.NoError(t, tb.Poll())
		tb.ticks(3)
		uplinks := tb.now().uplinks
		first := uplinks[slices.IndexFunc(uplinks, func(a arrival) bool { return a.GetEpoch() == 2 })]
		assert.Equal(t, confirmedAt, first.at)
		assert.Equal(t, []int64{2, 6}, []int64{first.GetN(), first.GetNewest()})
		assert.Equal(t, []string{"0 red seat agent live", `0 red agent "a" a`, `3 red agent "b" b`}, tb.record())
		assert.Empty(t, tb.observations(), "the old standing request is void, and its observations are gone")
	})
}

func TestAtMost256FramesAreInFlightAndTheyGoAgainAfterTwoSeconds(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		tb := r.seat("realtime", "agent")
		tb.do(start())
		tb.with(func(r *remote) { r.deaf, r.uplinks = true, nil })
		tb.game.noisy = true
		for range 300 {
			require.NoError(t, tb.Tick())
		}
		pass(1900 * time.Millisecond)
		assert.Len(t, tb.sends(), 256)
		assert.EqualValues(t, 257, slices.Max(tb.sends()))
		assert.EqualValues(t, 301, tb.lastUplink().GetNewest())

		tb.with(func(r *remote) { r.deaf = false })
		pass(300 * time.Millisecond)
		assert.EqualValues(t, 301, tb.now().received)
	})
}

func TestBusyBringsTheFramesAgainAfterAPause(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		tb := r.seat("realtime", "agent")
		tb.with(func(r *remote) { r.deaf = true })
		tb.do(start(), apply("red", "a"))
		tb.with(func(r *remote) { r.deaf = false })
		tb.inject(&pb.MatchDownlink{Error: &pb.LinkError{Code: "busy"}})
		pass(200 * time.Millisecond)
		assert.Empty(t, tb.inputs())
		pass(200 * time.Millisecond)
		assert.Equal(t, []string{`0 red agent "a" a`}, tb.inputs())
	})
}

func TestAnOverflowDropsTheOldestFramesButNoOutcome(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		tb := r.seat("realtime", "agent", "bot")
		tb.do(start())
		r.refuse(true)
		tb.game.noisy, tb.game.endAt, tb.game.outcomes["blue"] = true, 100, game.Loss
		tb.ticks(100)
		r.refuse(false)
		result, err := tb.run(time.Minute)

		require.NoError(t, err)
		assert.Equal(t, `{"at":1}`, result.GetTeams()[0].GetReport())
		assert.True(t, tb.now().skipped)
		kept := tb.now().frames[1:]
		assert.EqualValues(t, 101, kept[len(kept)-1].GetSeq())
		assert.InDelta(t, 20, len(kept), 5, "about 1,000 bytes of frames were kept")
		assert.Len(t, r.log.lines("raise Config.BufferBytes"), 1)
	}, func(cfg *game.Config) { cfg.BufferBytes = 1000 })
}

func TestReceivedFramesGiveUpTheirObservations(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		tb := r.seat("realtime", "agent")
		tb.with(func(r *remote) { r.forgetful = true })
		tb.game.sight = func() any { return strings.Repeat("x", 2000) }
		tb.do(standing("red", "s", 1), start())
		tb.ticks(100)
		assert.Len(t, tb.observations(), 101)
		assert.Empty(t, r.log.lines("buffer is full"))
	}, func(cfg *game.Config) { cfg.BufferBytes = 10_000 })
}

func TestALargeTickIsSplitToFitTheUplink(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		tb := r.seat("realtime", "agent")
		tb.game.sight = func() any { return strings.Repeat(`"`, 400_000) }
		for i := range 6 {
			tb.send(observe(&pb.Observe{Seat: wireSeat("red"), Ref: fmt.Sprint(i)}))
		}
		tb.poll()
		assert.Len(t, tb.observations(), 6)
		assert.Empty(t, r.log.lines("reconnecting"))
	})
}

func TestNoUplinkHoldsMoreThan1024Matches(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, game.WebSocket)
		defer r.stop()
		r.setRoundTrip(time.Millisecond)
		for range 1030 {
			_, err := r.client.CreateMatch(t.Context(), request("realtime", "bot"), potDefinition)
			require.NoError(t, err)
		}
		r.cut() // a new connection announces all of its matches at once
		pass(200 * time.Millisecond)

		r.service.mu.Lock()
		defer r.service.mu.Unlock()
		var sizes []int
		for _, up := range r.service.uplinks {
			sizes = append(sizes, len(up.GetMatches()))
		}
		assert.ElementsMatch(t, []int{1024, 6}, sizes[len(sizes)-2:])
	})
}
