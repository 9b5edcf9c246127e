//go:build full

package status_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/dev/status"
	"github.com/seatline/seatline/internal/manifest"
)

func TestTheScriptPassesTheTypeChecker(t *testing.T) {
	tsc := filepath.Join("..", "..", "..", "tools", "node_modules", ".bin", "tsc")
	require.FileExists(t, tsc, "run npm ci in tools/")
	out, err := exec.Command(tsc, "--strict", "--checkJs", "--noEmit", "--target", "es2022", "--module", "es2022", "page.js").CombinedOutput()
	assert.NoError(t, err, "%s", out)
}

func TestThePageFollowsTheGameAndSaysWhenItIsGone(t *testing.T) {
	page := status.New()
	var views atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/" {
			switch views.Add(1) {
			case 1:
				page.Show(status.State{Manifest: &manifest.Manifest{Title: "Before"}})
			case 2:
				page.Show(status.State{Manifest: &manifest.Manifest{Title: "After"}, Refused: "<b>broken</b>"})
			default:
				w.WriteHeader(http.StatusBadGateway)
				return
			}
		}
		page.ServeHTTP(w, r)
	}))
	defer server.Close()

	browser := exec.CommandContext(t.Context(), "chromium", "--headless", "--dump-dom", "--virtual-time-budget=3000", "--user-data-dir="+t.TempDir(),
		"--disable-background-networking", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", server.URL)
	if os.Geteuid() == 0 {
		browser.Args = append(browser.Args, "--no-sandbox")
	}
	dom, err := browser.Output()
	require.NoError(t, err)
	assert.Contains(t, string(dom), "<h1>After</h1>")
	assert.Contains(t, string(dom), "<pre>&lt;b&gt;broken&lt;/b&gt;</pre>")
	assert.Contains(t, string(dom), `role="alert">seatline dev is not answering`)
}
