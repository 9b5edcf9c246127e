package agentapi_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/service/servicetest"
)

var redLead = &pb.Seat{Team: "red", Role: "lead"}

func (r *rig) rotate() string {
	rotated, err := r.studio.Commanders.RotateCommanderToken(r.t.Context(), &pb.RotateCommanderTokenRequest{Commander: r.ada.GetId()})
	require.NoError(r.t, err)
	return rotated.GetToken()
}

func (r *rig) seatToken(match string) string {
	rotated, err := r.studio.Matches.RotateSeatToken(r.t.Context(), &pb.RotateSeatTokenRequest{Match: match, Seat: redLead})
	require.NoError(r.t, err)
	return rotated.GetToken()
}

func TestATokenOpensOnlyItsOwnGame(t *testing.T) {
	r := inLobby(t)
	r.studio.Promote(servicetest.Manifest(`"id": "tally"`, `"id": "sequel"`))
	rival := r.Studio("rival").Commander("ada")
	own := r.ada.GetMcpUrl()
	require.Equal(t, http.StatusOK, r.post(own, r.ada.Token, listTools).status)
	for name, res := range map[string]reply{
		"another game":           r.post(strings.Replace(own, "tally", "sequel", 1), r.ada.Token, listTools),
		"another studio":         r.post(rival.GetMcpUrl(), r.ada.Token, listTools),
		"no such studio":         r.post(strings.Replace(own, "acme", "nobody", 1), r.ada.Token, listTools),
		"another studio's token": r.post(own, rival.Token, listTools),
		"a studio key":           r.post(own, r.studio.Key, listTools),
		"a longer token":         r.post(own, r.ada.Token+"a", listTools),
		"no token":               r.post(own, "", listTools, "Authorization", ""),
	} {
		assert.Equal(t, http.StatusUnauthorized, res.status, name)
		assert.Contains(t, res.body, `"error":"bad_token"`, name)
		assert.Contains(t, res.header.Get("WWW-Authenticate"), "Bearer", name)
	}
	challenge := `Bearer resource_metadata="` + strings.Replace(own, "/g/", "/.well-known/oauth-protected-resource/g/", 1) + `"`
	assert.Equal(t, challenge, r.post(own, "", listTools, "Authorization", "").header.Get("WWW-Authenticate"))
	assert.Equal(t, challenge+`, error="invalid_token"`, r.post(own, rival.Token, listTools).header.Get("WWW-Authenticate"))
}

func TestAnAgentsTokenIsNoStudioKey(t *testing.T) {
	r := inLobby(t)
	seatToken := r.seatToken(r.seat().ID())
	for _, method := range []string{"GameService/ListGames", "LinkService/Exchange"} {
		url := r.API.URL + "/seatline.v1." + method
		assert.Equal(t, http.StatusOK, r.post(url, r.studio.Key, "{}").status)
		assert.Equal(t, http.StatusUnauthorized, r.post(url, r.ada.Token, "{}").status)
		assert.Equal(t, http.StatusUnauthorized, r.post(url, seatToken, "{}").status)
	}
}

func TestAChangeEndsOpenWaitsAndHoldsOnAnotherReplica(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*rig)
		code   string
	}{
		"rotation": {func(r *rig) { r.rotate() }, "bad_token"},
		"revocation": {func(r *rig) {
			_, err := r.studio.Commanders.RevokeCommanderTokens(r.t.Context(), &pb.RevokeCommanderTokensRequest{Commander: r.ada.GetId()})
			require.NoError(r.t, err)
		}, "bad_token"},
		"roles": {func(r *rig) { r.update(&pb.UpdateCommanderRequest{Roles: []string{"wing"}}) }, "forbidden"},
		// The wait itself needs no scope, so it returns as if its time were up.
		"scopes": {func(r *rig) { r.update(&pb.UpdateCommanderRequest{Settings: scopes("policy")}) }, ""},
	} {
		for _, phase := range []string{"lobby", "match"} {
			t.Run(name+" in the "+phase, func(t *testing.T) {
				r := inLobby(t)
				if phase == "match" {
					r.seat()
					r.Begin()
				}
				elsewhere := r.AddAPI().At(r.ada.GetMcpUrl())
				next := openWaits(t, servicetest.Connect(t, elsewhere, r.ada.Token), nil)
				c.change(r)
				after := r.post(elsewhere, r.ada.Token, toolCall("game_act", `{"role":"lead","intents":[{"kind":"add","n":1}]}`))
				assert.Contains(t, after.body, `"error":"`+c.code)
				assert.Equal(t, c.code, next().Code)
				assert.Equal(t, c.code, next().Code)
			})
		}
	}
}

