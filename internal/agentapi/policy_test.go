package agentapi_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/sdk/go/game"
)

func adding(n int) args {
	return policy(fmt.Sprintf(`function think() { log("adding"); return [{kind: "add", n: %d}] }`, n))
}

var throwing = policy(`function think(obs) { return obs.missing.field }`)

// seePolicyAdd waits for a policy to add n from now on.
func seePolicyAdd(match *servicetest.Game, n int) {
	before := len(match.Applied())
	match.Until(fmt.Sprint("a policy adds ", n), func(s *servicetest.State) bool {
		last := len(s.Applied) - 1
		return last >= before && s.Applied[last].N == n && s.Applied[last].Source == game.SourcePolicy
	})
}

func TestALobbyDeployIsProbedAtSeatingAndOutlastsTheMatch(t *testing.T) {
	r := inLobby(t)
	assert.JSONEq(t, `{"policy":null,"versions":[]}`, r.OK("policy_status", nil).Text)
	assert.Equal(t, "compile", r.OK("policy_deploy", policy("function think( {")).Get("error.code"))
	deployed := r.OK("policy_deploy", adding(7))
	assert.Equal(t, true, deployed.Get("probe.deferred"))
	assert.JSONEq(t, `{"policy":null,"pending":1,"versions":[{"version":1,"probe":"pending"}]}`, r.OK("policy_status", nil).Text)

	for range 2 {
		match := r.seat()
		r.Begin()
		seePolicyAdd(match, 7)
		match.Win("red")
		status := r.OK("policy_status", nil)
		assert.EqualValues(t, 1, status.Get("policy.version"))
		assert.Positive(t, status.Get("policy.calls"))
		assert.Equal(t, "adding", status.Get("policy.logs.0"))
	}
}

func TestASavedPolicyThatCannotPlayHoldsTheStartUntilTheAgentAnswers(t *testing.T) {
	for code, prepare := range map[string]func(*rig){
		"policy_failed": func(r *rig) { r.OK("policy_deploy", throwing) },
		"stale_policy": func(r *rig) {
			r.OK("policy_deploy", adding(7))
			r.studio.Promote(servicetest.Manifest(`"version": "1"`, `"version": "2"`, `"max": 100}`, `"max": 99}`))
		},
	} {
		t.Run(code, func(t *testing.T) {
			r := inLobby(t)
			prepare(r)
			r.OK("game_ready", nil)
			match := r.seat()
			held := r.WaitFor("you.readiness", code)
			assert.Equal(t, false, held.Get("you.ready"))
			assert.Equal(t, code, r.OK("policy_status", nil).Get("refused.code"))
			match.Until("the game knows", func(s *servicetest.State) bool {
				return s.Seats[game.Seat{Team: "red", Role: "lead"}].Readiness == code
			})
			assert.Equal(t, "waiting", r.studio.Match(match.ID()).GetState())

			r.Begin()
			assert.Nil(t, r.OK("policy_status", nil).Get("policy"))
		})
	}
}

func TestAPolicySurvivesAChangeOfWording(t *testing.T) {
	r := inLobby(t)
	r.OK("policy_deploy", adding(7))
	r.studio.Promote(servicetest.Manifest(`"version": "1"`, `"version": "2"`, "Win.", "Take the match."))
	match := r.seat()
	r.Begin()
	seePolicyAdd(match, 7)
}

func TestAFailedDeployLeavesTheWorkingPolicyPlaying(t *testing.T) {
	r, match := inMatch(t)
	assert.EqualValues(t, 1, r.OK("policy_deploy", adding(7)).Get("probe.intents"))
	for code, artifact := range map[string]args{
		"threw": throwing, "compile": policy("}"), "missing_export": policy("1"),
		"timeout": policy("function think() { for (;;); }"), "runtime_not_allowed": {"runtime": "wasm", "code": "AA=="},
	} {
		assert.Equal(t, code, r.OK("policy_deploy", artifact).Get("error.code"))
		seePolicyAdd(match, 7)
	}
	assert.EqualValues(t, 2, r.OK("policy_deploy", adding(8)).Get("version"))
	seePolicyAdd(match, 8)
}

func TestTheLastWorkingPolicyOutlastsMoreThanTenUntriedOnes(t *testing.T) {
	r, match := inMatch(t)
	r.OK("policy_deploy", adding(7))
	match.Win("red")
	for range 11 {
		r.OK("policy_deploy", throwing)
	}
	assert.EqualValues(t, 10, r.sql(`SELECT count(*)::float8 FROM policies`))
	match = r.seat()
	r.WaitFor("you.readiness", "policy_failed")
	r.Begin()
	seePolicyAdd(match, 7)
}
