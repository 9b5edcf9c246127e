//go:build full && unix

package e2e

import (
	"io"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/web/webtest"
)

func TestTheConformanceSuitesAuthorizationScenarios(t *testing.T) {
	t.Parallel()
	s := deploy(t).newStudio(t)
	tb := hostTag(t, s, 200, "--clock", "lockstep")
	player := webtest.NewVisitor(t)
	player.Get(signInLink(t, s)).Press("use-link", nil)

	free, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	require.NoError(t, err)
	require.NoError(t, free.Close())
	client, err := oauthex.RegisterClient(t.Context(), s.url+"/register",
		&oauthex.ClientRegistrationMetadata{ClientName: "conformance", RedirectURIs: []string{"http://" + free.Addr().String() + "/callback"}}, nil)
	require.NoError(t, err)

	results := t.TempDir()
	suite := start(t, conformance(t, "authorization", "--url", s.url, "--client-id", client.ClientID, "--resource", tb.MCPURL,
		"--port", strconv.Itoa(free.Addr().(*net.TCPAddr).Port), "--output-dir", results))
	printed := regexp.MustCompile(`(http\S+/authorize\?\S+)\n`)
	until(t, "the suite awaits the player", func() bool {
		return !suite.running() || strings.Contains(suite.stdout.String(), "Callback server started")
	})
	authorize := printed.FindStringSubmatch(suite.stdout.String())
	require.NotNil(t, authorize)
	back := player.Get(authorize[1]).Press("allow", url.Values{"name": {"Conformer"}})
	require.Equal(t, http.StatusOK, back.Status, back.Text(""))
	require.Zero(t, suite.wait())
	assert.Subset(t, requirePassed(t, results), []string{"authorization-server-metadata", "authorization-code-grant"})
}

func signInLink(t *testing.T, s studio) string {
	t.Helper()
	req, err := http.NewRequestWithContext(t.Context(), http.MethodPost, s.url+"/seatline.v1.SignInService/CreateSignIn",
		strings.NewReader(`{"game":"tag","owner":"player-1"}`))
	require.NoError(t, err)
	req.Header = http.Header{"Authorization": {"Bearer " + s.key}, "Content-Type": {"application/json"}}
	res, err := http.DefaultClient.Do(req)
	require.NoError(t, err)
	defer res.Body.Close()
	body, err := io.ReadAll(res.Body)
	require.NoError(t, err)
	require.Equal(t, http.StatusOK, res.StatusCode, "%s", body)
	var created struct{ Link string }
	decode(t, body, &created)
	return created.Link
}
