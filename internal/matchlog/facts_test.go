package matchlog_test

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/matchlog/entry"
	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/sdk/go/game"
)

var redLead, blueLead = game.Seat{Team: "red", Role: "lead"}, game.Seat{Team: "blue", Role: "lead"}

func adding(n int) servicetest.Args {
	return servicetest.Args{"runtime": "js", "code": fmt.Sprintf(`function think() { return [{kind: "add", n: %d}] }`, n)}
}

// drives waits until a seat has been driven so for a tick or more.
func drives(g *servicetest.Game, seat game.Seat, driver, commander string) {
	var since int64
	g.Until(driver+" drives", func(s *servicetest.State) bool {
		since = s.Tick
		return s.Seats[seat].Driver == driver && s.Seats[seat].Commander == commander
	})
	g.Until("a tick passes", func(s *servicetest.State) bool { return s.Tick > since })
}

func TestAnEntryHasWhatTheServiceSaw(t *testing.T) {
	w := start(t)
	scout, me := w.commander("ann"), w.AsOwner("ann")
	g := w.PlayMatch(&pb.CreateMatchRequest{
		Verdict: &pb.Verdict{Pool: new("season-1"), Weight: new(0.5)},
		Assignments: []*pb.Assignment{
			scout.Seat("red", "lead"), {Team: "red", Role: "wing", Kind: "none"},
			{Team: "blue", Role: "lead", Kind: "human", Owner: "bob"}, {Team: "blue", Role: "wing", Kind: "bot", Settings: &pb.Settings{BotLevel: new("busy")}},
		},
	})
	agent := servicetest.Connect(t, scout.GetMcpUrl(), scout.Token)
	lead := func(args servicetest.Args) servicetest.Args { args["role"] = "lead"; return args }
	agent.OK("game_ready", lead(servicetest.Args{}))
	drives(g, redLead, "live", scout.GetId())
	for _, n := range []int{2, 3, 2} {
		require.Equal(t, true, agent.OK("policy_deploy", lead(adding(n))).Get("ok"))
	}
	target := &pb.Target{Match: g.ID(), Team: "red", Role: "lead"}
	ok(t, me.SetSeatSettings, &pb.SetSeatSettingsRequest{Target: target, Settings: &pb.Settings{Mandate: &pb.Mandate{Autonomy: "supervised"}}})
	g.Until("the game has the mandate", func(s *servicetest.State) bool { return s.Seats[redLead].Mandate.Autonomy == "supervised" })
	ok(t, me.TakeSeat, &pb.TakeSeatRequest{Target: target})
	drives(g, redLead, "human", "")
	require.NoError(t, <-g.Submit(redLead, servicetest.Args{"kind": "add", "n": 5}))
	require.NoError(t, <-g.Submit(blueLead, servicetest.Args{"kind": "add", "n": 5}))

	// The match moves, and its tally with it.
	w.service.AddWorker()
	w.service.Worker.Stop()
	ok(t, me.HandOverSeat, &pb.HandOverSeatRequest{Target: target})
	g.Until("it is back", func(s *servicetest.State) bool { return s.Seats[redLead].Commander == scout.GetId() })
	result := g.Win("red")

	rows := w.Logged(g.ID())
	require.Len(t, rows, 1)
	got, ticks := rows[0].Result, result.GetTicks()
	assert.Equal(t, entry.Verdict{Rated: true, Pool: "season-1", Weight: 0.5}, rows[0].Verdict)
	assert.Equal(t, entry.Entrant{Kind: entry.Commander, ID: scout.GetId()}, got.Entrant)
	assert.Equal(t, []any{"red", "win", 1, entry.Final, "server", ticks}, []any{got.Side, got.Outcome, got.Rank, got.Disposition, got.AttestedBy, got.Ticks})
	assert.Equal(t, entry.Help{Intents: 1, Takeovers: 1, Mandates: 1, Supervised: true}, got.Help)
	assert.Equal(t, ticks, got.Drove.Total())
	assert.Positive(t, got.Drove.Live)
	assert.Positive(t, got.Drove.Human)
	assert.False(t, got.Incomplete)
	assert.True(t, got.Counts(rows[0].Verdict))
	require.Len(t, got.Seats, 1)
	assert.Equal(t, []string{entry.Digest([]byte(adding(2)["code"].(string))), entry.Digest([]byte(adding(3)["code"].(string)))}, got.Seats[0].Policies)
	assert.Equal(t, entry.Side{Name: "blue", Outcome: "loss", Rank: 2, Occupants: []entry.Occupant{
		{Entrant: entry.Entrant{Kind: entry.Human}, Team: "blue", Role: "lead", Ticks: ticks},
		{Entrant: entry.Entrant{Kind: entry.Bot, ID: "busy"}, Team: "blue", Role: "wing", Ticks: ticks},
	}}, got.Sides[1])

	replay := sha256.New()
	require.NoError(t, w.ExportReplay(t.Context(), g.ID(), replay))
	assert.Equal(t, hex.EncodeToString(replay.Sum(nil)), got.Replay)
	assert.NotRegexp(t, `"ann"|"bob"|Secret Name`, string(w.export(false)))
	assert.Contains(t, string(rows[0].Sealed), `"name":"Secret Name 1","owner":"ann"`)
}

