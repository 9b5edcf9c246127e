package game_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	pb "github.com/seatline/seatline/gen/seatline/v1"
)

func watch(team string, every int64) *pb.Command {
	return &pb.Command{Kind: &pb.Command_Watch{Watch: &pb.Watch{Team: team, Every: every}}}
}

func (r *remote) views() (texts []string) {
	for _, v := range gather(r.now().frames, (*pb.Frame).GetViews) {
		texts = append(texts, strings.Trim(v.GetData(), `"`))
	}
	return texts
}

func TestViewsComeAtOnceWhenDueAndAtTheEnd(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		tb, w := r.seatWorld(request("realtime", "bot"))
		w.endAt = 7
		tb.do(start())
		tb.ticks(1)
		tb.do(watch("red", 3), watch("", 2))
		tb.ticks(2)
		tb.do(watch("", 0))
		tb.ticks(6)
		assert.Equal(t, []string{"red 1 0", "all 1 0", "all 2 0", "red 3 0", "red 6 0", "red 7 0"}, tb.views())
	})
}

func TestALockstepViewFollowsAMoveAndEndsWithItsEpoch(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		tb, _ := r.seatWorld(request("lockstep", "agent"))
		tb.do(standing("red", "s", 1), watch("red", 100), start())
		tb.do(apply("red", "e4"))
		tb.do(apply("red", "cheat"))
		tb.takeOver(standing("red", "s", 1), start(), apply("red", "d4"))
		tb.ticks(2)
		assert.Equal(t, []string{"red 0 0", "red 0 1"}, tb.views())
	})
}

func TestAGameWithNoViewSaysSoOnce(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		tb := r.seat("realtime", "bot")
		tb.do(start(), watch("red", 1))
		tb.ticks(3)
		assert.Empty(t, tb.views())
		assert.Len(t, r.log.lines("add View or ObserverView"), 1)
	})
}
