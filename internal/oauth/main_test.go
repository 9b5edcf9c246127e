package oauth_test

import (
	"context"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/oauth2"

	"github.com/seatline/seatline/internal/oauth"
	"github.com/seatline/seatline/internal/service/servicetest"
)

func TestMain(m *testing.M) { servicetest.Main(m) }

// Nothing listens at a redirect URI, and no test follows one.
const callback = "http://127.0.0.1:7777/callback"

var verifier = oauth2.GenerateVerifier()

// with changes a call's parameters. An empty value removes one.
type with map[string]string

func (w with) over(base with) url.Values {
	maps.Copy(base, w)
	values := url.Values{}
	for name, value := range base {
		if value != "" {
			values.Set(name, value)
		}
	}
	return values
}

// rig is a service with one commander and one registered client.
type rig struct {
	*servicetest.Service
	t         *testing.T
	studio    *servicetest.Studio
	commander *servicetest.Commander
	// page is the server as the consent page has it.
	page *oauth.Server
	// url is the replica that calls go to.
	url, mcp, client string
}

func newRig(t *testing.T) *rig {
	t.Parallel()
	r := &rig{t: t, Service: servicetest.Start(t)}
	r.studio = r.Studio("acme")
	r.commander = r.studio.Commander("Ada")
	r.url, r.mcp = r.API.URL, r.commander.GetMcpUrl()
	r.page = oauth.New(oauth.Config{Store: r.Store, PublicURL: parse(t, r.url), Log: r.Log})
	r.client = r.register("Helper", callback).text("client_id")
	return r
}

func parse(t *testing.T, text string) *url.URL {
	u, err := url.Parse(text)
	require.NoError(t, err)
	return u
}

type reply struct {
	status int
	header http.Header
	body   string
	fields map[string]any
}

func (r reply) text(field string) string {
	text, _ := r.fields[field].(string)
	return text
}

// send is safe on any goroutine. Headers are names and values in turn.
func (r *rig) send(method, path, body string, headers ...string) (got reply) {
	req, err := http.NewRequestWithContext(r.t.Context(), method, r.url+path, strings.NewReader(body))
	if !assert.NoError(r.t, err) {
		return got
	}
	for i := 0; i < len(headers); i += 2 {
		req.Header.Add(headers[i], headers[i+1])
	}
	res, err := servicetest.NoRedirects.Do(req)
	if !assert.NoError(r.t, err) {
		return got
	}
	defer res.Body.Close()
	text, err := io.ReadAll(res.Body)
	assert.NoError(r.t, err)
	got = reply{status: res.StatusCode, header: res.Header, body: string(text)}
	_ = json.Unmarshal(text, &got.fields) // not every body is JSON
	return got
}

func (r *rig) post(path string, form url.Values) reply {
	return r.send(http.MethodPost, path, form.Encode(), "Content-Type", "application/x-www-form-urlencoded")
}

func (r *rig) register(name string, redirects ...string) reply {
	body, err := json.Marshal(map[string]any{"client_name": name, "redirect_uris": redirects})
	require.NoError(r.t, err)
	return r.send(http.MethodPost, "/register", string(body))
}

func (r *rig) authorizePath(w with) string {
	return "/authorize?" + w.over(with{
		"client_id": r.client, "redirect_uri": callback, "response_type": "code", "state": "s", "resource": r.mcp,
		"code_challenge": oauth2.S256ChallengeFromVerifier(verifier), "code_challenge_method": "S256",
	}).Encode()
}

func (r *rig) authorize(w with) reply { return r.send(http.MethodGet, r.authorizePath(w), "") }

// ask returns the ID of a request that has reached the consent page.
func (r *rig) ask(w with) string {
	r.t.Helper()
	got := r.authorize(w)
	require.Equal(r.t, http.StatusSeeOther, got.status, got.body)
	id, ok := strings.CutPrefix(got.header.Get("Location"), "/g/acme.test/tally/consent?request=")
	require.True(r.t, ok, got.header.Get("Location"))
	return id
}

func (r *rig) approve(id string) (string, error) {
	return r.page.Approve(r.t.Context(), r.studio.Tenant, servicetest.GameID, id, r.commander.GetId(), []string{"lead"})
}

func (r *rig) code(w with) string {
	r.t.Helper()
	redirect, err := r.approve(r.ask(w))
	require.NoError(r.t, err)
	return parse(r.t, redirect).Query().Get("code")
}

func (r *rig) redeem(code string, w with) reply {
	return r.post("/token", w.over(with{
		"grant_type": "authorization_code", "code": code, "client_id": r.client, "redirect_uri": callback, "code_verifier": verifier, "resource": r.mcp,
	}))
}

func (r *rig) refresh(token string, w with) reply {
	return r.post("/token", w.over(with{"grant_type": "refresh_token", "refresh_token": token, "client_id": r.client}))
}

func (r *rig) revoke(token string, w with) reply {
	return r.post("/revoke", w.over(with{"token": token, "client_id": r.client}))
}

// tokens returns those of an exchange that must have succeeded.
func (r *rig) tokens(got reply) (access, refresh string) {
	r.t.Helper()
	require.Equal(r.t, http.StatusOK, got.status, got.body)
	require.NotEmpty(r.t, got.text("refresh_token"))
	return got.text("access_token"), got.text("refresh_token")
}

func (r *rig) connect() (access, refresh string) { return r.tokens(r.redeem(r.code(nil), nil)) }

func (r *rig) refused(code string, got reply) {
	r.t.Helper()
	assert.Equal(r.t, code, got.text("error"), got.body)
	assert.Equal(r.t, 4, got.status/100)
}

func (r *rig) works(token string) bool { return r.worksAt(parse(r.t, r.mcp).Path, token) }

func (r *rig) worksAt(path, token string) bool {
	r.t.Helper()
	got := r.send(http.MethodPost, path, `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`,
		"Authorization", "Bearer "+token, "Content-Type", "application/json", "Accept", "application/json, text/event-stream")
	require.Contains(r.t, []int{http.StatusOK, http.StatusUnauthorized}, got.status, got.body)
	return got.status == http.StatusOK
}

// sql runs statements as a superuser, and returns how many rows the last one met.
func (r *rig) sql(statements string) int {
	r.t.Helper()
	conn, err := pgx.Connect(r.t.Context(), r.DatabaseURL)
	require.NoError(r.t, err)
	defer conn.Close(context.Background())
	tag, err := conn.Exec(r.t.Context(), statements)
	require.NoError(r.t, err)
	return int(tag.RowsAffected())
}

// pass makes every stored time older by an SQL interval.
func (r *rig) pass(interval string) {
	r.sql(strings.ReplaceAll(`UPDATE authorizations SET expires_at = expires_at - AGE;
		UPDATE connections SET expires_at = expires_at - AGE;
		UPDATE access_tokens SET expires_at = expires_at - AGE;
		UPDATE refresh_tokens SET expires_at = expires_at - AGE, spent_at = spent_at - AGE;
		UPDATE oauth_clients SET seen_at = seen_at - AGE`, "AGE", "interval '"+interval+"'"))
}
