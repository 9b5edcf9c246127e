package agentapi_test

import (
	"bufio"
	"context"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/commanders"
	"github.com/seatline/seatline/internal/service"
	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/secret"
)

var addOne = toolCall("game_act", `{"role":"lead","intents":[{"kind":"add","n":1}]}`)

const applied = `"acks":[{"ok":true}]`

// settled posts until the rate limit lets the call through.
func (r *rig) settled(url, token, body string) (text string) {
	r.t.Helper()
	servicetest.Eventually(r.t, "the rate limit lets a call through", func() bool {
		text = r.post(url, token, body).body
		return !strings.Contains(text, "rate_limited")
	})
	return text
}

// recalled returns once the replica at url serves a token from memory. That is the fault which the revocation log
// guards against: a call succeeds although PostgreSQL, changed behind the log's back, would refuse it.
func (r *rig) recalled(url, token string) {
	r.t.Helper()
	servicetest.Eventually(r.t, "a change that is not published goes unseen", func() bool {
		require.Contains(r.t, r.settled(url, token, addOne), applied)
		r.sql(`UPDATE commanders SET roles = '{}' RETURNING 0::float8`)
		defer r.sql(`UPDATE commanders SET roles = '{lead}' RETURNING 0::float8`)
		return strings.Contains(r.settled(url, token, addOne), applied)
	})
}

// accessToken stores what a consent would, and returns the token of the connection con_1.
func (r *rig) accessToken() string {
	token, digest := secret.New(secret.AccessToken, r.studio.Tenant)
	r.sql(fmt.Sprintf(`WITH made AS (
		INSERT INTO connections (studio_id, env, id, commander, roles, client_id, client_name, verified_domain, expires_at)
		SELECT studio_id, env, 'con_1', id, roles, 'client', 'Client', '', now() + interval '1 hour' FROM commanders RETURNING *)
		INSERT INTO access_tokens (studio_id, env, digest, connection, expires_at)
		SELECT studio_id, env, '\x%x', id, expires_at FROM made RETURNING 0::float8`, digest))
	return token
}

type noHolders struct{}

func (noHolders) Sync(context.Context, store.Tenant, string, int64) error { return nil }

func TestNoCallSucceedsOnAnyReplicaAfterARevocationHasReturned(t *testing.T) {
	own := func(r *rig, _ string) string { return r.ada.Token }
	for name, c := range map[string]struct {
		token  func(r *rig, match string) string
		revoke func(r *rig, match string)
		code   string
	}{
		"a commander token": {own, func(r *rig, _ string) { r.rotate() }, "bad_token"},
		"a seat token":      {(*rig).seatToken, func(r *rig, match string) { r.seatToken(match) }, "bad_token"},
		"a connection": {func(r *rig, _ string) string { return r.accessToken() }, func(r *rig, _ string) {
			third := &commanders.Service{Store: r.Store, Wakeups: r.Ephemeral, Holders: noHolders{}, Log: r.Log}
			require.NoError(r.t, third.RevokeConnection(r.t.Context(), r.studio.Tenant, r.ada.GetId(), "con_1"))
		}, "bad_token"},
		"a scope": {own, func(r *rig, _ string) { r.update(&pb.UpdateCommanderRequest{Settings: scopes("policy")}) }, "out_of_scope"},
		"a role":  {own, func(r *rig, _ string) { r.update(&pb.UpdateCommanderRequest{Roles: []string{"wing"}}) }, "forbidden"},
	} {
		t.Run(name, func(t *testing.T) {
			r, match := inMatch(t)
			token := c.token(r, match.ID())
			cutOff := r.AddAPI(func(api *service.API) { api.Ephemeral = nil })
			urls := []string{cutOff.At(r.ada.GetMcpUrl()), r.AddAPI().At(r.ada.GetMcpUrl()), r.ada.GetMcpUrl()}
			for _, url := range urls {
				r.recalled(url, token)
			}
			before := len(match.Applied())
			c.revoke(r, match.ID())
			for _, url := range urls {
				assert.Contains(t, r.settled(url, token, addOne), `"error":"`+c.code)
			}
			assert.Len(t, match.Applied(), before)
		})
	}
}

func TestARecalledAccessTokenStillExpires(t *testing.T) {
	r, _ := inMatch(t)
	r.recalled(r.ada.GetMcpUrl(), r.ada.Token)
	token := r.accessToken()
	r.sql(`UPDATE access_tokens SET expires_at = now() + interval '1.5 seconds' RETURNING 0::float8`)
	servicetest.Eventually(t, "the token has expired", func() bool {
		r.post(r.ada.GetMcpUrl(), token, addOne)
		return r.sql(`SELECT extract(epoch FROM expires_at - now())::float8 FROM access_tokens`) < 0
	})
	assert.Equal(t, http.StatusUnauthorized, r.post(r.ada.GetMcpUrl(), token, addOne).status)
}

func TestARecalledAgentIsAnsweredAsAnyOtherOnceItsMatchHasEnded(t *testing.T) {
	r, match := inMatch(t)
	r.studio.Promote(servicetest.FullManifest())
	calls := []string{
		toolCall("game_observe", "{}"), toolCall("game_observe", `{"page":"first"}`), toolCall("game_observe", `{"role":"wing"}`),
		addOne, toolCall("game_briefing", "{}"), listTools,
	}
	// A replica for each call, since the first to find the match ended clears the memory.
	var urls []string
	for range calls {
		urls = append(urls, r.AddAPI(func(api *service.API) { api.Ephemeral = nil }).At(r.ada.GetMcpUrl()))
	}
	for _, url := range urls {
		r.recalled(url, r.ada.Token)
	}
	match.Win("red")
	var answers []string
	for i, call := range calls {
		answers = append(answers, r.settled(urls[i], r.ada.Token, call))
	}
	for i, call := range calls {
		assert.JSONEq(t, r.settled(r.ada.GetMcpUrl(), r.ada.Token, call), answers[i], call)
	}
}

func TestARecalledAgentActsInItsNextMatch(t *testing.T) {
	r, match := inMatch(t)
	elsewhere := r.AddAPI().At(r.ada.GetMcpUrl())
	r.recalled(elsewhere, r.ada.Token)
	match.Win("red")
	next := r.seat()
	r.Begin()
	assert.Contains(t, r.settled(elsewhere, r.ada.Token, addOne), applied)
	assert.Len(t, next.Applied(), 1)
}

func TestARequestCannotBeHeldOpenAcrossARevocation(t *testing.T) {
	r, _ := inMatch(t)
	r.recalled(r.ada.GetMcpUrl(), r.ada.Token)
	address, err := url.Parse(r.ada.GetMcpUrl())
	require.NoError(t, err)
	conn, err := net.Dial("tcp", address.Host)
	require.NoError(t, err)
	defer conn.Close()
	fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: %s\r\nAuthorization: Bearer %s\r\nContent-Type: application/json\r\n"+
		"Accept: application/json, text/event-stream\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n", address.Path, address.Host, r.ada.Token, len(addOne))
	replies := bufio.NewReader(conn)
	status := func() int {
		res, err := http.ReadResponse(replies, nil)
		require.NoError(t, err)
		defer res.Body.Close()
		return res.StatusCode
	}
	require.Equal(t, http.StatusContinue, status())
	r.rotate()
	fmt.Fprint(conn, addOne)
	assert.Equal(t, http.StatusUnauthorized, status())
}
