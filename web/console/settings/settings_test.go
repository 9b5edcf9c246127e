package settings_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/commanders"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/policyrunner"
	st "github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
	"github.com/seatline/seatline/internal/tenants"
	"github.com/seatline/seatline/web/console/consoletest"
)

func TestMain(m *testing.M) { st.Main(m) }

const marked = "<i id=marked>/.."

// narrower makes Tally's policies stale, and has a free-text field.
var narrower = []string{`"max": 100}`, `"max": 50}`, `"score": {"t": "int", "min": 0, "max": 1000000000},`, `"sign": {"t": "str", "maxLength": 200},`, "13 is refused.", marked}

func register(t *testing.T, c *consoletest.Console, version string, oldNew ...string) {
	t.Helper()
	_, err := tenants.New(c.Service.Store).Register(t.Context(), c.Studio.Tenant,
		[]byte(st.Manifest(append([]string{`"version": "1"`, fmt.Sprintf(`"version": %q`, version)}, oldNew...)...)))
	require.NoError(t, err)
}

// save puts policies for a game's version "1" in a new commander's library.
func save(t *testing.T, c *consoletest.Console, game, name string, count int) string {
	t.Helper()
	version, err := tenants.New(c.Service.Store).Version(t.Context(), c.Studio.Tenant, game, "1")
	require.NoError(t, err)
	id := c.Studio.Commander(name, func(req *pb.CreateCommanderRequest) { req.Game = game }).GetId()
	for range count {
		_, err := commanders.Library{Store: c.Service.Store, Tenant: c.Studio.Tenant, Commander: id, Role: "lead"}.Choose(t.Context(), matches.SavedPolicy{
			PolicyHash: version.PolicyHash, Program: policyrunner.Program{Runtime: "js", Code: []byte("0")}, Source: []byte("{}"),
		}, matches.Pending)
		require.NoError(t, err)
	}
	return id
}

func publish(t *testing.T, c *consoletest.Console, commander string) {
	t.Helper()
	require.NoError(t, c.Service.Store.For(c.Studio.Tenant).PublishPolicy(t.Context(), db.PublishPolicyParams{
		Entry: store.NewID("p"), Game: st.GameID, Commander: commander, Role: "lead", PolicyVersion: 1,
	}))
}

func game(t *testing.T, c *consoletest.Console) *pb.GetGameResponse {
	t.Helper()
	got, err := c.Studio.Games.GetGame(t.Context(), &pb.GetGameRequest{Game: st.GameID})
	require.NoError(t, err)
	return got
}

func TestGameSettings(t *testing.T) {
	t.Parallel()
	service := consoletest.Start(t).Service
	for slug, test := range map[string]func(*testing.T, *consoletest.Console){
		"stale": whatGoesStale, "releases": promotionAndRollback, "live": attestation, "access": access, "pages": paging,
		"options": defaultOptions, "mandate": defaultMandate, "outdated": outdatedDefaults, "players": playersAreOfferedTheDefault,
	} {
		t.Run(slug, func(t *testing.T) { test(t, consoletest.For(t, service, service.Studio("s-"+slug))) })
	}
}

func whatGoesStale(t *testing.T, c *consoletest.Console) {
	register(t, c, "2", narrower...)
	register(t, c, "reworded", "13 is refused.", "Not 13.")
	c.Studio.Promote(st.Manifest(`"id": "tally"`, `"id": "twin"`))
	publish(t, c, save(t, c, st.GameID, marked, 2))
	save(t, c, st.GameID, "Bo", 1)
	save(t, c, "twin", "Elsewhere", 1)
	require.NoError(t, c.Service.Store.For(c.Studio.Tenant).RetireCommander(t.Context(), save(t, c, st.GameID, "Retired", 1)))

	viewer := c.Viewer()
	page := viewer.Get(c.URL("settings/compare?from=1&to=2"))
	assert.Contains(t, page.Text("impact"), "3 saved policies and 1 pool entry stale")
	assert.Contains(t, page.Text("impact"), "2 commanders")
	assert.Contains(t, page.Text("changes"), "intents.add.params.n")
	assert.Contains(t, page.Text("changes"), marked)
	list := page.Follow("stale-policies")
	assert.Equal(t, 1+3, list.Count("tr"))
	assert.Contains(t, list.Text(""), marked)
	assert.False(t, page.Has("marked") || list.Has("marked"))
	assert.Equal(t, 1+1, page.Follow("stale-pool").Count("tr"))
	assert.Contains(t, page.Follow("swap").Text("impact"), "fits 3 saved policies and 1 pool entry again")
	assert.Contains(t, viewer.Get(c.URL("settings/compare")).Text("impact"), "same policyHash")
}