func TestScopesGateActsAndDeploys(t *testing.T) {
	r := inLobby(t, func(req *pb.CreateCommanderRequest) { req.Settings = scopes() })
	idle := policy("function think() { return [] }")
	assert.Equal(t, "out_of_scope", r.Call("policy_deploy", idle).Code)
	match := r.seat()
	r.Begin()
	assert.Equal(t, "out_of_scope", r.Call("policy_deploy", idle).Code)
	assert.Equal(t, "out_of_scope", r.Call("game_act", servicetest.Add(1)).Code)

	next := openWaits(t, r.Agent, nil)
	_, err := r.studio.Matches.UpdateSeat(t.Context(), &pb.UpdateSeatRequest{Match: match.ID(), Seat: redLead, Settings: scopes("act")})
	require.NoError(t, err)
	assert.Equal(t, "running", next().Get("outcome"))
	assert.Equal(t, true, r.OK("game_act", servicetest.Add(1)).Get("acks.0.ok"))
	assert.Equal(t, "out_of_scope", r.Call("policy_deploy", idle).Code)

	match.Win("red")
	assert.Empty(t, r.OK("game_briefing", nil).Get("scopes"), "the grant was for that match alone")
}

func TestASeatTokenPlaysOneSeatOfOneMatch(t *testing.T) {
	r := inLobby(t)
	match := r.studio.Play(&pb.Assignment{Team: "red", Role: "lead", Kind: "agent", Owner: "guest"})
	url, first := match.Created().GetMatch().GetMcpUrl(), match.Created().GetSeatTokens()[0].GetToken()
	guest := servicetest.Connect(t, url, first)
	guest.Begin()
	assert.Equal(t, "forbidden", guest.Call("game_observe", args{"role": "wing"}).Code)

	next := openWaits(t, guest, nil)
	guest = servicetest.Connect(t, url, r.seatToken(match.ID()))
	assert.Equal(t, "bad_token", next().Code)
	assert.Equal(t, http.StatusUnauthorized, r.post(url, first, listTools).status)

	guest.OK("game_act", servicetest.Finish())
	match.End()
	for range 2 {
		assert.Equal(t, "win", guest.OK("game_wait", args{"seconds": 60}).Get("outcome"))
	}
	assert.Equal(t, "not_in_match", guest.Call("game_ready", nil).Code)
	assert.Equal(t, "not_in_match", guest.Call("policy_deploy", policy("function think() { return [] }")).Code)
	r.sql(`UPDATE matches SET ended_at = now() - interval '61 minutes' RETURNING 0::float8`)
	_, err := guest.Try(t.Context(), "game_wait", args{"seconds": 0})
	assert.ErrorContains(t, err, "Unauthorized")
}

func TestACommandersSeatTokenDoesNotFollowItToTheNextMatch(t *testing.T) {
	r, match := inMatch(t)
	lent := servicetest.Connect(t, r.ada.GetMcpUrl(), r.seatToken(match.ID()))
	lent.OK("game_act", servicetest.Finish())
	match.End()
	next := r.seat()
	r.Begin()
	assert.Equal(t, "not_in_match", lent.Call("game_act", servicetest.Add(1)).Code)
	assert.Equal(t, "not_in_match", lent.Call("game_observe", nil).Code)
	assert.Empty(t, next.Applied())
}

func TestACommanderWithSeveralRolesNamesOne(t *testing.T) {
	r := inLobby(t, bothRoles)
	match := r.studio.Play(r.ada.Seat("red", "lead"), r.ada.Seat("red", "wing"))
	assert.Contains(t, r.OK("game_briefing", nil).Get("instruction"), "pass role")
	assert.Equal(t, []any{"add"}, r.OK("game_briefing", args{"role": "wing"}).Get("intents"))
	assert.Contains(t, r.Call("game_ready", nil).Text, "role is needed")

	assert.Equal(t, "lobby", r.OK("game_ready", args{"role": "lead"}).Get("phase"))
	r.OK("game_ready", args{"role": "wing"})
	match.Until("it runs", func(s *servicetest.State) bool { return s.Tick > 0 })
	acks := r.OK("game_act", args{"role": "wing", "intents": []args{{"kind": "finish"}, {"kind": "add", "n": 2}}})
	assert.Equal(t, "forbidden_role", acks.Get("acks.0.code"))
	assert.Equal(t, "wing", match.Applied()[0].Seat.Role)

	match.Win("red")
	for _, role := range []string{"lead", "wing"} {
		assert.Equal(t, "win", r.OK("game_wait", args{"role": role, "seconds": 0}).Get("outcome"))
	}
}
