package cards

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/examples/table/tabletest"
	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/sdk/go/game"
)

// temptingSeed deals a match in which blue draws a high card in the first round, and red not before the second.
func temptingSeed(t *testing.T) int64 {
	r := rules(t)
	for seed := firstSeed; ; seed++ {
		m := r.Open(t, game.Setup{Seed: seed, Teams: teams[:4], Options: []byte(marking(TeamBlue))}).(*match)
		if m.Deck[0].Value < highCard && m.Deck[1].Value >= highCard && m.Deck[4].Value >= highCard {
			return seed
		}
	}
}

// Blue holds the marked card. Red is its rival and plays by hand, green is its ally and runs a policy that logs all it sees,
// and gold is a bot. Everything that red, green, their owners and spectators are sent is recorded, from the lobby until after the end.
func TestAMarkedCardReachesNoOtherSeat(t *testing.T) {
	t.Parallel()
	s := servicetest.Start(t)
	studio, seed := s.Studio("acme"), temptingSeed(t)
	studio.Promote(string(Manifest))
	red, blue, green := newPlayer(t, s, studio, TeamRed), newPlayer(t, s, studio, TeamBlue), newPlayer(t, s, studio, TeamGreen)
	others := []*player{red, green}
	match := seatAll(t, studio, seed, red, blue, green)
	stands := fillStands(t, s, studio, match.ID())
	for _, p := range others {
		p.askAgent(t)
	}
	require.Equal(t, true, green.OK("policy_deploy", spy).Get("ok"))
	for _, p := range []*player{red, blue, green} {
		p.OK("game_ready", nil)
	}

	// The holder does see it, in the same bytes that are searched for the others.
	turn, redTurn := tabletest.Turn(t, blue.Agent), tabletest.Turn(t, red.Agent)
	own := blue.askAgent(t)
	for _, tool := range []string{"game_wait", "game_observe", "policy_deploy"} {
		require.Contains(t, own[tool], markedCard, tool)
	}
	require.Contains(t, blue.String(), markedCard)

	// Red's sequence and wait both name an event that blue has in the first round, and red only in the second.
	var steps []args
	for i := range 4 {
		steps = append(steps, args{"in": i, "intents": []any{tabletest.Encode(t, handOf(redTurn, i))}})
	}
	require.Equal(t, true, red.OK("game_sequence", args{"steps": steps, "cancelOn": []string{"drew_high"}}).Get("ok"))
	woken := red.Go("game_wait", args{"seconds": 30, "until": []string{"drew_high"}})
	for round := 1; round <= 2; round++ {
		require.Equal(t, true, blue.OK("game_act", tabletest.Answer(t, turn, handOf(turn, handSize-1))).Get("acks.0.ok"))
		if turn = tabletest.Turn(t, blue.Agent); round == 1 {
			require.Contains(t, turn.Text, "drew_high")
		}
	}
	assert.EqualValues(t, 2, woken().Get("tick"), "until heeds only red's own events")
	redTurn = tabletest.Turn(t, red.Agent)
	assert.EqualValues(t, 3, redTurn.Get("observation.round"), "so does cancelOn")

	// The card now lies face down, so the record and blue's console and page have it too.
	require.Equal(t, true, blue.OK("game_act", tabletest.Answer(t, turn, PlayIntent{Card: markedCard})).Get("acks.0.ok"))
	require.Contains(t, blue.askOwner(t), markedCard)
	require.Contains(t, blue.browse(t), markedCard)
	servicetest.Eventually(t, "the record has the card", func() bool { return strings.Contains(strings.Join(studio.Record(match.ID()), ""), markedCard) })
	for _, p := range others {
		answers := p.askAgent(t)
		assert.Contains(t, answers["practice_run"], "nextWave", "the spy ran")
		assert.Contains(t, p.askOwner(t), `"tick"`, "the console was served")
		assert.Contains(t, p.browse(t), "Look at blue", "the page was served, with its chat")
		p.pry(t, blue, stands.tokens...)
	}
	stands.checkLive(t)
	require.Contains(t, green.OK("policy_status", nil).Text, "nextWave", "the spy logs")
	guesses := red.OK("game_act", args{"intents": []any{tabletest.Encode(t, handOf(turn, 2)), args{"kind": "play", "card": "c_0"}}})
	assert.Equal(t, "not_in_hand", guesses.Get("acks.0.gameCode"))
	assert.Equal(t, guesses.Get("acks.0"), guesses.Get("acks.1"), "a card of blue's is refused like one that does not exist")

	// A side that is out while the others play on learns no more, and nor does anyone from the end.
	tabletest.Turn(t, red.Agent)
	_, err := match.Forfeit(t.Context(), "red")
	require.NoError(t, err)
	red.WaitFor("outcome", "loss")
	red.askAgent(t)
	red.askOwner(t)
	red.browse(t)
	red.pry(t, blue)
	require.Equal(t, "running", studio.Match(match.ID()).GetState())
	_, err = match.End(t.Context(), game.Verdict{Draw: true})
	require.NoError(t, err)
	green.WaitFor("outcome", "draw")
	green.askOwner(t)
	green.browse(t)
	green.pry(t, blue, stands.tokens...)
	replay, err := exportReplay(t, s.API.URL, studio.Key, match.ID())
	require.NoError(t, err)
	assert.Contains(t, replay, markedCard, "which is why only the studio's key gets a replay")
	tabletest.CheckRecord(t, studio, match.ID(), Definition)
	stands.checkEnded(t, seed)

	for _, p := range others {
		t.Logf("%s was sent %d bytes", p.team, len(p.String()))
		assert.False(t, strings.Contains(p.String(), markedDigits), "%s saw the card", p.team)
	}
	assert.False(t, slices.ContainsFunc([]*player{red, blue, green}, func(p *player) bool {
		return strings.Contains(p.String(), fmt.Sprint(seed))
	}), "the seed gives the deal away")
}

// seatAll runs a match of the players and a bot, and its simulator, until the test ends.
func seatAll(t *testing.T, studio *servicetest.Studio, seed int64, players ...*player) *game.Match {
	req := &pb.CreateMatchRequest{
		Game: GameID, Clock: "lockstep", Seed: &seed, Options: marking(TeamBlue),
		Teams: teams[:4], Alliances: []*pb.Alliance{{Teams: []string{"blue", "green"}}},
	}
	for _, p := range players {
		req.Assignments = append(req.Assignments, p.commander.Seat(string(p.team), "captain"))
	}
	match, err := studio.CreateMatch(t.Context(), req, Definition)
	require.NoError(t, err)
	_, err = studio.Simulators.TakeJobs(t.Context(), &pb.TakeJobsRequest{Game: GameID, Version: Version})
	require.NoError(t, err)
	var running sync.WaitGroup
	t.Cleanup(running.Wait)
	running.Go(func() { _, _ = match.Run(t.Context()) })
	running.Go(func() {
		assert.NoError(t, studio.Client.Simulate(t.Context(), game.SimulatorConfig{Game: GameID, Version: Version}, Definition))
	})
	for _, p := range players {
		p.sit(t, studio, match.ID())
	}
	return match
}
