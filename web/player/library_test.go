package player_test

import (
	"bytes"
	"io"
	"mime/multipart"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/web/webtest"
)

// upload posts the import form with a file, and returns the status and text of the page that it ends at.
func (r *rig) upload(action string, values url.Values, file string) (int, string) {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for _, name := range []string{"csrf", "do"} {
		require.NoError(r.t, form.WriteField(name, values.Get(name)))
	}
	part, err := form.CreateFormFile("package", "policy.json")
	require.NoError(r.t, err)
	_, err = io.WriteString(part, file)
	require.NoError(r.t, err)
	require.NoError(r.t, form.Close())
	res, err := r.me.Client.Post(action, form.FormDataContentType(), &body)
	require.NoError(r.t, err)
	defer res.Body.Close()
	page, err := io.ReadAll(res.Body)
	require.NoError(r.t, err)
	return res.StatusCode, webtest.Parse(string(page)).Text("")
}

func TestPoliciesAreRolledBackExportedImportedAndPractised(t *testing.T) {
	r := start(t)
	scout, second := r.studio.Commander(`Sc"out`), r.studio.Commander("Second")
	agent := scout.Agent()
	agent.OK("policy_deploy", adding(1))
	agent.OK("policy_deploy", adding(2))
	page := r.open(scout, "/library")
	assert.Contains(t, page.Text("version-2"), "In use")
	page = r.ok(page.Press("roll-back-1", nil))
	assert.Contains(t, page.Text("version-1"), "In use")
	assert.NotContains(t, page.Text("version-2"), "In use")
	assert.Equal(t, http.StatusBadRequest, page.Press("roll-back-2", url.Values{"version": {"4294967298"}}).Status)
	exported := r.ok(page.Follow("export-2"))
	assert.Equal(t, `attachment; filename="sc-out-lead-v2.json"`, exported.Header.Get("Content-Disposition"))

	page = r.open(second, "/library")
	assert.Contains(t, page.Press("import", nil).Text("problems"), "Choose a file")
	action, values := page.Form("import")
	status, _ := r.upload(action, url.Values{"do": {"import"}}, exported.Source)
	assert.Equal(t, http.StatusForbidden, status)
	status, _ = r.upload(action, values, "not a package")
	assert.Equal(t, http.StatusBadRequest, status)
	_, text := r.upload(action, values, strings.Repeat(" ", 4<<20))
	assert.Contains(t, text, "over 4 MiB")
	// A package can be larger than any other form.
	_, text = r.upload(action, values, exported.Source+strings.Repeat(" ", 1<<20))
	assert.Contains(t, text, "Imported.")

	r.studio.Simulate(1, nil)
	page = r.open(second, "/library")
	assert.Contains(t, page.Text("version-1"), "Imported")
	assert.Contains(t, page.Press("practise", url.Values{"ticks": {"many"}}).Text("problems"), "whole number")
	r.ok(page.Press("practise", url.Values{"ticks": {"30"}, "seed": {"1"}}))
	assert.Contains(t, r.listen(r.me, page).until("runs", "30 ticks").Text(""), "Reached its tick limit")
}
