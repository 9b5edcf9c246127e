package oauth

import (
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	goodRedirects = strings.Fields(`https://client.example/cb https://client.example:8443/cb?app=1 http://localhost:3118/callback
		http://127.0.0.1:33418 http://[::1]/cb com.example.app:/cb cursor://anysphere.cursor-mcp/oauth/callback`)
	badRedirects = append(strings.Fields(`javascript:alert(1) JavaScript://x.example/%0aalert(1) data:text/html,x vbscript:x file:///x blob:https://x.example/1
		intent://x ms-msdt:/id ftp://x.example/ //client.example/cb /cb https: https:///cb https:client.example client.example:443
		http://client.example/cb http://localhost.client.example/ http://localhost@client.example/ http://localhost\@client.example/
		https://trusted.example@client.example/ https://client.example/cb#x https://client.example/cb# https://clıent.example/
		https://client.example;script-src/ https://*/ https://client.example/"><b>`),
		"", " https://client.example/", "https://client.example/\n", "https://client.example/"+strings.Repeat("x", maxURLBytes))
)

func TestWhichRedirectsCanBeRegistered(t *testing.T) {
	for _, uri := range goodRedirects {
		assert.NotNil(t, parseRedirect(uri), uri)
	}
	for _, uri := range badRedirects {
		assert.Nil(t, parseRedirect(uri), uri)
	}
}

func TestOnlyALoopbackRedirectsPortMayDiffer(t *testing.T) {
	for _, c := range []struct {
		registered, asked string
		same              bool
	}{
		{"http://localhost/callback", "http://localhost:50123/callback", true},
		{"http://127.0.0.1:33418", "http://127.0.0.1:50123/", true},
		{"http://[::1]:1/", "http://[::1]:2", true},
		{"http://localhost/callback", "http://127.0.0.1/callback", false},
		{"http://localhost/callback", "http://localhost/callback/more", false},
		{"http://localhost/callback", "http://localhost/callback?next=x", false},
		{"http://127.0.0.1/callback", "http://user@127.0.0.1/callback", false},
		{"https://client.example/cb", "https://client.example:8443/cb", false},
		{"https://client.example/cb", "https://client.example/cb/", false},
	} {
		assert.Equal(t, c.same, sameRedirect(c.registered, c.asked), "%+v", c)
	}
}

func FuzzAnAnswerGoesWhereItsRedirectSays(f *testing.F) {
	for _, uri := range append(goodRedirects, badRedirects...) {
		f.Add(uri, "a&code=b#c")
	}
	f.Fuzz(func(t *testing.T, uri, state string) {
		to := parseRedirect(uri)
		if to == nil {
			return
		}
		answer, err := url.Parse((&Server{issuer: "https://issuer.example"}).answer(uri, state, url.Values{"code": {"c"}}))
		require.NoError(t, err)
		assert.Equal(t, []string{to.Scheme, to.Host, to.Path, ""}, []string{answer.Scheme, answer.Host, answer.Path, answer.Fragment})
		assert.Equal(t, append(to.Query()["code"], "c"), answer.Query()["code"])
	})
}
