package oauth_test

import (
	"encoding/base64"
	"net/http"
	"net/url"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/oauth2"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/service"
	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/sdk/go/game"
)

// replica returns the rig as it is seen through a second api.
func (r *rig) replica() *rig {
	other := *r
	other.url = r.AddAPI(func(api *service.API) { api.PublicURL = parse(r.t, r.url) }).URL
	return &other
}

// race makes one call six times at once, on two replicas, and returns the replies that succeeded.
func (r *rig) race(call func(*rig) reply) (won []reply) {
	replicas, replies := []*rig{r, r.replica()}, make([]reply, 6)
	var calls sync.WaitGroup
	for i := range replies {
		calls.Go(func() { replies[i] = call(replicas[i%2]) })
	}
	calls.Wait()
	for _, got := range replies {
		if got.status == http.StatusOK {
			won = append(won, got)
		} else {
			r.refused("invalid_grant", got)
		}
	}
	return won
}

func TestACodeNeedsItsVerifierClientAndRedirect(t *testing.T) {
	r := newRig(t)
	code := r.code(nil)
	for _, change := range []with{
		{"code_verifier": oauth2.GenerateVerifier()},
		{"code_verifier": ""}, // a wrong verifier has not cleared the challenge
		{"code_verifier": oauth2.S256ChallengeFromVerifier(verifier)},
		{"client_id": r.register("Other", callback).text("client_id")},
		{"redirect_uri": "http://127.0.0.1:7778/callback"},
		{"code": ""}, {"code": r.commander.Token},
	} {
		r.refused("invalid_grant", r.redeem(code, change))
	}
	anonymous := r.redeem(code, with{"client_id": ""})
	r.refused("invalid_client", anonymous)
	assert.Equal(t, "client_id is missing.", anonymous.text("error_description"))
	r.refused("unsupported_grant_type", r.redeem(code, with{"grant_type": "client_credentials"}))
	r.refused("invalid_request", r.send(http.MethodPost, "/token", "{}", "Content-Type", "application/json"))
	r.refused("invalid_request", r.post("/token", url.Values{"client_id": {r.client}, "code": {code, code}}))
	assert.Zero(t, r.sql("SELECT FROM connections"))

	got := r.redeem(code, nil)
	access, _ := r.tokens(got)
	assert.True(t, r.works(access))
	assert.Equal(t, "no-store", got.header.Get("Cache-Control"))
	assert.InDelta(t, 3600, got.fields["expires_in"], 0)
}

func TestAClientMayNameItselfInAHeaderAndLeaveOutWhatTheCodeFixes(t *testing.T) {
	r := newRig(t)
	form := url.Values{"grant_type": {"authorization_code"}, "code": {r.code(nil)}, "code_verifier": {verifier}}
	_, refresh := r.tokens(r.send(http.MethodPost, "/token", form.Encode(),
		"Content-Type", "application/x-www-form-urlencoded", "Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(r.client+":"))))
	r.tokens(r.refresh(refresh, with{"client_assertion_type": "urn:ietf:params:oauth:client-assertion-type:jwt-bearer", "client_assertion": "unread"}))
}

func TestNoSecretStandsInForAnother(t *testing.T) {
	r := newRig(t)
	access, refresh := r.connect()
	code := r.code(nil)
	r.refused("invalid_grant", r.redeem(access, nil))
	r.refused("invalid_grant", r.redeem(refresh, nil))
	r.refused("invalid_grant", r.refresh(access, nil))
	r.refused("invalid_grant", r.refresh(code, nil))
	assert.False(t, r.works(code))
	assert.False(t, r.works(refresh))
	assert.True(t, r.works(access))
}

func TestACodeLastsAMinute(t *testing.T) {
	r := newRig(t)
	early := r.code(nil)
	r.pass("45 seconds")
	r.tokens(r.redeem(early, nil))
	late := r.code(nil)
	r.pass("60 seconds")
	r.refused("invalid_grant", r.redeem(late, nil))
}

func TestAReplayedCodeEndsItsConnection(t *testing.T) {
	r := newRig(t)
	code := r.code(nil)
	access, refresh := r.tokens(r.redeem(code, nil))
	r.pass("5 minutes")
	r.refused("invalid_grant", r.redeem(code, with{"code_verifier": oauth2.GenerateVerifier()}))
	assert.True(t, r.works(access), "one who lacks the verifier can end nothing")

	r.refused("invalid_grant", r.redeem(code, nil))
	assert.False(t, r.works(access))
	r.refused("invalid_grant", r.refresh(refresh, nil))
	r.refused("invalid_grant", r.redeem(code, nil))
}

func TestOfRacingRedemptionsOneWinsAndTheRestAreReplays(t *testing.T) {
	r := newRig(t)
	code := r.code(nil)
	won := r.race(func(r *rig) reply { return r.redeem(code, nil) })
	require.Len(t, won, 1)
	assert.False(t, r.works(won[0].text("access_token")))
}

func TestACodeDiesWithTheRoleThatItGrants(t *testing.T) {
	r := newRig(t)
	code := r.code(nil)
	_, err := r.studio.Commanders.UpdateCommander(t.Context(), &pb.UpdateCommanderRequest{Commander: r.commander.GetId(), Roles: []string{"wing"}})
	require.NoError(t, err)
	r.refused("invalid_grant", r.redeem(code, nil))
}

func TestAGrantIsWorthlessAtAnotherGameEnvironmentOrStudio(t *testing.T) {
	r := newRig(t)
	r.otherGame()
	r.Studio("rival")
	live := *r.studio
	live.Key = live.LiveKey
	live.Via(r.API, game.WebSocket).Promote(servicetest.Manifest())

	access, refresh := r.connect()
	code := r.code(nil)
	for _, path := range []string{"/g/acme.test/other/mcp", "/g/acme/tally/mcp", "/g/rival.test/tally/mcp"} {
		require.Equal(t, http.StatusOK, r.send(http.MethodGet, resourceMetadata+path, "").status)
		r.refused("invalid_target", r.redeem(code, with{"resource": r.url + path}))
		r.refused("invalid_target", r.refresh(refresh, with{"resource": r.url + path}))
		assert.False(t, r.worksAt(path, access), path)
	}
	r.tokens(r.redeem(code, nil))

	// Codex names no resource when it refreshes.
	inherited, refresh := r.tokens(r.refresh(refresh, nil))
	assert.True(t, r.works(inherited))
	assert.False(t, r.worksAt("/g/acme.test/other/mcp", inherited))
	r.tokens(r.refresh(refresh, with{"resource": r.mcp}))
}
