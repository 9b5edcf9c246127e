package game_test

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/sdk/go/game"
)

func TestUntilStartTheGameStandsAndAnswersSingleRequests(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		tb := r.seat("realtime", "agent", "bot")
		tb.send(standing("red", "s", 1), observe(&pb.Observe{Seat: wireSeat("red"), Ref: "o", MatchData: true}))
		tb.ticks(100)

		assert.Zero(t, tb.Ticks())
		assert.False(t, tb.Started())
		require.Len(t, tb.observations(), 1)
		assert.Equal(t, "o", tb.observations()[0].GetRef())
		assert.Equal(t, `{"tick":0,"since":-1,"detail":[],"moves":0}`, tb.observations()[0].GetData())
		assert.Equal(t, `{"for":"red"}`, tb.observations()[0].GetMatchData())
		assert.Equal(t, []string{"0 red seat agent live", "0 blue seat bot bot"}, tb.record())
	})
}

func TestObservationsAreOfTheirFramesTick(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		tb := r.seat("realtime", "agent", "bot")
		tb.do(standing("red", "s", 3), start())
		tb.ticks(7)
		tb.send(standing("red", "", 0),
			observe(&pb.Observe{Seat: wireSeat("red"), Ref: "o", Since: proto.Int64(0), Detail: []string{"map"}}), apply("red", "go"))
		tb.ticks(10)

		var seen []string
		for _, f := range tb.now().frames[1:] {
			require.Len(t, f.GetObservations(), 1, "a tick with nothing to say has no frame")
			seen = append(seen, f.GetObservations()[0].GetRef()+f.GetObservations()[0].GetData())
		}
		assert.Equal(t, []string{
			`s{"tick":0,"since":-1,"detail":[],"moves":0}`, `s{"tick":3,"since":0,"detail":[],"moves":0}`,
			`s{"tick":6,"since":3,"detail":[],"moves":0}`, `o{"tick":8,"since":0,"detail":["map"],"moves":1}`,
		}, seen)
		assert.EqualValues(t, 8, tb.now().frames[4].GetTick())
	})
}

func TestEveryIntentIsReportedWithWhatBecameOfIt(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		tb := r.seat("realtime", "agent", "bot")
		state := seatState("red", "agent", "live")
		state.Settings.Mandate = &pb.Mandate{Limits: `{"calm":true}`}
		tb.do(seatCommand(state), start())
		tb.ticks(5)
		late, timely := apply("red", "late"), apply("red", "timely")
		late.GetApply().Lapses, timely.GetApply().Lapses, timely.GetApply().Decided = 4, 5, 2
		tb.do(late, timely, apply("red", "cheat"), apply("red", "fumble"), apply("nobody", "x"), &pb.Command{},
			apply("red", "resign"), apply("red", "after"))

		assert.Equal(t, []string{
			`5 red agent "late" late expired`, `5 red agent "timely" timely`, `5 red agent "cheat" cheat game not_allowed`,
			`5 red agent "fumble" fumble game`, `5 red agent "resign" resign`, `5 red agent "after" after game_over`,
		}, tb.inputs())
		assert.Equal(t, []string{"timely", "resign"}, tb.game.applied)
		ctx := tb.game.contexts[0]
		assert.Equal(t, []any{game.SourceAgent, int64(5), int64(2), `{"calm":true}`},
			[]any{ctx.Source, ctx.Tick, ctx.Decided, string(ctx.Mandate.Limits)})
		assert.Len(t, r.log.lines("no game.Refusal"), 1)
	})
}

func TestSeatChangesAreEchoedButReadinessIsNot(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		tb := r.seat("realtime", "agent", "bot")
		tb.game.chatty = true
		ready, away, harder := seatState("red", "agent", "live"), seatState("red", "agent", "bot"), seatState("red", "agent", "bot")
		ready.Readiness, harder.Settings.BotLevel = "ready", proto.String("hard")

		tb.do(seatCommand(ready), start())
		assert.Equal(t, "ready", tb.game.infos["red"].Readiness)
		for _, state := range []*pb.SeatState{ready, away, harder} {
			tb.send(seatCommand(state))
			tb.ticks(1)
		}
		assert.Equal(t, []string{
			"0 red seat agent live", "0 blue seat bot bot", `0 blue bot "saw0"`,
			"1 red seat agent bot", `1 red fallback "saw1"`, `1 blue bot "saw1"`,
			"2 red seat agent bot", `2 red fallback "saw3"`, `2 blue bot "saw3"`,
		}, tb.record())

		require.Len(t, tb.game.bots, 3)
		blue, red, hard := strings.Fields(tb.game.bots[0]), strings.Fields(tb.game.bots[1]), strings.Fields(tb.game.bots[2])
		assert.NotEqual(t, blue[2], red[2], "each seat's bot has its own seed")
		assert.Equal(t, []string{"red/lead", "hard", red[2]}, hard)
	})
}