func promotionAndRollback(t *testing.T, c *consoletest.Console) {
	register(t, c, marked, narrower...)
	register(t, c, "3")
	admin := c.Admin()
	late := admin.Get(c.URL("settings/promote?version=3"))
	done := admin.Get(c.URL("settings/promote?version="+url.QueryEscape(marked))).Press("promote", nil)
	assert.False(t, done.Has("marked"))
	assert.Equal(t, http.StatusConflict, late.Press("promote", nil).Status, "it was confirmed against another version")
	assert.Equal(t, marked, game(t, c).GetGame().GetPromotedVersion())

	back := done.Follow("rollback")
	assert.Equal(t, http.StatusOK, back.Press("rollback", nil).Status)
	assert.Equal(t, http.StatusConflict, back.Press("rollback", nil).Status)
	got := game(t, c)
	assert.Equal(t, "1", got.GetGame().GetPromotedVersion())
	assert.Regexp(t, "^op_.* op_", got.GetPromotions()[0].GetPromotedBy()+" "+got.GetPromotions()[0].GetRolledBackBy())
	assert.Regexp(t, "(?s)admin-.*admin-.*the key", admin.Get(c.URL("settings/history")).Text(""))
}

func attestation(t *testing.T, c *consoletest.Console) {
	register(t, c, "2", `"since":`, `"one": {"t": "str", "maxLength": 200}, "two": {"t": "str", "maxLength": 200}, "since":`)
	admin := c.Admin()
	c.Handle = strings.TrimSuffix(c.Handle, ".test")
	for _, tab := range []string{"history", "options", "mandate"} {
		assert.Contains(t, admin.Get(c.URL("settings/"+tab)).Text(""), "Nothing is promoted in live")
	}
	refused := admin.Get(c.URL("settings/promote?version=2")).Press("promote", url.Values{"attest": {"observation.one"}})
	assert.Contains(t, refused.Text("problem"), "observation.two")
	_, kept := refused.Form("promote")
	assert.Equal(t, []string{"observation.one"}, kept["attest"])
	assert.Equal(t, 2, strings.Count(admin.Get(c.URL("settings/version?version=2")).Text(""), "not attested"))

	assert.Contains(t, refused.Press("promote", url.Values{"attest": {"observation.one", "observation.two"}}).Text(""), "in live now get version 2")
	assert.NotContains(t, admin.Get(c.URL("settings/version?version=2")).Text(""), "not attested")
	assert.Equal(t, "1", game(t, c).GetGame().GetPromotedVersion(), "test keeps its own")
}

func access(t *testing.T, c *consoletest.Console) {
	c.Studio.Promote(st.FullManifest())
	viewer := c.Viewer()
	for _, action := range []string{"promote", "rollback", "options", "options/remove", "mandate", "mandate/remove"} {
		assert.Equal(t, http.StatusForbidden, c.Post(viewer, "settings/"+action, url.Values{"version": {"1"}}).Status, action)
	}
	assert.Equal(t, st.FullVersion, game(t, c).GetGame().GetPromotedVersion())
	other := c.Other("stranger")
	stranger := other.Admin()
	for _, page := range []string{"version?version=", "manifest?version=", "compare?to=", "compare?from=", "policies?version=", "promote?version="} {
		assert.Equal(t, http.StatusOK, viewer.Get(c.URL("settings/"+page+st.FullVersion)).Status, page)
		assert.Equal(t, http.StatusNotFound, stranger.Get(other.URL("settings/"+page+st.FullVersion)).Status, page)
	}
	assert.Equal(t, http.StatusNotFound, other.Post(stranger, "settings/promote", url.Values{"version": {st.FullVersion}}).Status)
}

func paging(t *testing.T, c *consoletest.Console) {
	for i := range 21 {
		register(t, c, fmt.Sprint("v", i))
	}
	for i := range 6 {
		save(t, c, st.GameID, fmt.Sprint("C", i), 9)
	}
	viewer := c.Viewer()
	assert.Equal(t, 1+2, viewer.Get(c.URL("settings")).Follow("next-page").Count("tr"))
	assert.Equal(t, 1+4, viewer.Get(c.URL("settings/policies?version=1")).Follow("next-page").Count("tr"))

	studios := tenants.New(c.Service.Store)
	version, err := studios.Version(t.Context(), c.Studio.Tenant, st.GameID, "1")
	require.NoError(t, err)
	for size, more := range map[int32]bool{53: true, 54: false} {
		found, next, err := studios.SavedPolicies(t.Context(), c.Studio.Tenant, st.GameID, version.PolicyHash, tenants.Page{Size: size})
		require.NoError(t, err)
		assert.Len(t, found, int(size))
		assert.Equal(t, more, next != "")
	}
}