func TestEachEntrantHasOneEntryAndItsOwnDisposition(t *testing.T) {
	w := start(t)
	w.Promote(servicetest.FullManifest())
	both, early, quitter, next, loser := w.commander("ann"), w.commander("bob"), w.commander("cy"), w.commander("di"), w.commander("ed")
	g := w.PlayFull(&pb.CreateMatchRequest{Assignments: []*pb.Assignment{
		both.Seat("red", "lead"), both.Seat("red", "wing"), early.Seat("blue", "lead"), loser.Seat("green", "lead"),
		{Team: "green", Role: "wing", Kind: "agent", Owner: "ed"},
	}})
	ok(t, g.Assign, quitter.Seat("blue", "lead"))
	ok(t, w.Matches.StartMatch, &pb.StartMatchRequest{Match: g.ID()})
	drives(g, blueLead, "bot", quitter.GetId())
	ok(t, g.Assign, next.Seat("blue", "lead"))
	drives(g, blueLead, "bot", next.GetId())
	ok(t, g.Forfeit, "green")
	g.Until("green is out", func(s *servicetest.State) bool { return len(s.Forfeited) > 0 })
	ok(t, w.AsOwner("ed").WithdrawCommander, &pb.WithdrawCommanderRequest{Commander: loser.GetId()})
	drives(g, blueLead, "bot", next.GetId())
	ticks := g.Win("red").GetTicks()

	got := map[string]*entry.Result{}
	for i, row := range w.Logged(g.ID()) {
		assert.Equal(t, []int{i + 1, 5}, []int{row.Result.Part, row.Result.Parts})
		if got[row.Result.Entrant.ID] = row.Result; row.Result.Entrant.Guest {
			got["guest"] = row.Result
		}
	}
	require.NotContains(t, got, early.GetId(), "it left before the start")
	for id, want := range map[string][]any{
		both.GetId(): {entry.Final, "win", 1}, quitter.GetId(): {entry.Abandoned, "loss", 2}, next.GetId(): {entry.Final, "loss", 2},
		loser.GetId(): {entry.Forfeit, "loss", 3}, "guest": {entry.Forfeit, "loss", 3},
	} {
		require.Contains(t, got, id)
		assert.Equal(t, want, []any{got[id].Disposition, got[id].Outcome, got[id].Rank})
	}
	assert.Equal(t, entry.Ticks{Bot: 2 * ticks}, got[both.GetId()].Drove, "its agent never came")
	assert.Equal(t, ticks, got[quitter.GetId()].Drove.Total()+got[next.GetId()].Drove.Total())
	assert.Less(t, got[loser.GetId()].Drove.Total(), ticks)
}

func TestMatchesWithNoOutcome(t *testing.T) {
	w := start(t)
	silent := ok(t, w.Matches.CreateMatch, &pb.CreateMatchRequest{
		Game: servicetest.GameID, AbandonAfter: 2, Assignments: []*pb.Assignment{w.commander("ann").Seat("red", "lead")},
	}).GetMatch().GetId()
	w.aborted() // bots alone leave no entry
	for id, want := range map[string]string{w.aborted("bob"): entry.Aborted, silent: entry.Interrupted} {
		row := w.Logged(id)[0]
		assert.Equal(t, []any{want, want, "", 0}, []any{row.Result.Disposition, row.Result.Ending, row.Result.Outcome, row.Result.Rank})
		assert.False(t, row.Result.Counts(row.Verdict))
	}
	servicetest.Eventually(t, "the queue is empty", func() bool { return w.log().GetWaiting() == 0 })
	assert.EqualValues(t, 2, w.verify(nil).Entries)
}

func TestAPoolEntryAgainstItselfIsSelfPlay(t *testing.T) {
	w := start(t)
	w.Promote(servicetest.FullManifest())
	author := w.Commander("Author")
	agent := author.Agent()
	agent.OK("policy_deploy", adding(2))
	warmUp := w.PlayFull(&pb.CreateMatchRequest{Assignments: []*pb.Assignment{author.Seat("red", "lead")}})
	agent.Begin()
	warmUp.Win("red")
	id := agent.OK("pool_publish", nil).Get("policyId").(string)

	g := w.PlayFull(&pb.CreateMatchRequest{Assignments: []*pb.Assignment{
		{Team: "red", Role: "lead", Kind: "policy", Owner: "ann", Policy: id}, {Team: "blue", Role: "lead", Kind: "policy", Owner: "bob", Policy: id},
	}})
	drives(g, redLead, "policy", id)
	g.Win("red")
	rows := w.Logged(g.ID())
	require.Len(t, rows, 1)
	got := rows[0].Result
	assert.Equal(t, entry.Entrant{Kind: entry.PoolEntry, ID: id}, got.Entrant)
	assert.True(t, got.SameOwnerOpposed)
	assert.False(t, rows[0].Verdict.Rated)
	assert.Positive(t, got.Drove.Policy)
	assert.Equal(t, w.Logged(warmUp.ID())[0].Result.Seats[0].Policies, got.Seats[1].Policies)
	assert.Len(t, got.Seats[1].Policies, 1)
	assert.Contains(t, string(rows[0].Sealed), servicetest.Owner, "its publisher's")

	for owner, self := range map[string]bool{servicetest.Owner: true, "cy": false} {
		match := w.Create(w.commander(owner).Seat("red", "lead"), &pb.Assignment{Team: "blue", Role: "lead", Kind: "policy", Owner: "bob", Policy: id}).GetId()
		ok(t, w.Matches.AbortMatch, &pb.AbortMatchRequest{Match: match})
		rows := w.Logged(match)
		require.Len(t, rows, 2)
		for _, row := range rows {
			assert.Equal(t, []bool{self, !self}, []bool{row.Result.SameOwnerOpposed, row.Verdict.Rated}, "%s against the pool entry", owner)
		}
	}
}
