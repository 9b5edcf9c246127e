//go:build full

package bench_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/operators"
	"github.com/seatline/seatline/web/console/consoletest"
	"github.com/seatline/seatline/web/webtest"
)

func TestBenchInABrowser(t *testing.T) {
	c := start(t)
	b := c.Browser(operators.Admin)
	look := func(name string) {
		t.Helper()
		b.Shot("bench-"+name+"-narrow", webtest.Narrow)
		b.Shot("bench-"+name, webtest.Wide)
		b.Check()
		assert.Zero(t, webtest.Eval[int](b, `document.querySelectorAll("main img").length`), "marked text stays text")
	}
	submit := func(spec string) int {
		webtest.Eval[string](b, fmt.Sprintf(`document.getElementById("spec").value = %q`, spec))
		return b.Follow("#start")
	}

	b.Go(c.URL("bench"))
	assert.Contains(t, b.Text(".empty"), "No series yet")
	b.Follow("#new")
	// Tally's bots never finish, so each match would run to the limit.
	first := regexp.MustCompile(`"maxTicks": \d+`).ReplaceAllString(webtest.Eval[string](b, `document.getElementById("spec").value`), `"maxTicks": 5`)
	require.Equal(t, http.StatusOK, submit(first))
	b.WaitFor("#zip")
	assert.Contains(t, b.Text(".stats"), "Passed")

	b.Go(c.URL("bench/new"))
	wrong := "\n" + strings.NewReplacer(`"idle"`, `"lazy"`, `"mean"`, `"</textarea>"`).Replace(duel)
	assert.Equal(t, http.StatusBadRequest, submit(wrong))
	assert.Contains(t, b.Text("#problem"), "references[0].bot")
	assert.Contains(t, b.Text("#problem"), "guardrails[0].aggregation")
	assert.Equal(t, wrong, webtest.Eval[string](b, `document.getElementById("spec").value`))
	look("editor")

	submit(withModel)
	line := b.Text(".secret code")
	assert.Regexp(t, `^SEATLINE_TOKEN=\w+ seatline-agent run --series http`, line)
	look("tokens")
	b.Follow("#follow")
	b.WaitFor("#waiting")
	b.WaitFor(".results .chart")
	assert.NotContains(t, b.Text("main"), "SEATLINE_TOKEN")
	look("running")
	consoletest.Confirm(b, "#token-0")
	assert.NotEqual(t, line, b.Text(".secret code"))
	b.Follow("#follow")
	consoletest.Confirm(b, "#abort")
	assert.Contains(t, b.Text("#problems"), "The series was aborted")
	assert.Equal(t, marked, b.Text("h1"))
	look("results")

	b.Follow("#back")
	played := c.Studio.StartSeries(duel)
	b.WaitFor("#" + played.ID)
	look("list")

	// Every name in an upload is its uploader's.
	folder := t.TempDir()
	text := strings.ReplaceAll(string(played.Files()["results.json"]), `"quick"`, `"`+marked+`"`)
	require.NoError(t, os.WriteFile(filepath.Join(folder, "results.json"), []byte(text), 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(folder, "report.md"), []byte(marked), 0o600))
	b.Follow("#tab-uploads")
	b.WaitFor("#choose-folder")
	webtest.Run(b, chromedp.SetUploadFiles(chromedp.CSS("#folder"), []string{folder}))
	b.WaitFor("#results:valid")
	require.Equal(t, http.StatusOK, b.Follow("#upload"))
	assert.Contains(t, b.Text(".results table"), marked)
	look("upload")
	b.Follow("#back")
	look("uploads")
	b.Follow("tbody a")
	consoletest.Confirm(b, "#delete")
	assert.Contains(t, b.Text(".empty"), "No uploads yet")
	assert.Empty(t, b.Errors())
}
