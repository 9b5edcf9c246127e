package agentapi_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/service/servicetest"
)

func rally(to string) args {
	return args{"intents": []args{{"kind": "signal", "signal": args{"kind": "rally", "to": to}}}}
}

func TestASignalWakesItsRecipientAndItsAnswerTheSender(t *testing.T) {
	r := inFullLobby(t, bothRoles)
	r.playFull(r.ada.Seat("red", "lead"), r.ada.Seat("red", "wing"))
	lead := servicetest.Connect(t, r.ada.GetMcpUrl(), r.studio.SignIn(r.ada, "lead").AccessToken)
	wing := servicetest.Connect(t, r.ada.GetMcpUrl(), r.studio.SignIn(r.ada, "wing").AccessToken)
	wing.OK("game_ready", nil)
	lead.Begin()
	wing.WaitFor("phase", "match")

	assert.Subset(t, lead.OK("game_act", rally("lead")).Get("acks.0"), args{"code": "signal", "signalCode": "unsupported"})
	waiting := wing.Go("game_wait", aMinute)
	id := lead.OK("game_act", rally("wing")).Get("acks.0.signalId")
	require.NotNil(t, id)
	got := waiting()
	assert.Equal(t, "signal", got.Get("wake"))
	assert.Subset(t, got.Get("signals.inbox.0"), args{"id": id, "kind": "rally", "from": "lead", "state": "submitted"})

	wing.OK("game_act", args{"intents": []args{{"kind": "signal_update", "id": id, "update": "done"}}})
	lead.WaitFor("signals.sent.0.state", "completed")
	assert.Equal(t, id, lead.OK("game_observe", nil).Get("observation.signals.sent.0.id"))
}

func TestATurnCostsOneWaitAndOneAct(t *testing.T) {
	r := inFullLobby(t)
	match := r.playInTurns()
	turn := r.Begin()
	if turn.Get("wake") != "turn" { // the start can come a moment before the first turn
		turn = r.OK("game_wait", aMinute)
	}
	for n := 1; n <= 3; n++ {
		require.Equal(t, "turn", turn.Get("wake"), turn.Text)
		assert.EqualValues(t, 3*(n-1), turn.Get("observation.tick"))
		aside, move := rally("wing"), servicetest.Add(n)
		aside["decision"], move["decision"] = turn.Get("decision"), turn.Get("decision")
		assert.Equal(t, true, r.OK("game_act", aside).Get("acks.0.ok"), "and leaves the turn open")
		assert.Equal(t, true, r.OK("game_act", move).Get("acks.0.ok"))
		turn = r.OK("game_wait", aMinute)
		assert.Equal(t, "stale_decision", r.OK("game_act", move).Get("acks.0.code"))
	}
	assert.Equal(t, []int{1, 2, 3}, amounts(match))
}

func TestAWaitTellsOfAWorldsEpisode(t *testing.T) {
	r := inFullLobby(t)
	r.studio.PlayFull(&pb.CreateMatchRequest{Assignments: []*pb.Assignment{r.ada.Seat("red", "lead")}, Persistent: &pb.Persistence{EpisodeTicks: 10}})
	r.Begin()
	got := r.OK("game_wait", aMinute)
	assert.Subset(t, got.Value, args{"wake": "episode", "outcome": "running"})
	assert.Equal(t, args{"score": 0.0}, got.Get("episode.report"))
}