func TestEventsFromApplyAreNeitherLostNorDoubled(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		tb := r.seat("realtime", "agent", "bot")
		tb.game.noisy = true
		tb.do(start(), apply("red", "shout"))
		tb.ticks(1)
		tb.do(apply("red", "shout"))
		tb.do(apply("red", "shout"))
		tb.poll()
		tb.send(apply("red", "shout"))
		tb.ticks(2)

		var events []string
		for _, e := range gather(tb.now().frames, (*pb.Frame).GetEvents) {
			assert.Equal(t, "red", e.GetSeat().GetTeam(), "only an agent's seat has events")
			events = append(events, strings.NewReplacer(`{"tick":`, "", `,"kind":"`, " ", `"}`, "").Replace(e.GetData()))
		}
		assert.Equal(t, []string{"0 shout", "1 step", "1 shout", "1 shout", "1 shout", "2 step", "3 step"}, events)
	})
}

func TestHumansSubmitThroughTheRecord(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		tb := r.seat("realtime", "human", "agent")
		submit := func(team string, intent any) error {
			result := tb.Submit(game.Seat{Team: team, Role: "lead"}, intent)
			tb.poll()
			return <-result
		}
		assert.ErrorIs(t, submit("red", "early"), game.ErrNotStarted)
		tb.do(start())
		assert.NoError(t, submit("red", "go"))
		assert.ErrorIs(t, submit("red", "cheat"), game.Refusal("not_allowed"))
		assert.ErrorContains(t, submit("blue", "go"), "no human holds seat blue/lead")
		assert.ErrorContains(t, submit("red", math.NaN()), "cannot be sent as JSON")
		assert.Equal(t, []string{`0 red owner "go"`, `0 red owner "cheat" game not_allowed`}, tb.inputs())

		stranded := tb.Submit(game.Seat{Team: "red", Role: "lead"}, "go")
		tb.Close()
		assert.ErrorIs(t, <-stranded, game.ErrGameOver)
	})
}

func TestOutcomesGoOnceAndEndTheStepping(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		tb := r.seat("realtime", "agent", "agent", "agent", "agent")
		tb.with(func(r *remote) { r.forgetful = true })
		var ends []map[string]int
		tb.OnEnd(func(outcomes map[string]game.Outcome, ranks map[string]int) {
			assert.Equal(t, map[string]game.Outcome{"red": game.Loss, "blue": game.Loss, "green": game.Loss, "gold": game.Win}, outcomes)
			ends = append(ends, ranks)
		})
		tb.do(start(), apply("red", "resign"))
		tb.game.outcomes["red"] = game.Win
		tb.ticks(3)
		tb.send(apply("blue", "resign"), apply("green", "resign"), apply("gold", "win"))
		tb.ticks(5)

		assert.EqualValues(t, 3, tb.Ticks())
		assert.Equal(t, []map[string]int{{"gold": 1, "blue": 2, "green": 2, "red": 4}}, ends)
		outcomes := gather(tb.now().frames, (*pb.Frame).GetOutcomes)
		require.Len(t, outcomes, 4)
		assert.Equal(t, []string{"red", "loss", `{"at":0}`}, []string{outcomes[0].GetTeam(), outcomes[0].GetOutcome(), outcomes[0].GetReport()})

		result, err := tb.Result()
		assert.True(t, result == nil && err == nil, "there is no result until it is stored")
		tb.with(func(r *remote) { r.forgetful = false })
		tb.ticks(25)
		<-tb.Done()
		result, err = tb.Result()
		require.NoError(t, err)
		assert.Equal(t, "final", result.GetDisposition())
	})
}

func TestTheGamesOwnRanksComeFirst(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		p := newProbe()
		p.endAt = 1
		tb := r.seatWith(rankProbe{p, map[string]int{"red": 30, "blue": 10, "green": 10}}, p, "realtime", "bot", "bot", "bot")
		var got map[string]int
		tb.OnEnd(func(_ map[string]game.Outcome, ranks map[string]int) { got = ranks })
		tb.do(start())
		tb.ticks(1)
		assert.Equal(t, map[string]int{"blue": 1, "green": 1, "red": 3}, got)
		assert.EqualValues(t, 30, tb.now().result.GetTeams()[0].GetRank())
	})
}

func TestAnEarlierWinRanksHigher(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		tb := r.seat("realtime", "agent", "agent", "agent")
		tb.game.endAt = 2
		var got map[string]int
		tb.OnEnd(func(_ map[string]game.Outcome, ranks map[string]int) { got = ranks })
		tb.send(start(), apply("green", "win"))
		tb.ticks(1)
		tb.send(apply("red", "win"))
		tb.ticks(1)
		assert.Equal(t, map[string]int{"green": 1, "red": 2, "blue": 3}, got)
	})
}
