package policies_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/web/console/consoletest"
)

func TestMain(m *testing.M) { servicetest.Main(m) }

func TestPolicies(t *testing.T) {
	c := consoletest.Start(t)
	admin, scout, idle := c.Admin(), c.Studio.Commander(consoletest.Marked), c.Studio.Commander("Idle")
	assert.Contains(t, admin.Get(c.URL("policies")).Text("main"), "No policies yet")
	assert.Contains(t, admin.Get(c.URL("policies/pool")).Text("main"), "has no pool")
	assert.Contains(t, admin.Get(c.URL("policies")).Follow("env-live").Follow("tab-pool").Text("main"), "not in live yet")
	entry, path := c.Publish(scout), "policies/libraries/"+scout.GetId()

	list, library, pool := admin.Get(c.URL("policies")), admin.Get(c.URL(path)), admin.Get(c.URL("policies/pool?role=lead"))
	assert.Regexp(t, `v2 js ?Current ?1,200`, list.Text(scout.GetId()+"-lead"))
	assert.NotContains(t, list.Source, idle.GetId())
	assert.Contains(t, library.Text("lead-v1"), "Failed its probe")
	assert.Contains(t, library.Text("statistics-lead"), "game:unlucky × 3")
	assert.Contains(t, library.Text("statistics-lead"), consoletest.Marked)
	assert.NotContains(t, library.Follow("show-lead-v1").Text("statistics-lead"), "1,200")
	assert.Zero(t, list.Count("img")+library.Count("img")+pool.Count("img"))
	assert.False(t, admin.Get(c.URL("policies/pool?role=wing")).Has(entry))
	assert.False(t, c.Viewer().Get(c.URL("policies/pool")).Has("disable-"+entry))

	other, game := c.Other("bolt"), *c
	game.Game = "second"
	c.Studio.Promote(strings.Replace(servicetest.Manifest(), `"tally"`, `"second"`, 1))
	for _, where := range []*consoletest.Console{other, &game} {
		v := where.Admin()
		assert.Equal(t, http.StatusNotFound, v.Get(where.URL(path)).Status)
		assert.Equal(t, http.StatusNotFound, where.Post(v, "policies/pool/"+entry+"/unpublish", nil).Status)
	}

	seatable := func() int {
		listed, err := c.Studio.Pool.ListPool(t.Context(), &pb.ListPoolRequest{Game: c.Game})
		require.NoError(t, err)
		return len(listed.GetEntries())
	}
	disabled := pool.Press("disable-"+entry, nil)
	assert.Equal(t, pool.URL, disabled.URL)
	assert.Contains(t, disabled.Text(entry), "Disabled")
	assert.Zero(t, seatable())
	disabled.Press("enable-"+entry, nil)
	assert.Equal(t, 1, seatable())

	c.Studio.Promote(strings.Replace(servicetest.Manifest(), `"version": "1"`, `"version": "later"`, 1))
	assert.Contains(t, admin.Get(c.URL(path)).Text("lead-v2"), "Stale")
	assert.False(t, pool.Press("unpublish-"+entry, nil).Has(entry))
	assert.Equal(t, http.StatusNotFound, disabled.Press("enable-"+entry, nil).Status)
}
