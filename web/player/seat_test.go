package player_test

import (
	"net/http"
	"net/url"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/sdk/go/game"
)

func TestStopTakesEverySeatAndHandsThemBack(t *testing.T) {
	r := start(t)
	scout := r.studio.Commander("Scout", bothRoles)
	match := r.studio.PlayFull(&pb.CreateMatchRequest{Assignments: []*pb.Assignment{scout.Seat("red", "lead"), scout.Seat("red", "wing")}})
	seats := []game.Seat{redLead, {Team: "red", Role: "wing"}}
	for _, tab := range []string{"", "/connect", "/library"} {
		assert.True(t, r.open(scout, tab).Has("stop"), tab)
	}
	page := r.open(scout, "/settings")
	untilController(match, redLead, "agent")

	// Nothing else that the player does can use up Stop's allowance.
	servicetest.Eventually(t, "the limit is reached", func() bool {
		for range 30 {
			r.me.Get(r.URL + "new")
		}
		return r.me.Get(r.URL+"new").Status == http.StatusTooManyRequests
	})
	page.Press("stop", nil)
	for _, seat := range seats {
		untilController(match, seat, "human")
	}
	action, values := page.Form("stop")
	values.Set("do", "hand-back")
	values.Set("match", match.ID())
	servicetest.Eventually(t, "the limit lets it through", func() bool {
		r.me.Post(action, values)
		return r.stored(scout).GetMatch() != ""
	})
	for _, seat := range seats {
		untilController(match, seat, "agent")
	}
}

func TestTheSeatShowsWhatItsAgentAndPolicyDo(t *testing.T) {
	r := start(t)
	scout := r.studio.Commander("Scout")
	match, agent := r.play(scout)
	events := r.listen(r.me, r.open(scout, ""))
	agent.OK("game_act", servicetest.Add(4, 13))
	agent.OK("game_usage", args{"inputTokens": 1200})
	agent.OK("policy_deploy", adding(2))
	events.until("details", "the score is")

	page := r.open(scout, "")
	assert.Contains(t, page.Text("seat-lead"), "AI playing")
	assert.Contains(t, page.Text("intents-lead"), `{"kind":"add","n":4}`)
	assert.Contains(t, page.Text("intents-lead"), "game:unlucky × 1")
	assert.Regexp(t, `Self-reported.*Input tokens ?1,200 ?Output tokens ?Not reported`, page.Text("usage-lead"))

	page = r.ok(page.Follow("change-lead").Press("save", url.Values{"directive.stance": {"bold"}}))
	assert.Contains(t, page.Text("mandate-lead"), "Stance: bold")
	assert.Equal(t, "bold", agent.OK("game_briefing", nil).Get("mandate.directive.stance"))
	assert.JSONEq(t, `{"stance":"calm"}`, r.stored(scout).GetSettings().GetMandate().GetDirective())

	stopped := r.ok(page.Press("stop", nil))
	assert.Contains(t, stopped.Text("outcome"), "The seat is yours")
	assert.False(t, r.open(scout, "").Has("outcome"), "it is said once")
	assert.Contains(t, r.ok(page.Press("stop", nil)).Text("outcome"), "nothing to stop")
	r.ok(stopped.Press("hand-back-"+match.ID(), nil))
	assert.Contains(t, r.ok(r.open(scout, "/settings").Press("withdraw", nil)).Text("control"), "The game's bot has the seat")
}

