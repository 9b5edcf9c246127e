package game

import (
	"log/slog"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"

	pb "github.com/seatline/seatline/gen/seatline/v1"
)

type unit struct {
	ID   int    `json:"id"`
	X    int    `json:"x"`
	Y    int    `json:"y"`
	HP   int    `json:"hp"`
	Kind string `json:"kind"`
}

// army costs nothing itself, so the benchmark measures the SDK alone.
type army struct{ observation any }

func (army) Step()                                     {}
func (a army) Observe(Seat, int64, []string) any       { return a.observation }
func (army) Apply(Seat, jsontext.Value, Context) error { return nil }
func (army) Events(Seat, int64) []any                  { return nil }
func (army) Outcome(string) Outcome                    { return Running }
func (army) Report(string) any                         { return struct{}{} }
func (army) SetSeatInfo(Seat, SeatInfo)                {}

// BenchmarkFrame is a whole tick of four seats, each with an intent in and a 2 KB observation out:
// the downlink's bookkeeping, Tick, and marshalling the uplink.
func BenchmarkFrame(b *testing.B) {
	units := make([]unit, 42)
	for i := range units {
		units[i] = unit{ID: 100 + i, X: 10 + i, Y: 90 - i, HP: 100, Kind: "archer"}
	}
	text, err := encode(units)
	require.NoError(b, err)
	require.GreaterOrEqual(b, len(text), 2048)

	b.Run("structs", func(b *testing.B) { benchmarkFrame(b, army{units}) })
	b.Run("raw", func(b *testing.B) { benchmarkFrame(b, army{jsontext.Value(text)}) })
}

func benchmarkFrame(b *testing.B, adapter Adapter) {
	match := &pb.Match{Id: "m"}
	opening := []*pb.Command{{Kind: &pb.Command_Start{}}}
	var intents []*pb.Command
	for _, team := range []string{"a", "b", "c", "d"} {
		seat := &pb.Seat{Team: team, Role: "lead"}
		match.Seats = append(match.Seats, &pb.SeatState{Seat: seat, Controller: "agent", Driver: "policy"})
		opening = append(opening, &pb.Command{Kind: &pb.Command_Observe{Observe: &pb.Observe{Seat: seat, Standing: true, Every: 1}}})
		intents = append(intents, &pb.Command{Kind: &pb.Command_Apply{Apply: &pb.Apply{Seat: seat, Intent: `{"kind":"hold"}`, Source: "policy"}}})
	}
	ch := newChannel("m", DefaultBufferBytes, slog.Default(), func() {})
	m := newMatch(&pb.CreateMatchResponse{Match: match}, Definition{}, ch)
	m.adapter = adapter

	var n int64
	var wire []byte
	b.ReportAllocs()
	for commands := opening; b.Loop(); commands = intents {
		for _, c := range commands {
			n++
			c.N = n
		}
		ch.receive(&pb.MatchDownlink{Epoch: 1, Commands: commands, Received: m.tick, Durable: m.tick}, time.Now())
		require.NoError(b, m.Tick())
		up, _ := ch.uplink(time.Now(), uplinkBytes)
		wire, _ = proto.MarshalOptions{}.MarshalAppend(wire[:0], up)
	}
	require.Greater(b, len(wire), 4*2048)
}
