//go:build full && unix

package e2e

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/examples/table/tabletest"
	pb "github.com/seatline/seatline/gen/seatline/v1"
)

func TestNoReplicaServesACallAfterARevocation(t *testing.T) {
	t.Parallel()
	d := deploy(t)
	replicas := []server{d.api, d.start("api")}
	s := d.newChessStudio(t)
	white, black := newChessPlayer(t, s, "player-1"), newChessPlayer(t, s, "player-2")
	browser := siteOf(t, s, white.Commander).Visitor(white.GetOwner())
	newBoard(t, s, white, black)
	path := strings.TrimPrefix(white.GetMcpUrl(), s.url)

	for _, redis := range []bool{true, false} {
		if !redis {
			d.redis.Kill()
		}
		for _, api := range replicas {
			until(t, "each api knows how Redis is", func() bool { return api.readiness().Checks["redis"] == redis })
		}
		// The studio and the owner reach only the first replica.
		for range 2 {
			h := connectGo(t, white.GetMcpUrl(), func(authorizeURL string) {
				require.Equal(t, "Signed in.", browser.Get(authorizeURL).Press("allow", nil).Text(""))
			})
			hammer(t, replicas, path, h.token().AccessToken, connectionOf(t, s, white.Commander))

			rotated, err := s.Commanders.RotateCommanderToken(t.Context(), &pb.RotateCommanderTokenRequest{Commander: black.GetId()})
			require.NoError(t, err)
			hammer(t, replicas, path, rotated.GetToken(), func() {
				_, err := s.Commanders.RevokeCommanderTokens(t.Context(), &pb.RevokeCommanderTokensRequest{Commander: black.GetId()})
				require.NoError(t, err)
			})
		}
	}
}

// connectionOf finds a commander's only connection, as its owner, and returns the owner's call that revokes it.
func connectionOf(t *testing.T, s studio, c *pb.Commander) (revoke func()) {
	t.Helper()
	minted := tabletest.Caller{URL: s.url, Token: s.key}.OK(t, "SignInService/CreateOwnerToken", args{"game": c.GetGame(), "owner": c.GetOwner()})
	owner := tabletest.Caller{URL: s.url, Token: minted.Get("token").(string)}
	console := owner.OK(t, "OwnerService/GetConsole", args{})
	require.Len(t, console.Get("commanders.0.connections"), 1, console.Text)
	return func() {
		owner.OK(t, "OwnerService/RevokeConnection", args{"commander": c.GetId(), "connection": console.Get("commanders.0.connections.0.id")})
	}
}

// hammer calls each replica from two goroutines, and revokes once each has served the token. It uses game_observe,
// for which a replica may go by what it remembers. A later call must get 401: even rate_limited would show that it got in.
func hammer(t *testing.T, replicas []server, path, token string, revoke func()) {
	t.Helper()
	const callsAfter, pause = 10, 5 * time.Millisecond
	var revoked atomic.Bool
	var calls sync.WaitGroup
	defer calls.Wait()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()

	served := make([]atomic.Bool, len(replicas))
	for i := range 2 * len(replicas) {
		replica := i % len(replicas)
		calls.Go(func() {
			for left := callsAfter; left > 0; time.Sleep(pause) {
				late := revoked.Load()
				status, body, err := observe(ctx, "http://"+replicas[replica].address+path, token)
				if !assert.NoError(t, err) {
					return
				}
				if late {
					left--
					assert.Equal(t, http.StatusUnauthorized, status, "replica %d: %s", replica, body)
				} else if bytes.Contains(body, []byte(`"fen"`)) {
					served[replica].Store(true)
				}
			}
		})
	}
	for i := range served {
		until(t, "each replica has served the token", served[i].Load)
	}
	revoke()
	revoked.Store(true)
	calls.Wait()
}

func observe(ctx context.Context, url, token string) (status int, body []byte, err error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, url,
		strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"game_observe","arguments":{}}}`))
	if err != nil {
		return 0, nil, err
	}
	req.Header = http.Header{
		"Authorization": {"Bearer " + token}, "Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"},
	}
	res, err := http.DefaultClient.Do(req)
	if err != nil {
		return 0, nil, err
	}
	defer res.Body.Close()
	body, err = io.ReadAll(res.Body)
	return res.StatusCode, body, err
}
