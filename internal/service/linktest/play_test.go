package linktest_test

import (
	"errors"
	"iter"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	st "github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/sdk/go/game"
)

func TestMain(m *testing.M) { st.Main(m) }

func open(s *st.Service) *st.Studio {
	studio := s.Studio("acme")
	studio.Promote(st.FullManifest())
	return studio
}

func redHuman(role string) *pb.Assignment {
	return &pb.Assignment{Team: "red", Role: role, Kind: "human", Owner: "owner-red"}
}

func busy(team string) *pb.Assignment {
	return &pb.Assignment{Team: team, Role: "lead", Kind: "bot", Settings: &pb.Settings{BotLevel: new("busy")}}
}

var redLead = game.Seat{Team: "red", Role: "lead"}

func add(n int) st.Args { return st.Args{"kind": "add", "n": n} }

// submit waits for the match to start.
func submit(t *testing.T, g *st.Game, seat game.Seat, intent any) (err error) {
	t.Helper()
	st.Eventually(t, "the match starts", func() bool {
		err = <-g.Submit(seat, intent)
		return !errors.Is(err, game.ErrNotStarted)
	})
	return err
}

func lines(record []string) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		for _, line := range record {
			if !yield([]byte(line), nil) {
				return
			}
		}
	}
}

func TestBothEndsAndAReplayAgreeOnARuledMatch(t *testing.T) {
	t.Parallel()
	studio := open(st.Start(t))
	match, err := studio.CreateMatch(t.Context(), &pb.CreateMatchRequest{
		Game: st.GameID, DigestTicks: new(int64(1)), Alliances: []*pb.Alliance{{Name: "pact", Teams: []string{"red", "green"}}},
		Assignments: []*pb.Assignment{redHuman("lead"), redHuman("wing"), busy("blue")},
	}, st.FullDefinition)
	require.NoError(t, err)
	announced := make(chan map[string]int, 1)
	match.OnEnd(func(_ map[string]game.Outcome, ranks map[string]int) { announced <- ranks })
	g := studio.Run(match)

	require.ErrorIs(t, submit(t, g, redLead, add(13)), game.Refusal("unlucky"))
	require.NoError(t, submit(t, g, redLead, st.Args{"kind": "signal", "signal": st.Args{"kind": "help", "n": 5, "to": "wing"}}))
	g.Until("the wing sees the signal", func(s *st.State) bool {
		return len(s.Boards[game.Seat{Team: "red", Role: "wing"}].Inbox) == 1 && s.Tick > 3
	})
	pending, err := g.Forfeit(t.Context(), "green")
	require.NoError(t, err)
	assert.False(t, pending)
	_, err = g.Match.End(t.Context(), game.Verdict{Outcomes: map[string]game.Outcome{"pact": game.Win, "blue": game.Loss}})
	require.NoError(t, err)

	result, stored := g.End(), map[string]int{}
	for _, team := range result.GetTeams() {
		stored[team.GetTeam()] = int(team.GetRank())
	}
	assert.Equal(t, map[string]int{"red": 1, "green": 1, "blue": 2}, stored)
	assert.Equal(t, stored, <-announced)

	setup := game.SetupOf(g.Created().GetMatch())
	rebuilt, err := game.Rebuild(t.Context(), st.FullDefinition, setup, nil, lines(studio.Record(g.ID())), result.GetTicks())
	require.NoError(t, err)
	assert.Equal(t, stored, rebuilt.Ranks)
	assert.EqualValues(t, result.GetTicks(), rebuilt.Digests)
}

func TestAnAgentsSequenceIsExactAndItsSeatCanGoToAHuman(t *testing.T) {
	t.Parallel()
	studio := open(st.Start(t))
	ada := studio.Commander("Ada")
	g, agent := studio.PlayFull(&pb.CreateMatchRequest{Assignments: []*pb.Assignment{ada.Seat("red", "lead")}}), ada.Agent()
	agent.Begin()
	step := func(in, n int) st.Args { return st.Args{"in": in, "intents": []st.Args{add(n)}} }
	agent.OK("game_sequence", st.Args{"steps": []st.Args{step(0, 1), step(3, 2), step(200, 3)}})
	g.Until("two steps are played", func(s *st.State) bool { return len(s.Applied) == 2 })
	g.Do(func(s *st.State) { assert.EqualValues(t, 3, s.Context.Tick-s.Context.Decided) })

	_, err := g.Assign(t.Context(), redHuman("lead"))
	require.NoError(t, err)
	g.Until("a human has the seat", func(s *st.State) bool { return s.Seats[redLead].Controller == "human" })
	require.NoError(t, submit(t, g, redLead, st.Args{"kind": "finish"}))
	assert.Equal(t, "win", g.End().GetTeams()[0].GetOutcome())
}

func TestLockstepGoesOnOnceASignalIsJudged(t *testing.T) {
	t.Parallel()
	studio := open(st.Start(t))
	g := studio.PlayFull(&pb.CreateMatchRequest{Clock: "lockstep", Options: `{"turns":true}`, Assignments: []*pb.Assignment{redHuman("lead")}})
	for _, signal := range []st.Args{{"kind": "rally", "to": "team"}, {"kind": "nonsense"}} {
		require.NoError(t, submit(t, g, redLead, st.Args{"kind": "signal", "signal": signal}))
	}
	require.NoError(t, submit(t, g, redLead, add(1)))
	g.Until("it is red's turn again", func(s *st.State) bool { return s.Tick == 3 && len(s.Boards[redLead].Sent) == 1 })
}
