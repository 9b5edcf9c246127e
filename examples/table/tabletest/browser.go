//go:build full

package tabletest

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/web/webtest"
)

// CheckTypes runs the type checker over a script and all that it imports.
func CheckTypes(t *testing.T, script string) {
	tsc := filepath.Join("..", "..", "tools", "node_modules", ".bin", "tsc")
	require.FileExists(t, tsc, "run npm ci in tools/")
	out, err := exec.Command(tsc, "--strict", "--checkJs", "--noEmit", "--target", "es2022", script).CombinedOutput()
	assert.NoError(t, err, "%s", out)
}

// Says waits until an element of a page shows a text.
func Says(t *testing.T, b *webtest.Browser, id, text string) {
	t.Helper()
	servicetest.Eventually(t, "#"+id+" says "+text, func() bool {
		return strings.Contains(webtest.Eval[string](b, `document.getElementById("`+id+`").innerText`), text)
	})
}
