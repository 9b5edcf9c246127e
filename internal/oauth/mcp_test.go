package oauth_test

import (
	"context"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/oauth2"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/service/servicetest"
)

func TestTheOfficialClientSignsInFromTheBareURLAndRefreshes(t *testing.T) {
	r := newRig(t)
	var consents atomic.Int32
	handler, err := auth.NewAuthorizationCodeHandler(&auth.AuthorizationCodeHandlerConfig{
		Client: servicetest.HTTP, RequestRefreshToken: true,
		DynamicClientRegistrationConfig: &auth.DynamicClientRegistrationConfig{
			Metadata: &oauthex.ClientRegistrationMetadata{ClientName: "Official", RedirectURIs: []string{callback}},
		},
		AuthorizationCodeFetcher: func(_ context.Context, args *auth.AuthorizationArgs) (*auth.AuthorizationResult, error) {
			consents.Add(1)
			answer := r.studio.Consent(args.URL, r.commander)
			return &auth.AuthorizationResult{Code: answer.Get("code"), State: answer.Get("state"), Iss: answer.Get("iss")}, nil
		},
		// The client takes its first token for old, and so refreshes at once.
		NewTokenSource: func(ctx context.Context, config *oauth2.Config, token *oauth2.Token) (oauth2.TokenSource, error) {
			token.Expiry = time.Unix(1, 0)
			return config.TokenSource(ctx, token), nil
		},
	})
	require.NoError(t, err)
	session, err := mcp.NewClient(&mcp.Implementation{Name: "official", Version: "1"}, nil).
		Connect(t.Context(), &mcp.StreamableClientTransport{Endpoint: r.mcp, HTTPClient: servicetest.HTTP, OAuthHandler: handler}, nil)
	require.NoError(t, err)
	defer session.Close()
	ready := func() {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "game_ready"})
		require.NoError(t, err)
		require.False(t, result.IsError)
	}
	ready()
	assert.EqualValues(t, 1, consents.Load())
	assert.Equal(t, 1, r.sql("SELECT FROM refresh_tokens WHERE spent_at IS NOT NULL"))

	_, err = r.studio.Commanders.RevokeCommanderTokens(t.Context(), &pb.RevokeCommanderTokensRequest{Commander: r.commander.GetId()})
	require.NoError(t, err)
	ready()
	assert.EqualValues(t, 2, consents.Load(), "once revoked, it has to ask again")
}

func TestRevocationEndsAnOpenWait(t *testing.T) {
	r := newRig(t)
	access, refresh := r.connect()
	agent := servicetest.Connect(t, r.mcp, access)
	codes := make(chan string, 3)
	for range 3 {
		go func() {
			result, err := agent.Try(t.Context(), "game_wait", servicetest.Args{"seconds": 20})
			assert.NoError(t, err)
			codes <- result.Code
		}()
	}
	require.Equal(t, "busy", <-codes, "the refusal of a third wait shows that two are open")
	assert.Equal(t, http.StatusOK, r.replica().revoke(refresh, nil).status)
	assert.Equal(t, []string{"bad_token", "bad_token"}, []string{<-codes, <-codes})
}

func TestTwoConnectionsOfOneOwnerClientAndRoleShareNothing(t *testing.T) {
	r := newRig(t)
	second := r.studio.Commander("Grace")
	a, b := r.studio.SignIn(r.commander), r.studio.SignIn(second)
	require.Equal(t, a.Config.ClientID, b.Config.ClientID)
	r.client = a.Config.ClientID

	r.studio.Play(r.commander.Seat("red", "lead"))
	seated, idle := servicetest.Connect(t, r.mcp, a.AccessToken), servicetest.Connect(t, r.mcp, b.AccessToken)
	seated.Begin()
	seated.OK("game_act", servicetest.Add(1))
	assert.Equal(t, "not_in_match", idle.Call("game_act", servicetest.Add(1)).Code)

	// Even on one commander, the end of one connection leaves another alone.
	twin := r.studio.SignIn(r.commander)
	r.tokens(r.refresh(a.RefreshToken, nil))
	r.pass("1 minute")
	r.refused("invalid_grant", r.refresh(a.RefreshToken, nil))
	assert.False(t, r.works(a.AccessToken))
	for _, c := range []servicetest.Connection{b, twin} {
		assert.True(t, r.works(c.AccessToken))
		r.tokens(r.refresh(c.RefreshToken, nil))
	}
}

func TestAConnectionHasOnlyItsRolesAndAMissingScopeIsAToolError(t *testing.T) {
	r := newRig(t)
	both := r.studio.Commander("Grace", func(c *pb.CreateCommanderRequest) {
		c.Roles, c.Settings = []string{"lead", "wing"}, &pb.Settings{Scopes: &pb.Scopes{}}
	})
	agent := servicetest.Connect(t, r.mcp, r.studio.SignIn(both, "wing").AccessToken)
	agent.OK("game_ready", servicetest.Args{"role": "wing"})
	assert.Equal(t, "forbidden", agent.Call("game_ready", servicetest.Args{"role": "lead"}).Code)
	assert.Equal(t, "out_of_scope", agent.Call("policy_deploy", servicetest.Args{"runtime": "js", "code": "function think() { return [] }"}).Code)
}
