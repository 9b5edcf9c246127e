package game_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"google.golang.org/protobuf/proto"

	pb "github.com/seatline/seatline/gen/seatline/v1"
)

// steps is a sequence for red. Each step is "in word word ...".
func steps(ref string, tune func(*pb.Sequence), texts ...string) *pb.Command {
	q := &pb.Sequence{Seat: wireSeat("red"), Ref: ref}
	for _, text := range texts {
		words, step := strings.Fields(text), &pb.Step{}
		step.In, _ = strconv.ParseInt(words[0], 10, 64)
		for _, word := range words[1:] {
			step.Intents = append(step.Intents, strconv.Quote(word))
		}
		q.Steps = append(q.Steps, step)
	}
	if tune != nil {
		tune(q)
	}
	return &pb.Command{Kind: &pb.Command_Sequence{Sequence: q}}
}

func onShout(q *pb.Sequence) { q.CancelOn = []string{"shout"} }

func TestASequenceIsExactToTheTickAndOutlivesItsEpoch(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		tb := r.seat("realtime", "agent", "bot")
		tb.game.script = map[int64]any{5: "bot"}
		tb.do(start())
		tb.ticks(2)
		tb.do(steps("q", nil, "0 a", "3 cheat b", "6 c"))
		tb.ticks(2)
		tb.takeOver(start())
		tb.ticks(8)
		assert.Equal(t, []string{
			"2 red sequence q running", `2 red agent "a" q`, `5 red agent "cheat" q game not_allowed`, `5 red agent "b" q`,
			`5 blue bot "bot"`, `8 red agent "c" q`, "8 red sequence q done",
		}, tb.inputs())
	})
}

func TestASequenceIsReplacedEmptiedOrLate(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		tb := r.seat("realtime", "agent")
		tb.do(start())
		tb.ticks(2)
		tb.do(steps("a", nil, "1 x"), steps("late", func(q *pb.Sequence) { q.Lapses = 1 }, "0 x"), steps("b", nil, "1 x"), steps("none", nil))
		tb.ticks(3)
		assert.Equal(t, []string{
			"2 red sequence a running", "2 red sequence late expired", "2 red sequence a replaced",
			"2 red sequence b running", "2 red sequence b replaced", "2 red sequence none done",
		}, tb.inputs())
	})
}

func TestOnlyALaterEventCancelsASequence(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		tb := r.seat("realtime", "agent", "bot")
		tb.game.noisy, tb.game.script = true, map[int64]any{2: "shout"}
		tb.do(start(), apply("red", "shout"), steps("q", onShout, "2 a", "3 b"))
		tb.ticks(5)
		tb.do(steps("own", onShout, "0 shout c", "0 d"))
		assert.Equal(t, []string{"shout", "a", "shout", "shout", "c"}, tb.game.applied)
		assert.Equal(t, []string{"3 red sequence q canceled shout", "5 red sequence own canceled shout"}, only(tb.record(), "canceled"))
	})
}

func TestASequenceStopsWithItsAuthority(t *testing.T) {
	live := func() *pb.SeatState { return seatState("red", "agent", "live") }
	for name, lose := range map[string]*pb.Command{
		"tenure":     changed(live(), func(s *pb.SeatState) { s.Tenure = 1 }),
		"controller": seatCommand(seatState("red", "human", "human")),
		"scope":      changed(live(), func(s *pb.SeatState) { s.Settings.Scopes = &pb.Scopes{Granted: []string{"policy"}} }),
		"team":       apply("red", "resign"),
		"link":       nil,
	} {
		t.Run(name, func(t *testing.T) {
			contract(t, func(t *testing.T, r *rig) {
				tb := r.seat("realtime", "agent", "bot")
				tb.do(start(), steps("q", nil, "1 early", "70 late"))
				tb.ticks(2)
				if r.refuse(lose == nil); lose != nil {
					tb.do(proto.CloneOf(lose), seatCommand(live()))
				}
				tb.ticks(80)
				r.refuse(false)
				tb.ticks(30)
				assert.Contains(t, tb.game.applied, "early")
				assert.Empty(t, only(tb.record(), "late"))
				assert.Len(t, only(tb.record(), "q stopped"), 1)
			})
		})
	}
}

func TestASequencePassesItsLockstepDecisions(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		tb := r.seat("lockstep", "agent")
		tb.do(standing("red", "s", 1), start())
		tb.do(steps("q", func(q *pb.Sequence) { q.Passes = true }, "0 a", "3 b"))
		tb.ticks(10)
		assert.Equal(t, []string{"0 red s 1", "4 red s 2"}, tb.asked())

		tb.do(steps("held", nil, "1 c"))
		tb.ticks(10)
		assert.Equal(t, []string{"a", "b"}, tb.game.applied, "without passes, the decision stays open")
	})
}
