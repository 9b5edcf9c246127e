package game_test

import (
	"errors"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/sdk/go/game"
)

func TestAFaultEndsItsOwnMatchAlone(t *testing.T) {
	refuse := func(code string) func(*table) {
		return func(tb *table) {
			tb.inject(&pb.MatchDownlink{Error: &pb.LinkError{Code: code, Message: "the tick fell"}})
		}
	}
	brokenBot := seatState("red", "agent", "bot")
	brokenBot.Settings.BotLevel = proto.String("broken")
	for name, fault := range map[string]struct {
		cause func(*table)
		is    error
		says  string
	}{
		"adapter panic": {func(tb *table) { tb.send(apply("red", "panic")) }, game.ErrAdapter, "the board fell over"},
		"bot panic":     {func(tb *table) { tb.send(seatCommand(brokenBot)) }, game.ErrAdapter, "the bot tripped"},
		"bad outcome":   {func(tb *table) { tb.send(apply("red", "garble")) }, game.ErrAdapter, "it must be game.Running"},
		"unknown match": {refuse("not_found"), game.ErrNotFound, "create a new one"},
		"bad frame":     {refuse("bad_frame"), game.ErrBadFrame, "the tick fell"},
	} {
		t.Run(name, func(t *testing.T) {
			contract(t, func(t *testing.T, r *rig) {
				sick, well := r.seat("realtime", "agent"), r.seat("realtime", "agent")
				sick.do(start())
				fault.cause(sick)
				_, err := sick.run(time.Minute)
				assert.ErrorIs(t, err, fault.is)
				assert.ErrorContains(t, err, fault.says)
				assert.Equal(t, err, sick.Tick())
				assert.Len(t, only(r.log.lines(fault.says), "match=m1"), 1)

				well.send(start(), apply("red", "win"))
				_, err = well.run(time.Minute)
				assert.NoError(t, err)
				assert.Empty(t, r.log.lines("reconnecting"))
			})
		})
	}
}

func TestAnOutputThatIsNoJSONGoesAsNull(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		tb := r.seat("realtime", "agent")
		for _, value := range []any{math.Inf(1), jsontext.Value(`{"a":`), "\xff", strings.Repeat("x", 1<<20)} {
			tb.game.sight = func() any { return value }
			tb.do(observe(&pb.Observe{Seat: wireSeat("red")}))
		}
		require.Len(t, tb.observations(), 4)
		for _, o := range tb.observations() {
			assert.Equal(t, "null", o.GetData())
		}
		assert.Len(t, r.log.lines("Observe returned a value that cannot be sent"), 1)
	})
}

func TestAWithheldOutputIsLoggedWithItsPath(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		tb := r.seat("realtime", "agent")
		tb.do(&pb.Command{Kind: &pb.Command_Withheld{Withheld: &pb.Withheld{Output: "observation", Path: "you.hp", Expected: "0..9"}}},
			start())
		assert.Len(t, only(r.log.lines("path=you.hp"), "expected=0..9"), 1)
		assert.True(t, tb.Started())
	})
}

func TestARefusedKeySaysWhatToDo(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		tb := r.seat("realtime", "agent")
		r.service.revoked.Store(true)
		r.cut()
		_, err := tb.run(time.Minute)
		assert.ErrorIs(t, err, game.ErrKey)

		_, err = r.client.CreateMatch(t.Context(), request("realtime", "agent"), potDefinition)
		assert.ErrorIs(t, err, game.ErrKey)
	})
}

func TestAGameThatCannotBeMadeFreesItsSeats(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		def := potDefinition
		def.New = func(setup game.Setup) (game.Adapter, error) {
			if setup.Seed == 0 {
				panic("no map")
			}
			return nil, errors.New("bad options " + string(setup.Options))
		}
		req := request("realtime", "agent")
		_, err := r.client.CreateMatch(t.Context(), req, def)
		assert.ErrorContains(t, err, "no map")
		req.Seed = proto.Int64(7)
		_, err = r.client.CreateMatch(t.Context(), req, def)
		assert.ErrorContains(t, err, "bad options {}")
		assert.Equal(t, "aborted", r.service.remote("m1").now().result.GetDisposition())
		assert.Equal(t, "aborted", r.service.remote("m2").now().result.GetDisposition())
	})
}

func TestAbortAndCloseEndAMatch(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		aborted, left := r.seat("realtime", "agent"), r.seat("realtime", "agent")
		require.NoError(t, aborted.Abort(t.Context()))
		result, err := aborted.run(time.Second)
		require.NoError(t, err)
		assert.Equal(t, "aborted", result.GetDisposition())

		r.client.Close()
		assert.ErrorIs(t, left.Tick(), game.ErrClosed)
	})
}

func TestDialNamesEveryProblem(t *testing.T) {
	_, err := game.Dial(game.Config{URL: "localhost:8080", Carrier: "pigeon", BufferBytes: -1})
	for _, part := range []string{"with http:// or https://", "the key is empty", "choose websocket, grpc or unary", "BufferBytes is -1"} {
		assert.ErrorContains(t, err, part)
	}
}
