//go:build full && unix

package e2e

import (
	"cmp"
	"context"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/store/storetest"
	"github.com/seatline/seatline/web/webtest"
)

func TestOfficialClientsGoFromTheBareURLToRevocation(t *testing.T) {
	t.Parallel()
	database := storetest.UnmigratedURL(t)
	d := deployOn(t, database)
	for name, c := range map[string]struct {
		connect func(*testing.T, string, browse) harness
		signIn  func(b *webtest.Browser, invited *pb.CreateSignInResponse, authorizeURL string) (status int)
	}{
		"Go harness": {
			func(t *testing.T, url string, player browse) harness { return connectGo(t, url, player) },
			func(b *webtest.Browser, invited *pb.CreateSignInResponse, authorizeURL string) int {
				b.Go(authorizeURL)
				b.Type("#code", invited.GetCode())
				return b.Follow("#use-code")
			},
		},
		"TypeScript harness": {
			func(t *testing.T, url string, player browse) harness { return connectNode(t, url, player) },
			func(b *webtest.Browser, invited *pb.CreateSignInResponse, authorizeURL string) int {
				b.Go(invited.GetLink())
				b.Follow("#use-link")
				return b.Go(authorizeURL)
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := d.newChessStudio(t)
			rival := newChessPlayer(t, s, "player-2")
			site, browser := siteOf(t, s, rival.Commander), webtest.Open(t)
			h := c.connect(t, rival.GetMcpUrl(), func(authorizeURL string) {
				require.Equal(t, http.StatusOK, c.signIn(browser, site.Invite("player-1"), authorizeURL))
				assert.Contains(t, browser.Text("#asker"), name)
				browser.Type("#name", "Made at consent")
				require.Equal(t, http.StatusOK, browser.Follow("#allow"))
				assert.Contains(t, browser.Text("body"), "Signed in.")
			})
			asked := []string{
				"GET /.well-known/oauth-protected-resource" + strings.TrimPrefix(rival.GetMcpUrl(), s.url) + " 200",
				"GET /.well-known/oauth-authorization-server 200", "POST /register 201", "POST /token authorization_code 200",
			}
			require.Equal(t, asked, h.requests())

			roster, err := s.Commanders.ListCommanders(t.Context(), &pb.ListCommandersRequest{Game: "chess", Owner: "player-1"})
			require.NoError(t, err)
			require.Len(t, roster.GetCommanders(), 1)
			player := chessPlayer{roster.GetCommanders()[0], h}
			assert.Equal(t, "Made at consent", player.GetName())
			newBoard(t, s, player, rival).finish()

			b := newBoard(t, s, player, rival)
			b.playTo(2)
			expireAccessTokens(t, database, player.GetId())
			h.skipAnHour()
			b.playTo(5)
			asked = append(asked, "POST /token refresh_token 200")
			require.Equal(t, asked, h.requests())

			revokeDuringAWait(t, h, func() {
				browser.Go(site.URL + "commanders/" + player.GetId() + "/connect")
				require.Equal(t, http.StatusOK, browser.Follow("[name=connection] + button"))
			})
			assert.Empty(t, browser.Errors())
			h.skipAnHour()
			_, err = h.Try(t.Context(), "game_wait", args{"seconds": 0})
			require.Error(t, err)
			assert.Contains(t, h.requests()[len(asked):], "POST /token refresh_token 400 invalid_grant")
		})
	}
}

func siteOf(t *testing.T, s studio, c *pb.Commander) *webtest.Site {
	handle := strings.Split(strings.TrimPrefix(c.GetMcpUrl(), s.url+"/g/"), "/")[0]
	return webtest.NewSite(t, s.url, s.key, handle, c.GetGame())
}

func expireAccessTokens(t *testing.T, databaseURL, commander string) {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), databaseURL)
	require.NoError(t, err)
	defer conn.Close(t.Context())
	aged, err := conn.Exec(t.Context(),
		"UPDATE access_tokens SET expires_at = expires_at - interval '1 hour' WHERE connection IN (SELECT id FROM connections WHERE commander = $1)", commander)
	require.NoError(t, err)
	require.EqualValues(t, 1, aged.RowsAffected())
}

// revokeDuringAWait needs a player whose rival has the move, so that nothing else ends a wait.
func revokeDuringAWait(t *testing.T, player client, revoke func()) {
	t.Helper()
	// A wait that ran its course would end in this deadline's error.
	ctx, cancel := context.WithTimeout(t.Context(), 40*time.Second)
	defer cancel()
	endings := make(chan string, 3)
	for range cap(endings) {
		go func() {
			for {
				result, err := player.Try(ctx, "game_wait", args{"seconds": 45})
				if err != nil {
					result.Code = err.Error()
				}
				if result.Code != "rate_limited" {
					endings <- cmp.Or(result.Code, result.Text)
					return
				}
				time.Sleep(125 * time.Millisecond)
			}
		}()
	}
	require.Equal(t, "busy", <-endings, "the refusal of a third wait shows that two are open")
	revoke()
	assert.Equal(t, []string{"bad_token", "bad_token"}, []string{<-endings, <-endings})
}
