package game_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/sdk/go/game"
)

func watchDebug(every int64) *pb.Command {
	return &pb.Command{Kind: &pb.Command_WatchDebug{WatchDebug: &pb.WatchDebug{Every: every}}}
}

func (w *world) DebugView() any {
	switch w.tick {
	case 3:
		panic("the lamp fell over")
	case 4:
		return strings.Repeat("x", game.MaxDebugViewBytes)
	}
	return w.View("debug")
}

func TestTheDebugViewIsRenderedOnlyWhileAskedForAndItsFaultsEndNothing(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		tb, _ := r.seatWorld(request("realtime", "bot"))
		tb.do(start())
		tb.ticks(2)
		tb.do(watchDebug(1), watch("", 5))
		tb.ticks(2)
		tb.do(watchDebug(0))
		tb.ticks(2)
		assert.Equal(t, []string{
			"debug 2 0", "all 2 0", `{"debugViewError":"the lamp fell over"}`,
			`{"debugViewError":"it takes 262146 bytes, and the most is 262144"}`, "all 5 0",
		}, tb.views())
		for _, v := range gather(tb.now().frames, (*pb.Frame).GetViews) {
			assert.Equal(t, !strings.Contains(v.GetData(), "all"), v.GetDebug(), v.GetData())
		}
	})
}

func TestAGameWithNoDebugViewSaysSoOnce(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		tb := r.seat("realtime", "bot")
		tb.do(start(), watchDebug(1))
		tb.ticks(3)
		assert.Equal(t, []string{""}, tb.views())
	})
}
