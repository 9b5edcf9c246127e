//go:build full

package safety_test

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/operators"
	"github.com/seatline/seatline/web/console/consoletest"
	"github.com/seatline/seatline/web/webtest"
)

func TestSafetyInABrowser(t *testing.T) {
	c := consoletest.Start(t)
	withFreeText(t, c)
	b := c.Browser(operators.Admin)
	upload := func(data []byte) int {
		path := filepath.Join(t.TempDir(), "safety.json")
		require.NoError(t, os.WriteFile(path, data, 0o600))
		webtest.Run(b, chromedp.SetUploadFiles("#card-file", []string{path}))
		return b.Follow("#upload")
	}
	b.Go(c.URL("safety"))
	b.Shot("safety-empty", webtest.Wide)
	b.Check()

	scriptOf(t, c, operators.Admin).upload(markedCard(otherHash))
	b.WaitFor("#other-hash") // with no reload
	b.Shot("safety-other", webtest.Narrow)
	b.Check()

	require.Equal(t, http.StatusOK, upload(markedCard(b.Text("#surface-hash")).JSON()))
	assert.Contains(t, b.Text("#checks"), marked)
	assert.Zero(t, webtest.Eval[int](b, `document.querySelectorAll("main img, #other-hash").length`))
	b.Shot("safety-marked", webtest.Wide)
	b.Check()

	require.Equal(t, http.StatusOK, consoletest.Confirm(b, "#remove"))
	b.WaitFor("#other-hash")
	b.Check()

	require.Equal(t, http.StatusBadRequest, upload([]byte("# Safety Card")))
	assert.Contains(t, b.Text("#problem"), "not a Safety Card")
}
