package agents_test

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/commanders"
	"github.com/seatline/seatline/internal/operators"
	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/web/console/consoletest"
	"github.com/seatline/seatline/web/webtest"
)

func TestMain(m *testing.M) { servicetest.Main(m) }

func TestAgents(t *testing.T) {
	c := consoletest.Start(t)
	admin := c.Admin()
	assert.Contains(t, admin.Get(c.URL("agents")).Text("main"), "No commanders yet")
	assert.Contains(t, admin.Get(c.URL("agents")).Follow("env-live").Text("main"), "not in live yet")
	scout := c.Studio.Commander(consoletest.Marked)
	id, connection := scout.GetId(), c.Studio.SignIn(scout)
	opens := func(token string) bool {
		v := webtest.NewVisitor(t)
		v.Header.Set("Authorization", "Bearer "+token)
		return v.Post(scout.GetMcpUrl(), nil).Status != http.StatusUnauthorized
	}

	t.Run("presence", func(t *testing.T) {
		assert.Contains(t, admin.Get(c.URL("agents")).Text(id), "Away")
		scout.Agent().OK("game_briefing", nil)
		c.Studio.Create(scout.Seat("red", "lead"))
		list := admin.Get(c.URL("agents"))
		assert.Regexp(t, "Active now ?In a match", list.Text(id))
		assert.Zero(t, list.Count("img")+list.Follow("open-"+id).Count("img"))
	})

	t.Run("another studio and another game", func(t *testing.T) {
		other, game := c.Other("bolt"), *c
		game.Game = "second"
		c.Studio.Promote(strings.Replace(servicetest.Manifest(), `"tally"`, `"second"`, 1))
		for _, where := range []*consoletest.Console{other, &game} {
			v := where.Admin()
			assert.False(t, v.Get(where.URL("agents?q="+id)).Has(id))
			assert.Equal(t, http.StatusNotFound, v.Get(where.URL("agents/"+id)).Status)
			assert.Equal(t, http.StatusNotFound, where.Post(v, "agents/"+id+"/rotate", nil).Status)
		}
		assert.True(t, opens(scout.Token))
	})

	t.Run("credentials", func(t *testing.T) {
		page, script := admin.Get(c.URL("agents/"+id)), c.Script(operators.Admin)
		token := page.Press("rotate", nil).Text("secret")
		assert.Equal(t, []bool{false, true, true}, []bool{opens(scout.Token), opens(token), opens(connection.AccessToken)})
		listed := regexp.MustCompile(`"id":"(con_\w+)","clientName":"servicetest"`).FindStringSubmatch(script.Get(page.URL.String()).Source)
		require.NotNil(t, listed)
		assert.Contains(t, page.Press("revoke-"+listed[1], nil).Text("main"), "No harness is signed in")
		assert.Equal(t, []bool{true, false}, []bool{opens(token), opens(connection.AccessToken)})
		assert.Equal(t, consoletest.Marked+" "+id+" "+listed[1], c.Trail("agents.revoke-connection")[0].Target)
		assert.Equal(t, "None", page.Press("revoke-all", nil).Text("has-token"))
		assert.False(t, opens(token))
		assert.Regexp(t, `^\{"token":"sl_cmd_test_`, script.Post(c.URL("agents/"+id+"/rotate"), nil).Source)
	})

	t.Run("search in a crowd", func(t *testing.T) {
		conn, err := pgx.Connect(t.Context(), c.Service.DatabaseURL)
		require.NoError(t, err)
		defer conn.Close(t.Context())
		_, err = conn.Exec(t.Context(), `INSERT INTO commanders SELECT copy.* FROM commanders c, generate_series(100001, 100010 + $1) n,
			json_populate_record(c, json_build_object('id', c.id || n, 'owner', 'p' || n, 'name', 'Crowd ' || n)) copy`, commanders.SearchScan)
		require.NoError(t, err)
		for _, words := range []string{id, servicetest.Owner} {
			assert.True(t, admin.Get(c.URL("agents?q="+words)).Has(id), words)
		}
		far := admin.Get(c.URL("agents?q=ONERROR"))
		assert.Contains(t, far.Text("main"), "None among these")
		assert.True(t, far.Follow("next-page").Has(id))

		first := admin.Get(c.URL("agents?q=crowd+1099"))
		last := first.Follow("next-page")
		assert.Equal(t, []int{51, 51}, []int{first.Count("tr"), last.Count("tr")})
		assert.Equal(t, []bool{true, false, true}, []bool{first.Has(id + "109950"), last.Has(id + "109950"), last.Has(id + "109949")})
	})
}
