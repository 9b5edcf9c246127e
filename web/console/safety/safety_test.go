package safety_test

import (
	"bytes"
	"io"
	"mime/multipart"
	"net/http"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/audit/card"
	"github.com/seatline/seatline/internal/operators"
	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/internal/store/secret"
	"github.com/seatline/seatline/web/console/consoletest"
)

func TestMain(m *testing.M) { servicetest.Main(m) }

const marked = `<img src=x onerror=alert(1)>"&lt;`

var otherHash = strings.Repeat("b", 64)

// markedCard has marked text wherever a card can hold text.
func markedCard(hash string) *card.Card {
	lines := []string{marked}
	return &card.Card{
		Format: card.Format, Verdict: card.Passed, Stopped: marked, AuditedAt: time.Now(), URL: "javascript:" + marked, Game: servicetest.GameID,
		Title: marked, Version: marked, SurfaceHash: hash, RecomputedHash: hash, Role: marked,
		Modes: lines, Scopes: lines, FreeText: lines, HeldScopes: lines, Beyond: lines,
		Checks: []card.Check{
			{ID: marked, Claim: marked + "\u202e", Status: card.Failed, Tried: 3, Failed: 1, Failures: lines},
			{ID: "report", Claim: marked, Status: card.NotChecked, Note: marked},
		},
	}
}

// script has an operator token.
type script struct {
	t     *testing.T
	c     *consoletest.Console
	token string
}

func scriptOf(t *testing.T, c *consoletest.Console, role operators.Role) script {
	token, digest := secret.New(secret.OperatorToken, c.Studio.Tenant)
	conn, err := pgx.Connect(t.Context(), c.Service.DatabaseURL)
	require.NoError(t, err)
	defer conn.Close(t.Context())
	_, err = conn.Exec(t.Context(), `INSERT INTO operator_tokens (studio_id, env, id, name, role, digest, hint, created_by) VALUES ($1, 'test', $2, 'ci', $2, $3, '', '')`,
		c.Studio.Tenant.Studio, role, digest)
	require.NoError(t, err)
	return script{t, c, token}
}

func (s script) do(method, page, contentType string, body io.Reader) (int, string) {
	req, err := http.NewRequestWithContext(s.t.Context(), method, s.c.URL(page), body)
	require.NoError(s.t, err)
	req.Header = http.Header{"Authorization": {"Bearer " + s.token}, "Content-Type": {contentType}}
	res, err := servicetest.HTTP.Do(req)
	require.NoError(s.t, err)
	defer res.Body.Close()
	text, err := io.ReadAll(res.Body)
	require.NoError(s.t, err)
	return res.StatusCode, string(text)
}

func (s script) send(data []byte) (int, string) {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	file, _ := form.CreateFormFile("card", "safety.json")
	_, _ = file.Write(data)
	require.NoError(s.t, form.Close())
	return s.do(http.MethodPost, "safety/cards", form.FormDataContentType(), &body)
}

// upload returns the card's page.
func (s script) upload(c *card.Card) string {
	status, text := s.send(c.JSON())
	require.Equal(s.t, http.StatusOK, status, text)
	var done map[string]string
	require.NoError(s.t, json.Unmarshal([]byte(text), &done))
	return "safety/cards/" + path.Base(done["location"])
}

// withFreeText promotes a version with two fields of free text, and attests one.
func withFreeText(t *testing.T, c *consoletest.Console) {
	_, err := c.Studio.Publish(t.Context(), []byte(servicetest.FullManifest(
		`"report": {"t": "obj", "fields": {`, `"report": {"t": "obj", "fields": {"motto": {"t": "str", "maxLength": 40}, "epitaph": {"t": "str", "maxLength": 40}, `,
	)), "report.motto")
	require.NoError(t, err)
}

