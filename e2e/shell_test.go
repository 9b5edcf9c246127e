//go:build full && unix

package e2e

import (
	"fmt"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/service/servicetest"
)

// Red wins Nim by always leaving a multiple of four, which takes six moves.
const nimPolicy = `function think({sticks}) { return [{kind: "take", count: sticks % 4}]; }`

func hostNim(t *testing.T, s studio) *table {
	t.Helper()
	tb := &table{t: t, studio: s, game: start(t, command(s.env(), "../examples/shell/nim.sh"))}
	tb.game.awaitJSON(&tb.game.stdout, "mcpUrl", &tb.invitation)
	return tb
}

func awaitTurn(t *testing.T, agent *servicetest.Agent) (turn servicetest.Result) {
	t.Helper()
	until(t, "it is red's turn", func() bool {
		turn = agent.Call("game_wait", args{"seconds": 10})
		return turn.Get("wake") == "turn"
	})
	return turn
}

func takeTurn(t *testing.T, agent *servicetest.Agent) (intent string) {
	t.Helper()
	turn := awaitTurn(t, agent)
	count := number(t, turn, "observation.sticks") % 4
	acted := agent.OK("game_act", args{"decision": turn.Get("decision"), "intents": []args{{"kind": "take", "count": count}}})
	require.Equal(t, true, acted.Get("acks.0.ok"), acted.Text)
	return fmt.Sprintf(`{"kind":"take","count":%d}`, count)
}

func requireRedWon(t *testing.T, tb *table, agent caller) record {
	t.Helper()
	assert.Equal(t, "win", awaitEnd(t, agent).Get("outcome"))
	require.Zero(t, tb.game.wait())
	assert.Contains(t, tb.game.stdout.String(), `"disposition":"final"`)
	played := tb.finalRecord()
	assert.Len(t, played.from("bot"), 5)
	return played
}

func TestTheShellGame(t *testing.T) {
	t.Parallel()
	s := deploy(t).newStudio(t)

	t.Run("by hand, then by policy", func(t *testing.T) {
		tb := hostNim(t, s)
		agent := tb.connect(t)
		agent.OK("game_ready", nil)
		byHand := []string{takeTurn(t, agent), takeTurn(t, agent)}
		deployPolicy(t, agent, nimPolicy)
		played := requireRedWon(t, tb, agent)
		assert.Equal(t, byHand, played.from("agent").texts())
		assert.Len(t, played.from("policy"), 4)
	})

	t.Run("its bot plays for an agent that never comes", func(t *testing.T) {
		tb := hostNim(t, s)
		_, err := s.Matches.StartMatch(t.Context(), &pb.StartMatchRequest{Match: tb.Match})
		require.NoError(t, err)
		require.Zero(t, tb.game.wait())
		assert.NotEmpty(t, tb.finalRecord().from("fallback"))
	})

	t.Run("stopping it aborts the match", func(t *testing.T) {
		tb := hostNim(t, s)
		tb.connect(t).Begin()
		tb.game.signal(syscall.SIGINT)
		tb.game.wait()
		assert.Equal(t, "aborted", tb.state().GetResult().GetDisposition())
	})
}

func TestTheShellGameOutlivesAWorkerAndAnAPI(t *testing.T) {
	t.Parallel()
	d := deploy(t)
	tb := hostNim(t, d.newStudio(t))
	agent := tb.connect(t)
	agent.OK("game_ready", nil)
	byHand := []string{takeTurn(t, agent), takeTurn(t, agent)}

	before := awaitTurn(t, agent)
	d.worker.kill()
	d.start("worker")
	after := awaitTurn(t, agent)
	assert.Equal(t, before.Get("decision"), after.Get("decision"), "a new epoch asks the open decision again")
	byHand = append(byHand, takeTurn(t, agent))

	d.api.kill()
	d.front.retarget(d.start("api").address)
	byHand = append(byHand, takeTurn(t, agent), takeTurn(t, agent), takeTurn(t, agent))
	assert.Equal(t, byHand, requireRedWon(t, tb, agent).from("agent").texts())
}
