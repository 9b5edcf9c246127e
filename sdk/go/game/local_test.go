package game_test

import (
	"context"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/sdk/go/game"
)

// Package internal/hosted tests the rest of Local, against the service's own end of the link.
func TestALocalMatchStandsRatherThanDropAFrame(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var local *game.Local
		var received, durable, tick atomic.Int64
		seat := seatState("red", "bot", "bot")
		commands := []*pb.Command{seatCommand(seat), start()}
		commands[0].N, commands[1].N = 1, 2
		local = game.NewLocal(game.LocalConfig{
			Match: &pb.Match{Clock: "realtime", TickRate: 20, Seats: []*pb.SeatState{seat}},
			Send: func(_ context.Context, up *pb.MatchUplink) {
				assert.Zero(t, up.GetOldest())
				tick.Store(up.GetTick())
				received.Add(int64(len(up.GetFrames())))
				local.Receive(&pb.MatchDownlink{Epoch: 1, Commands: commands, Received: received.Load(), Durable: durable.Load()})
			},
		}, game.Definition{
			New: func(game.Setup) (game.Adapter, error) { return newProbe(), nil },
			Bot: func(game.Seat, string, int64) game.Bot {
				return game.BotFunc(func(any) []any { return []any{strings.Repeat("x", game.DefaultBufferBytes/64)} })
			},
		})
		ended := make(chan error)
		go func() {
			_, err := local.Run(t.Context())
			ended <- err
		}()

		pass(time.Minute)
		assert.EqualValues(t, 32, tick.Load(), "nothing is stored, and half of the buffer is full")
		durable.Store(received.Load())
		pass(time.Minute)
		assert.EqualValues(t, 64, tick.Load())
		local.Close()
		assert.ErrorIs(t, <-ended, game.ErrClosed)
	})
}
