package chess

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seatline/seatline/examples/table/tabletest"
	"github.com/seatline/seatline/internal/service/servicetest"
)

// These are the README's calls.
func TestTheOwnerApprovesEachMove(t *testing.T) {
	s, h := hosted(t, "")
	agent, owner, commander := h.Agent(), tabletest.OwnerOf(t, s, h.Studio, GameID, "demo"), h.Commander.GetId()
	owner.OK(t, "OwnerService/UpdateCommander", args{
		"commander": commander, "settings": args{"mandate": args{"autonomy": "per_move", "whenAbsent": "pause"}},
	})
	h.Shows("scene.sides.0.autonomy", "per_move")
	agent.OK("game_ready", nil)
	seat := owner.OK(t, "OwnerService/GetConsole", args{}).Get("seats.0.target")

	propose := func(move string, approve bool) servicetest.Result {
		acted := agent.Go("game_act", tabletest.Answer(t, tabletest.Turn(t, agent), MoveIntent{Move: move}))
		var console servicetest.Result
		servicetest.Eventually(t, "the move waits for the owner", func() bool {
			console = owner.OK(t, "OwnerService/GetConsole", args{"target": seat})
			return console.Get("seat.approvals.0.status") == "pending"
		})
		assert.Contains(t, console.Get("seat.approvals.0.files.0.text"), move)
		assert.Equal(t, "", h.Shown().Get("scene.view.moves"))
		owner.OK(t, "OwnerService/ResolveApproval", args{"target": seat, "approval": console.Get("seat.approvals.0.id"), "approve": approve})
		return acted()
	}
	assert.Equal(t, "declined", propose("f3", false).Get("acks.0.code"))
	assert.Equal(t, true, propose("e4", true).Get("acks.0.ok"))
	assert.Regexp(t, `^1\. e4 \S+$`, tabletest.Turn(t, agent).Get("observation.moves"))
}
