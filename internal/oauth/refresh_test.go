package oauth_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
)

func TestAnAccessTokenLastsAnHourWhateverIsRefreshed(t *testing.T) {
	r := newRig(t)
	first, refresh := r.connect()
	r.pass("59 minutes")
	second, next := r.tokens(r.refresh(refresh, with{"scope": "offline_access"}))
	assert.NotEqual(t, refresh, next)
	assert.True(t, r.works(first))
	r.pass("1 minute")
	assert.False(t, r.works(first))
	assert.True(t, r.works(second))
}

func TestAConnectionLastsThirtyDaysFromItsLastRefresh(t *testing.T) {
	r := newRig(t)
	_, refresh := r.connect()
	for range 3 {
		r.pass("29 days 23 hours")
		r.ask(nil)
		_, refresh = r.tokens(r.refresh(refresh, nil))
	}
	assert.Equal(t, 1, r.sql("SELECT FROM access_tokens"))
	assert.Equal(t, 2, r.sql("SELECT FROM refresh_tokens"))

	r.pass("30 days")
	r.refused("invalid_grant", r.refresh(refresh, nil))
	r.ask(nil)
	assert.Zero(t, r.sql("SELECT FROM connections UNION ALL SELECT FROM access_tokens UNION ALL SELECT FROM refresh_tokens"))
}

func TestParallelProcessesShareARefreshToken(t *testing.T) {
	r := newRig(t)
	_, refresh := r.connect()
	won := r.race(func(r *rig) reply { return r.refresh(refresh, nil) })
	require.Len(t, won, 6)
	r.pass("10 minutes")
	for _, got := range won {
		assert.True(t, r.works(got.text("access_token")))
		r.tokens(r.refresh(got.text("refresh_token"), nil))
	}
}

func TestReuseAfterTheGraceEndsTheConnection(t *testing.T) {
	r := newRig(t)
	_, spent := r.connect()
	r.tokens(r.refresh(spent, nil))
	r.pass("16 seconds")
	access, refresh := r.tokens(r.refresh(spent, nil))
	r.pass("16 seconds") // the second use has not lengthened the grace

	r.refused("invalid_grant", r.replica().refresh(spent, nil))
	assert.False(t, r.works(access))
	r.refused("invalid_grant", r.refresh(refresh, nil))
}

func TestEitherTokenRevokesItsConnectionOnEveryReplica(t *testing.T) {
	r := newRig(t)
	other := r.replica()
	for _, kind := range []string{"access", "refresh", "spent"} {
		_, spent := r.connect()
		access, refresh := r.tokens(r.refresh(spent, nil))
		r.pass("1 minute")
		require.True(t, other.works(access))

		token := map[string]string{"access": access, "refresh": refresh, "spent": spent}[kind]
		assert.Equal(t, http.StatusOK, r.revoke(token, with{"token_type_hint": "refresh_token"}).status, kind)
		assert.False(t, other.works(access), kind)
		r.refused("invalid_grant", other.refresh(refresh, nil))
		assert.Equal(t, http.StatusOK, r.revoke(token, nil).status, kind)
	}
}

func TestAClientCanUseAndRevokeOnlyItsOwnTokens(t *testing.T) {
	r := newRig(t)
	access, refresh := r.connect()
	other := with{"client_id": r.register("Other", callback).text("client_id")}
	r.refused("invalid_grant", r.refresh(refresh, other))
	r.refused("unauthorized_client", r.revoke(access, other))
	r.refused("invalid_request", r.revoke("", nil))
	assert.Equal(t, http.StatusOK, r.revoke(r.commander.Token, nil).status)
	assert.True(t, r.works(access))
	assert.True(t, r.works(r.commander.Token))
}

func TestRevokingACommandersTokensEndsItsRefreshTokens(t *testing.T) {
	r := newRig(t)
	_, refresh := r.connect()
	_, err := r.studio.Commanders.RevokeCommanderTokens(t.Context(), &pb.RevokeCommanderTokensRequest{Commander: r.commander.GetId()})
	require.NoError(t, err)
	r.refused("invalid_grant", r.refresh(refresh, nil))
}

func TestAFailedWriteIsNoSuccessAndSpendsNothing(t *testing.T) {
	r := newRig(t)
	access, refresh := r.connect()
	code := r.code(nil)
	r.sql("REVOKE INSERT ON refresh_tokens FROM seatline_app")
	failed := []reply{r.redeem(code, nil), r.refresh(refresh, nil)}
	r.sql("REVOKE DELETE ON connections FROM seatline_app")
	for _, got := range append(failed, r.revoke(access, nil)) {
		assert.Equal(t, http.StatusServiceUnavailable, got.status, got.body)
		assert.NotContains(t, got.body, "permission")
	}
	r.sql("GRANT INSERT, DELETE ON refresh_tokens, connections TO seatline_app")
	r.tokens(r.redeem(code, nil))
	r.pass("1 minute")
	r.tokens(r.refresh(refresh, nil))
}
