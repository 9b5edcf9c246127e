package console_test

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seatline/seatline/internal/service"
	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/web/console/consoletest"
	"github.com/seatline/seatline/web/webtest"
)

func TestUnderDevOnlyThisMachineEnters(t *testing.T) {
	s := servicetest.New(t)
	s.API = s.AddAPI(func(api *service.API) { api.DevLogin = true })
	c, developer := consoletest.For(t, s, s.Studio("dev")), webtest.NewVisitor(t)
	c.Origin = s.API.URL
	assert.Equal(t, c.URL("overview"), developer.Get(s.API.URL+"/console").URL.String())
	token := formToken(c, developer)
	for _, route := range routes(t, c) {
		for _, header := range [][2]string{
			{"X-Forwarded-For", "192.0.2.1"}, {"Forwarded", "for=192.0.2.1"}, {"Via", "1.1 proxy"},
			{"Sec-Fetch-Site", "cross-site"}, {"Sec-Fetch-Site", "same-site"}, {"Origin", "http://127.0.0.1:1"},
		} {
			assert.Equal(t, http.StatusForbidden, status(t, with(developer, header[0], header[1]), route.Method, c.URL(route.Path), token), route, header)
		}
	}
	assert.Equal(t, http.StatusForbidden, with(developer, "Host", "rebound.example").Get(c.URL("agents")).Status)
	assert.Empty(t, c.Trail(""))

	made := with(developer, "Sec-Fetch-Site", "same-origin").Get(c.URL("members")).Press("create", url.Values{"name": {"servers"}})
	assert.Contains(t, made.Text("secret"), "sl_key_test_")
	assert.Equal(t, "Developer", c.Trail("")[0].ActorName)

	assert.Equal(t, http.StatusNotFound, developer.Get(s.AddAPI().At(c.URL("agents"))).Status, "with no origin and no dev, there is no console")
}
