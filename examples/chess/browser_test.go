//go:build full

package chess

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/examples/table/tabletest"
	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/web/webtest"
)

func TestScriptsPassTheTypeChecker(t *testing.T) { tabletest.CheckTypes(t, "static/chess.js") }

func TestAHumanPlaysInABrowser(t *testing.T) {
	_, h := hosted(t, `{"opening":["e4","e5","f4","exf4","Bc4","d5","Bxd5","Nf6"]}`)
	b := webtest.Open(t)
	says := func(id, text string) { t.Helper(); tabletest.Says(t, b, id, text) }
	square := func(name string) string { return `[data-square="` + name + `"]` }
	describe := func(name string) {
		_, err := h.Studio.Commanders.UpdateCommander(t.Context(), &pb.UpdateCommanderRequest{
			Commander: h.Commander.GetId(), Name: &name, Metadata: &pb.CommanderMetadata{Harness: "my-harness", Model: "my-model"},
		})
		require.NoError(t, err)
	}
	b.Go(h.URL)
	says("notice", "Waiting for the agent")
	describe("<img src=x>")
	says("near", "<img src=x>\nAI")
	describe("Demo")
	b.Click("#sit")
	says("near", "You")

	_, err := h.Studio.Matches.StartMatch(t.Context(), &pb.StartMatchRequest{Match: h.MatchID()})
	require.NoError(t, err)
	says("notice", "Paused: Demo's agent is away")
	b.Shot("chess-paused", webtest.Narrow)
	agent := h.Agent()
	agentMoves(t, agent, "Nc3")

	// By typing, by mouse, and by the arrow keys.
	says("notice", "Your move")
	b.Type("#move", "Kd5\r")
	says("refusal", "not a legal move")
	b.Type("#move", "f3\r")
	agentMoves(t, agent, "d3")
	says("moves", "d3")
	b.Shot("chess-narrow", webtest.Narrow)
	b.Click(square("f3"))
	b.Click(square("g2"))
	agentMoves(t, agent, "Bg5")
	says("notice", "Bg5")
	b.Click(square("f6"))
	says("far", "my-model (self-reported)")
	b.Shot("chess", webtest.Screen{Width: 1060, Height: 780, Scheme: "light"})
	b.Shot("chess-dark", webtest.Screen{Width: 1060, Height: 780, Scheme: "dark"})
	webtest.Run(b, chromedp.Focus(chromedp.CSS(square("g2"))))
	webtest.Run(b, chromedp.KeyEvent(kb.Enter+kb.ArrowUp+kb.ArrowLeft+kb.Enter))
	says("promotions", "Knight")
	webtest.Run(b, chromedp.KeyEvent(kb.Enter))
	says("moves", "gxh1=Q")

	offer := agent.OK("game_act", tabletest.Answer(t, tabletest.Turn(t, agent), MoveIntent{Move: "Qe2", OfferDraw: new(true)}))
	require.Equal(t, true, offer.Get("acks.0.ok"), offer.Text)
	says("notice", "White offers a draw")
	b.Click("#accept")
	assert.Equal(t, "draw", tabletest.Turn(t, agent).Get("outcome"))
	says("notice", "Drawn by agreement")
	says("notice", "The next match starts")
	b.Click("#leave")
	says("watching", "Play Black")
	assert.Empty(t, b.Errors())
}
