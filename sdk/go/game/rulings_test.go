package game_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/sdk/go/game"
)

func ruling(id int64, teams ...*pb.TeamOutcome) *pb.Command {
	return &pb.Command{Kind: &pb.Command_Ruling{Ruling: &pb.Ruling{Id: id, Teams: teams}}}
}

func forfeit(team string) *pb.Command {
	return ruling(1, &pb.TeamOutcome{Team: team, Outcome: "loss", Forfeited: true})
}

func TestARulingIsTakenOnceAndEchoedWithItsOutcomes(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		tb, w := r.seatWorld(request("realtime", "agent", "bot", "bot"))
		var ranks map[string]int
		tb.OnEnd(func(_ map[string]game.Outcome, got map[string]int) { ranks = got })
		tb.do(start(), forfeit("red"))
		tb.ticks(2)
		tb.takeOver(start(), forfeit("red"), ruling(2,
			&pb.TeamOutcome{Team: "red", Outcome: "win", Rank: 1},
			&pb.TeamOutcome{Team: "blue", Outcome: "loss", Rank: 2}, &pb.TeamOutcome{Team: "green", Outcome: "win", Rank: 1}))
		tb.ticks(3)

		assert.Equal(t, []string{"forfeit red", "end map[blue:loss green:win] map[blue:2 green:1]"}, w.told)
		assert.Equal(t, []string{"0 ruling 1", "2 ruling 2"}, tb.inputs())
		assert.Equal(t, map[string]int{"green": 1, "blue": 2, "red": 3}, ranks)
		frames := tb.now().frames
		last := frames[len(frames)-1]
		assert.Len(t, last.GetEntries(), 1)
		require.Len(t, last.GetOutcomes(), 2)
		assert.JSONEq(t, `{"at":2}`, last.GetOutcomes()[0].GetReport())
	})
}

func TestAlliesShareTheRankOfTheirBestTeam(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		req := request("realtime", "agent", "agent", "agent", "agent")
		req.Alliances = []*pb.Alliance{{Teams: []string{"red", "green"}}, {Teams: []string{"blue", "gold"}}}
		tb, _ := r.seatWorld(req)
		var ranks map[string]int
		tb.OnEnd(func(_ map[string]game.Outcome, got map[string]int) { ranks = got })
		tb.do(start(), apply("red", "resign"))
		tb.ticks(1)
		tb.do(apply("blue", "resign"), apply("gold", "resign"), apply("green", "win"))
		assert.Equal(t, map[string]int{"red": 1, "green": 1, "blue": 2, "gold": 2}, ranks)
	})
}

func TestAnOverflowKeepsRulingsAndTheEndsOfSequences(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		tb := r.seat("realtime", "agent", "bot")
		tb.do(start())
		tb.with(func(r *remote) { r.deaf = true })
		tb.game.chatty = true
		tb.do(steps("q", nil, "9 x"), forfeit("red"))
		tb.ticks(40)
		tb.with(func(r *remote) { r.deaf = false })
		pass(3 * time.Second)
		assert.True(t, tb.now().skipped)
		assert.Equal(t, []string{"0 red sequence q stopped", "0 ruling 1"}, without(tb.inputs(), "saw"))
	}, func(cfg *game.Config) { cfg.BufferBytes = 500 })
}