func TestSafety(t *testing.T) {
	c := consoletest.Start(t)
	admin, viewer, ci := c.Admin(), c.Viewer(), scriptOf(t, c, operators.Admin)

	page := viewer.Get(c.URL("safety"))
	hash := page.Text("surface-hash")
	require.Equal(t, c.Studio.Commander("ada").Agent().OK("game_briefing", nil).Get("surfaceHash"), hash)
	assert.True(t, page.Has("no-card"))
	assert.Regexp(t, `^intents\s*policy$`, page.Text("modes"))
	assert.Regexp(t, `^act\s*policy$`, page.Text("scopes"))
	assert.Contains(t, page.Text("free-text"), "None")
	current := ci.upload(markedCard(hash))

	t.Run("a card is text, and its verdict is not taken on trust", func(t *testing.T) {
		page := viewer.Get(c.URL("safety"))
		assert.Regexp(t, `^failed\s*0 passed, 1 failed, 1 not checked`, page.Text("verdict"))
		assert.Equal(t, 5, strings.Count(page.Text("checks"), marked))
		assert.NotContains(t, page.Text("checks"), "\u202e")
		assert.Equal(t, admin.Get(c.URL("account")).Count("img"), page.Count("img"))
		assert.False(t, page.Has("other-hash"))
		_, text := ci.do(http.MethodGet, current+"/markdown", "", nil)
		assert.Contains(t, text, `\<img`)
		_, text = ci.do(http.MethodGet, current+"/json", "", nil)
		assert.Contains(t, text, `"verdict": "failed"`)
	})

	t.Run("a newer card for another hash does not hide it", func(t *testing.T) {
		other := ci.upload(markedCard(otherHash))
		assert.False(t, viewer.Get(c.URL("safety")).Has("other-hash"))
		assert.Contains(t, viewer.Get(c.URL(other)).Text("other-hash"), otherHash)
		assert.False(t, admin.Get(c.URL(other)).Press("remove", nil).Has("history"))
		assert.Equal(t, http.StatusNotFound, viewer.Get(c.URL(other)).Status)
	})

	t.Run("what is no card of this game is refused", func(t *testing.T) {
		foreign := markedCard(hash)
		foreign.Game = "chess"
		for says, data := range map[string][]byte{
			"another game": foreign.JSON(), "the .json file": foreign.Markdown(), "512 KiB": make([]byte, card.MaxBytes+1),
		} {
			status, text := ci.send(data)
			assert.Equal(t, http.StatusBadRequest, status)
			assert.Contains(t, text, says)
		}
		assert.Contains(t, c.Post(admin, "safety/cards", nil).Text("problem"), ".json file")
		assert.False(t, viewer.Get(c.URL("safety")).Has("history"))
	})

	t.Run("a viewer can change nothing", func(t *testing.T) {
		page := viewer.Get(c.URL("safety"))
		assert.False(t, page.Has("upload") || page.Has("remove"))
		assert.Equal(t, http.StatusForbidden, c.Post(viewer, current+"/remove", nil).Status)
		status, _ := scriptOf(t, c, operators.Viewer).send(markedCard(hash).JSON())
		assert.Equal(t, http.StatusForbidden, status)
	})

	t.Run("another studio's card is not found", func(t *testing.T) {
		other := c.Other("rival")
		rival := other.Admin()
		for _, page := range []string{current, current + "/json", current + "/markdown"} {
			assert.Equal(t, http.StatusNotFound, rival.Get(other.URL(page)).Status, page)
		}
		assert.Equal(t, http.StatusNotFound, other.Post(rival, current+"/remove", nil).Status)
		assert.Equal(t, http.StatusOK, viewer.Get(c.URL(current)).Status)
	})

	t.Run("a promotion outdates the card, and brings its free text", func(t *testing.T) {
		withFreeText(t, c)
		page := viewer.Get(c.URL("safety"))
		assert.Contains(t, page.Text("other-hash"), hash)
		assert.Regexp(t, `report.motto\s*\d.*report.epitaph\s*not attested`, page.Text("free-text"))
		assert.Contains(t, page.Text("unattested"), ": 1.")
		_, text := ci.do(http.MethodGet, "safety", "", nil)
		assert.Contains(t, text, `"cardIsCurrent":false`)
	})

	t.Run("only the newest are kept", func(t *testing.T) {
		for range 20 {
			ci.upload(markedCard(otherHash))
		}
		assert.Equal(t, 20, strings.Count(viewer.Get(c.URL("safety")).Text("history"), "another hash"))
		assert.Equal(t, http.StatusNotFound, viewer.Get(c.URL(current+"/json")).Status)
	})
}
