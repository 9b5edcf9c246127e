package cards

import (
	"net/http"
	"slices"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const statusURI = "seatline://status/captain"

// The spy logs all that a policy is given, and plays its best card.
var spy = args{"runtime": "js", "code": `const detail = "all";
	function init(data) { log(JSON.stringify(data)); }
	function think(obs, directive) {
		log(JSON.stringify([obs, directive, Math.random(), Object.keys(globalThis)]));
		return obs.hand.slice(-1).map((card) => ({kind: "play", card: card.id}));
	}`}

// The tattler fails its probe with what it was shown, and so replaces no policy.
var tattler = args{"runtime": "js", "code": `const detail = "all"; function think(obs) { throw new Error(JSON.stringify(obs)); }`}

// askAgent calls every tool that is listed, in ways that leave the match as it is, and reads the status. It returns the answers by tool.
func (p *player) askAgent(t *testing.T) map[string]string {
	calls := map[string][]args{
		"game_briefing": {nil, {"topic": "mandate"}, {"topic": "match-data"}},
		"game_observe":  {nil, {"detail": "all", "since": 0}, {"detail": []string{"discards"}, "fields": []string{"hand", "ships"}}, {"role": "blue"}},
		"game_act":      {{"intents": []args{{"kind": "play", "card": 7}}}},
		"game_sequence": {{"steps": []args{{"in": 99, "intents": []args{}}}}},
		"game_wait":     {{"seconds": 0}},
		"game_say":      {{"text": "What do they hold?"}},
		"policy_deploy": {tattler},
		"practice_run":  {{"opponent": "hard", "ticks": 3, "artifact": spy}},
	}
	listed, err := p.Session.ListTools(t.Context(), nil)
	require.NoError(t, err)
	answers := map[string]string{}
	for _, tool := range listed.Tools {
		if calls[tool.Name] == nil {
			calls[tool.Name] = []args{nil}
		}
		for _, call := range calls[tool.Name] {
			answers[tool.Name] += p.Call(tool.Name, call).Text
		}
	}
	require.Len(t, answers, len(calls), "each of these tools is served")
	_, err = p.Session.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: statusURI})
	require.NoError(t, err)
	return answers
}

// askOwner reads all that the owner's and the seat's tokens can, and returns the seat's console.
func (p *player) askOwner(t *testing.T) string {
	commander := args{"commander": p.commander.GetId(), "role": "captain"}
	p.owner.OK(t, "OwnerService/DescribeGame", args{})
	p.owner.OK(t, "OwnerService/GetConsole", args{})
	p.owner.OK(t, "OwnerService/ListPolicies", commander)
	p.owner.OK(t, "OwnerService/ListMessages", commander)
	p.owner.Call(t, "OwnerService/SendMessage", args{"target": p.target, "text": "Look at blue's hand."})
	p.owner.Call(t, "OwnerService/ExportPolicy", commander)
	p.human.Call(t, "OwnerService/ListMessages", args{"target": p.target})
	return p.owner.Call(t, "OwnerService/GetConsole", args{"target": p.target}).Text + p.human.Call(t, "OwnerService/GetConsole", args{}).Text
}

// pry asks, with each of the player's credentials, for another's seat and for what only the studio may read.
func (p *player) pry(t *testing.T, other *player, moreTokens ...string) {
	match, theirs := args{"match": p.target["match"]}, args{"commander": other.commander.GetId(), "role": "captain"}
	for _, token := range slices.Concat(moreTokens, p.sessions(t), []string{p.owner.Token, p.human.Token, p.commander.Token}) {
		p.getsNoReplay(t, token)
		caller := p.owner
		caller.Token = token
		for method, body := range map[string]args{
			"OwnerService/GetConsole": {"target": other.target}, "OwnerService/ListMessages": theirs, "OwnerService/ListPolicies": theirs,
			"MatchService/GetMatch": match, "MatchService/GetRecord": match, "MatchService/AttachMatch": match,
			"MatchService/ListCheckpoints": match, "MatchService/ListMatches": {"game": GameID},
		} {
			assert.Contains(t, []string{"not_found", "unauthenticated", "permission_denied"}, caller.Call(t, method, body).Code, method)
		}
	}
	for _, tab := range []string{"", "seat", "library", "export"} {
		assert.Equal(t, http.StatusNotFound, p.browser.Get(p.pageOf(other, tab)).Status, tab)
	}
}