func TestAClosedSeatSaysWhyAndStillStops(t *testing.T) {
	r := start(t)
	scout := r.studio.Commander("Scout", autonomy("supervised"))
	match, agent := r.play(scout)
	agent.OK("game_say", args{"text": "their base is north"})
	id := agent.OK("policy_deploy", adding(2)).Get("approval.id").(string)
	before := r.open(scout, "")
	require.Contains(t, before.Text("messages"), "their base is north")
	events := r.listen(r.me, before)
	_, err := r.studio.Matches.AssignSeat(t.Context(), &pb.AssignSeatRequest{
		Match: match.ID(), Assignment: &pb.Assignment{Team: "blue", Role: "wing", Kind: "human", Owner: servicetest.Owner},
	})
	require.NoError(t, err)
	events.until("control", "closed to you")

	assert.Equal(t, http.StatusForbidden, before.Press("approve-"+id, nil).Status)
	assert.Equal(t, http.StatusForbidden, before.Press("send", url.Values{"text": {"go left"}}).Status)
	for _, tab := range []string{"", "/connect", "/library", "/settings"} {
		page := r.open(scout, tab)
		assert.Contains(t, page.Text("closed"), "seen more of this match")
		assert.True(t, page.Has("stop") && page.Has("revoke-all"), tab)
		assert.NotRegexp(t, "north|function think|Tick", page.Text(""))
	}
	r.ok(r.open(scout, "").Press("revoke-all", nil))
	stopped := r.ok(r.open(scout, "").Press("stop", nil))
	assert.Contains(t, stopped.Text("outcome"), "the game's bot got the seat, not you")
	assert.False(t, stopped.Has("hand-back-"+match.ID()))
	untilController(match, redLead, "bot")
}

var approvalID = regexp.MustCompile(`name="approval" value="([^"]+)"`)

func TestAFormAnswersOnlyTheRequestThatItShowed(t *testing.T) {
	r := start(t)
	scout := r.studio.Commander("Scout", autonomy("per_move"))
	match, agent := r.play(scout)
	first := agent.OK("policy_deploy", adding(2)).Get("approval.id").(string)
	old := r.open(scout, "")
	assert.Contains(t, old.Text("approval-"+first), "n: 2}")
	assert.Contains(t, r.open(scout, "/settings").Text("asking"), "Deploy a policy")
	second := agent.OK("policy_deploy", adding(3)).Get("approval.id").(string)

	page := old.Press("approve-"+first, nil)
	assert.Contains(t, page.Text("problems"), "replaced")
	assert.Nil(t, agent.OK("policy_status", nil).Get("policy"))
	assert.Equal(t, http.StatusBadRequest, page.Press("approve-"+second, url.Values{"verdict": nil}).Status)
	page = r.ok(page.Press("decline-"+second, nil))
	assert.Equal(t, "declined", agent.OK("policy_status", nil).Get("approval.status"))

	events, acted := r.listen(r.me, page), agent.Go("game_act", servicetest.Add(5))
	move := events.until("approvals", `"n":`)
	assert.Contains(t, move.Text(""), "Lapses at")
	r.ok(r.open(scout, "").Press("approve-"+approvalID.FindStringSubmatch(move.Source)[1], nil))
	assert.Equal(t, true, acted().Get("acks.0.ok"))
	untilAdded(match, 5)

	match.Win("red")
	assert.Contains(t, events.until("seats", "The match is over").Text("result"), "Won")
}

func TestChatReachesOneRoleWithItsPing(t *testing.T) {
	r := start(t)
	scout := r.studio.Commander("Scout", bothRoles)
	agent := scout.Agent()
	wrong := r.open(scout, "").Press("send", url.Values{"text": {"look here"}, "role": {"wing"}, "pinged": {"true"}, "ping.cell": {"100"}})
	assert.Equal(t, http.StatusUnprocessableEntity, wrong.Status)
	sent := r.ok(wrong.Press("send", url.Values{"ping.cell": {"42"}}))
	assert.Regexp(t, "look here.*Cell: 42.*Wing.*Not read yet", sent.Text("messages"))
	assert.Equal(t, []string{"", "wing"}, []string{sent.Values().Get("text"), sent.Values().Get("role")})

	got := agent.OK("game_wait", args{"role": "wing", "seconds": 1})
	assert.Equal(t, []any{"look here", 42.0}, []any{got.Get("messages.0.text"), got.Get("messages.0.ping.cell")})
	assert.NotContains(t, r.open(scout, "").Text("messages"), "Not read yet")
	assert.Contains(t, sent.Press("send", nil).Text("problems"), "1 to 200 characters")
}
