//go:build full && unix

package e2e

import (
	"net/http"
	"strings"
	"testing"

	"connectrpc.com/connect/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
)

// Each process of Tag uses the same game id, owner id and commander name.
func TestTwoStudiosSeeNothingOfEachOther(t *testing.T) {
	t.Parallel()
	d := deploy(t)
	ours, theirs := hostTag(t, d.newStudio(t), 72_000), hostTag(t, d.newStudio(t), 72_000)
	agent := theirs.connect(t)
	deployPolicy(t, agent, stampPolicy)
	agent.Begin()

	ctx, us := t.Context(), ours.studio
	commanders, err := us.Commanders.ListCommanders(ctx, &pb.ListCommandersRequest{Game: "tag", Owner: "demo"})
	require.NoError(t, err)
	require.Len(t, commanders.GetCommanders(), 1)
	assert.NotEqual(t, theirs.Commander, commanders.GetCommanders()[0].GetId())
	matches, err := us.Matches.ListMatches(ctx, &pb.ListMatchesRequest{Game: "tag"})
	require.NoError(t, err)
	require.Len(t, matches.GetMatches(), 1)
	assert.Equal(t, "waiting", matches.GetMatches()[0].GetState())
	assert.Nil(t, ours.connect(t).OK("policy_status", nil).Get("policy"))

	notFound := func(_ any, err error) {
		t.Helper()
		assert.Equal(t, connect.CodeNotFound, connect.CodeOf(err), "%v", err)
	}
	notFound(us.Commanders.GetCommander(ctx, &pb.GetCommanderRequest{Commander: theirs.Commander}))
	notFound(us.Commanders.RotateCommanderToken(ctx, &pb.RotateCommanderTokenRequest{Commander: theirs.Commander}))
	notFound(us.Matches.GetMatch(ctx, &pb.GetMatchRequest{Match: theirs.Match}))
	notFound(us.Matches.GetRecord(ctx, &pb.GetRecordRequest{Match: theirs.Match}))
	notFound(us.Matches.AbortMatch(ctx, &pb.AbortMatchRequest{Match: theirs.Match}))

	request, err := http.NewRequestWithContext(ctx, http.MethodPost, theirs.MCPURL, strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"ping"}`))
	require.NoError(t, err)
	request.Header.Set("Authorization", "Bearer "+ours.CommanderToken)
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	assert.Equal(t, http.StatusUnauthorized, response.StatusCode)

	assert.Equal(t, "running", theirs.state().GetState())
}
