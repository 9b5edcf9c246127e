package chess

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/examples/table/tabletest"
	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/service/servicetest"
)

type args = servicetest.Args

func hosted(t *testing.T, options string) (*servicetest.Service, *tabletest.Hosted) {
	t.Parallel()
	s := servicetest.Start(t)
	return s, tabletest.Host(t, s, s.Studio("acme"), Table("random", options))
}

// post does what the page's script does, and returns the status and the text.
func post(t *testing.T, h *tabletest.Hosted, path, body string, edits ...func(*http.Request)) (int, string) {
	req, err := http.NewRequestWithContext(t.Context(), http.MethodPost, h.URL+path, strings.NewReader(body))
	require.NoError(t, err)
	for _, edit := range edits {
		edit(req)
	}
	res, err := servicetest.HTTP.Do(req)
	require.NoError(t, err)
	defer res.Body.Close()
	text, err := io.ReadAll(res.Body)
	require.NoError(t, err)
	return res.StatusCode, strings.TrimSpace(string(text))
}

func sit(t *testing.T, h *tabletest.Hosted) {
	status, text := post(t, h, "sit", "")
	require.Equal(t, http.StatusNoContent, status, text)
	h.Shows("scene.sides.1.controller", "human")
}

func guestMoves(t *testing.T, h *tabletest.Hosted, move string) {
	servicetest.Eventually(t, "the guest's move is taken", func() bool {
		status, _ := post(t, h, "act", `{"kind":"move","move":"`+move+`"}`)
		return status == http.StatusNoContent
	})
}

// agentMoves is one wait and one act. It returns the wait.
func agentMoves(t *testing.T, agent *servicetest.Agent, move string) servicetest.Result {
	turn := tabletest.Turn(t, agent)
	acted := agent.OK("game_act", tabletest.Answer(t, turn, MoveIntent{Move: move}))
	require.Equal(t, true, acted.Get("acks.0.ok"), acted.Text)
	return turn
}

func TestAnAgentPlaysAGuestToMate(t *testing.T) {
	_, h := hosted(t, "")
	agent := h.Agent()
	id := agent.OK("game_wait", args{"seconds": 0}).Get("match").(string)
	sit(t, h)
	agent.OK("game_ready", nil)

	first := tabletest.Turn(t, agent)
	assert.Len(t, first.Get("observation.legal"), 20)
	assert.Equal(t, "illegal_move", agent.OK("game_act", tabletest.Answer(t, first, MoveIntent{Move: "f5"})).Get("acks.0.gameCode"))
	agentMoves(t, agent, "f3")
	assert.Equal(t, "stale_decision", agent.OK("game_act", tabletest.Answer(t, first, MoveIntent{Move: "e4"})).Get("acks.0.code"))
	guestMoves(t, h, "e5")
	second := agentMoves(t, agent, "g4")
	assert.Equal(t, "1. f3 e5", second.Get("observation.moves"))
	assert.Less(t, len(second.Text), 900, "every turn pays for this")
	guestMoves(t, h, "d8h4")

	end := tabletest.Turn(t, agent)
	assert.Equal(t, []any{"loss", "checkmate", "1. f3 e5 2. g4 Qh4#"}, []any{end.Get("outcome"), end.Get("report.ending"), end.Get("report.moves")})
	tabletest.CheckRecord(t, h.Studio, id, Definition)

	h.Shows("scene.begun", false)
	shown := h.Shown()
	assert.Equal(t, []any{"black", "human"}, []any{shown.Get("last.view.winner"), shown.Get("scene.sides.1.controller")}, "the guest stays for the next game")
}

func TestTheGameWaitsForAnAbsentAgent(t *testing.T) {
	_, h := hosted(t, "")
	_, err := h.Studio.Matches.StartMatch(t.Context(), &pb.StartMatchRequest{Match: h.MatchID()})
	require.NoError(t, err)
	h.Shows("scene.sides.0.pause.why", "agent_absent")
	assert.Equal(t, "", h.Shown().Get("scene.view.moves"), "no bot has moved for it")
	agentMoves(t, h.Agent(), "e4")
	h.Shows("scene.sides.0.card.mode", "live")
	assert.Nil(t, h.Shown().Get("scene.sides.0.pause"))
}

func TestAGameOutlivesItsProcessAndTheServices(t *testing.T) {
	s, h := hosted(t, "")
	agent, id := h.Agent(), h.MatchID()
	sit(t, h)
	agent.OK("game_ready", nil)
	agentMoves(t, agent, "e4")
	guestMoves(t, h, "e5")
	agentMoves(t, agent, "Bc4")
	guestMoves(t, h, "Nc6")
	tabletest.Turn(t, agent)

	// Once on the agent's turn, and once on the guest's.
	restart := func() {
		h.Stop()
		s.API.Stop()
		s.Worker.Stop()
		s.Worker.Start()
		s.API.Start()
		h = tabletest.Host(t, s, h.Studio, Table("random", ""))
		require.Equal(t, id, h.MatchID())
	}
	restart()
	assert.Equal(t, "1. e4 e5 2. Bc4 Nc6", agentMoves(t, agent, "Qh5").Get("observation.moves"))
	restart()
	h.Shows("scene.sides.0.name", "Demo")
	guestMoves(t, h, "Nf6")
	agentMoves(t, agent, "Qxf7")
	assert.Equal(t, "win", tabletest.Turn(t, agent).Get("outcome"))
	tabletest.CheckRecord(t, h.Studio, id, Definition)
}

func TestTheSkillsPracticeRunWorks(t *testing.T) {
	_, h := hosted(t, "")
	call := tabletest.Quoted(t, h.Agent(), "chess-strategy", `{"opponent"`)
	call["seed"] = 1
	result := h.Agent().OK("practice_run", call)
	assert.Equal(t, []any{"win", "checkmate", 0.0}, []any{result.Get("outcome"), result.Get("report.ending"), result.Get("report.refused")}, result.Text)
}

func TestThePageRefusesWhatIsNotItsOwn(t *testing.T) {
	_, h := hosted(t, "")
	for _, edit := range []func(*http.Request){
		func(r *http.Request) { r.Header.Set("Sec-Fetch-Site", "cross-site") },
		func(r *http.Request) { r.Host = "chess.example" },
	} {
		status, _ := post(t, h, "sit", "", edit)
		assert.Equal(t, http.StatusForbidden, status)
	}
	for body, cause := range map[string]string{
		`{"kind":"resign"}`:                  "no human holds",
		`{"kind":"move","move":"<b>e5</b>"}`: "illegal_move",
		`[]`:                                 "send a move",
		strings.Repeat(" ", 2000):            "too large",
	} {
		status, text := post(t, h, "act", body)
		assert.Equal(t, http.StatusUnprocessableEntity, status)
		assert.Contains(t, text, cause)
	}
}
