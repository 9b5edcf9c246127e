package cards

import (
	"bufio"
	"context"
	"html"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/sdk/go/game"
	"github.com/seatline/seatline/web/webtest"
)

var (
	streamPath = regexp.MustCompile(`data-stream="([^"]+)"`)
	partID     = regexp.MustCompile(`id="(\w+)" data-digest`)
)

// signIn gives the owner a browser on the hosted player's page, with the tap as its proxy.
func (p *player) signIn(t *testing.T, s *servicetest.Service, studio *servicetest.Studio) {
	site := webtest.NewSite(t, s.API.URL, studio.Key, "acme.test", GameID)
	tap, err := url.Parse(p.owner.URL)
	require.NoError(t, err)
	p.browser = site.Visitor(p.commander.GetOwner())
	p.browser.Client.Transport = &http.Transport{Proxy: http.ProxyURL(tap), DisableKeepAlives: true}
	p.home = p.browser.Get(site.URL).URL
}

func (p *player) pageOf(owner *player, tab string) string {
	return p.home.JoinPath("commanders", owner.commander.GetId(), tab).String()
}

// browse opens every tab of the owner's commander, and the first reading of its stream. It returns what the tap heard meanwhile.
func (p *player) browse(t *testing.T) string {
	before := len(p.String())
	for _, tab := range []string{"", "connect", "settings", "seat", "library"} {
		page := p.browser.Get(p.pageOf(p, tab))
		require.Equal(t, http.StatusOK, page.Status, tab)
		found := streamPath.FindStringSubmatch(page.Source)
		require.NotNil(t, found, tab)
		stream, err := page.URL.Parse(html.UnescapeString(found[1]))
		require.NoError(t, err)
		// With no digests, the stream sends every part again.
		for _, part := range partID.FindAllStringSubmatch(page.Source, -1) {
			stream.RawQuery += "&" + part[1] + "="
		}
		p.readOnce(t, stream.String())
	}
	return p.String()[before:]
}

func (p *player) readOnce(t *testing.T, stream string) {
	ctx, cancel := context.WithTimeout(t.Context(), servicetest.Patience)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, stream, nil)
	require.NoError(t, err)
	res, err := p.browser.Client.Do(req)
	require.NoError(t, err)
	defer res.Body.Close()
	for lines, line := bufio.NewReader(res.Body), ""; !strings.HasPrefix(line, "data: ["); {
		line, err = lines.ReadString('\n')
		require.NoError(t, err)
	}
}

// sessions are the browser's cookies, to be tried as tokens.
func (p *player) sessions(t *testing.T) (values []string) {
	for _, cookie := range p.browser.Client.Jar.Cookies(p.home) {
		values = append(values, cookie.Value)
	}
	require.NotEmpty(t, values)
	return values
}

func exportReplay(t *testing.T, serviceURL, credential, match string) (string, error) {
	client, err := game.Dial(game.Config{URL: serviceURL, Key: credential})
	require.NoError(t, err)
	defer client.Close()
	var replay strings.Builder
	err = client.ExportReplay(t.Context(), match, &replay)
	return replay.String(), err
}

func (p *player) getsNoReplay(t *testing.T, credential string) {
	replay, err := exportReplay(t, p.owner.URL, credential, p.target["match"].(string))
	assert.ErrorIs(t, err, game.ErrKey)
	assert.Empty(t, replay)
}
