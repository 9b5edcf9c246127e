package settings_test

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	st "github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/web/console/consoletest"
	"github.com/seatline/seatline/web/webtest"
)

func words(s *pb.Settings) string {
	m := s.GetMandate()
	return m.GetAutonomy() + " " + m.GetDirective() + " " + m.GetWhenAbsent()
}

const (
	usual   = `autonomous {"stance":"calm"} policy`
	careful = `supervised {"stance":"bold"} bot`
)

func setMandate(t *testing.T, c *consoletest.Console, directive string) error {
	_, err := c.Studio.Games.SetDefaultMandate(t.Context(), &pb.SetDefaultMandateRequest{
		Game: st.GameID, Mandate: &pb.Mandate{Autonomy: "supervised", Directive: directive, WhenAbsent: "bot"},
	})
	return err
}

func defaultOptions(t *testing.T, c *consoletest.Console) {
	stored := func() string {
		got, err := c.Studio.Games.GetDefaultOptions(t.Context(), &pb.GetDefaultOptionsRequest{Game: st.GameID})
		require.NoError(t, err)
		return got.GetOptions()
	}
	first := c.Admin().Get(c.URL("settings/options"))
	refused := first.Press("save", url.Values{"options.target": {marked}})
	assert.Equal(t, http.StatusBadRequest, refused.Status)
	_, kept := refused.Form("save")
	assert.Equal(t, marked, kept.Get("options.target"))
	refused.Press("save", url.Values{"options.target": {"7"}})
	assert.JSONEq(t, `{"target":7}`, stored())

	overtaken := first.Press("save", url.Values{"options.target": {"8"}})
	assert.Equal(t, http.StatusConflict, overtaken.Status)
	assert.JSONEq(t, `{"target":7}`, stored())
	saved := overtaken.Press("save", nil)
	assert.JSONEq(t, `{"target":8}`, stored())
	saved.Press("remove", nil)
	assert.Empty(t, stored())
}

func defaultMandate(t *testing.T, c *consoletest.Console) {
	old := c.Studio.Commander("Old")
	require.ErrorContains(t, setMandate(t, c, `{"stance":"rash"}`), "mandate.directive does not fit")
	refused := c.Admin().Get(c.URL("settings/mandate")).Press("save", url.Values{"autonomy": {"supervised"}, "absence": {"bot"}, "directive.stance": {"rash"}})
	assert.Equal(t, http.StatusBadRequest, refused.Status)
	saved := refused.Press("save", url.Values{"directive.stance": {"bold"}})
	got, err := c.Studio.Games.GetDefaultMandate(t.Context(), &pb.GetDefaultMandateRequest{Game: st.GameID})
	require.NoError(t, err)
	assert.Equal(t, careful, words(&pb.Settings{Mandate: got.GetMandate()}))

	fresh := c.Studio.Commander("Fresh")
	given := c.Studio.Commander("Given", func(req *pb.CreateCommanderRequest) { req.Settings = &pb.Settings{Mandate: &pb.Mandate{}} })
	assert.Equal(t, []string{careful, usual}, []string{words(fresh.GetSettings()), words(given.GetSettings())})
	seats := c.Studio.Create(old.Seat("red", "lead"), &pb.Assignment{Team: "red", Role: "wing", Kind: "agent", Owner: st.Owner}).GetSeats()
	assert.Equal(t, []string{usual, careful, usual},
		[]string{words(seats[0].GetSettings()), words(seats[1].GetSettings()), words(seats[2].GetSettings())})

	saved.Press("remove", nil)
	assert.Equal(t, usual, words(c.Studio.Commander("Later").GetSettings()))
	assert.Equal(t, careful, words(c.Studio.Create(fresh.Seat("red", "lead")).GetSeats()[0].GetSettings()))
}

func outdatedDefaults(t *testing.T, c *consoletest.Console) {
	require.NoError(t, setMandate(t, c, `{"stance":"bold"}`))
	admin := c.Admin()
	admin.Get(c.URL("settings/options")).Press("save", url.Values{"options.target": {"9000"}})
	register(t, c, "2", `"bold"`, `"keen"`, `"max": 10000}`, `"max": 10}`)
	confirm := admin.Get(c.URL("settings/promote?version=2"))
	assert.Contains(t, confirm.Text(""), "Options does not fit")
	assert.Contains(t, confirm.Text(""), "directive does not fit")
	assert.True(t, confirm.Has("mandates"))
	confirm.Press("promote", nil)
	admin.Get(c.URL("settings/options")).Press("remove", nil)

	assert.Contains(t, admin.Get(c.URL("settings/mandate")).Text(""), "does not fit")
	seats := c.Studio.Create(c.Studio.Commander("New").Seat("red", "lead")).GetSeats()
	assert.Equal(t, `supervised {"stance":"calm"} bot`, words(seats[0].GetSettings()))
}

func playersAreOfferedTheDefault(t *testing.T, c *consoletest.Console) {
	require.NoError(t, setMandate(t, c, `{"stance":"bold"}`))
	owner := c.Studio.AsOwner("ann")
	described, err := owner.DescribeGame(t.Context(), &pb.DescribeGameRequest{})
	require.NoError(t, err)
	assert.Equal(t, careful, words(described.GetDefaults()))

	player := webtest.NewSite(t, c.Service.API.URL, c.Studio.Key, c.Handle, st.GameID).Visitor("ann")
	offered := player.Get(c.Service.API.URL + "/g/" + c.Handle + "/" + st.GameID + "/new").Values()
	assert.Equal(t, []string{"supervised", "bold", "bot"}, []string{offered.Get("autonomy"), offered.Get("directive.stance"), offered.Get("absence")})
}
