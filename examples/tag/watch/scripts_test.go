//go:build full

package watch_test

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestScriptsPassTheTypeChecker(t *testing.T) {
	tsc := filepath.Join("..", "..", "..", "tools", "node_modules", ".bin", "tsc")
	require.FileExists(t, tsc, "run npm ci in tools/")
	out, err := exec.Command(tsc, "--strict", "--checkJs", "--noEmit", "--target", "es2023", "static/watch.js").CombinedOutput()
	assert.NoError(t, err, "%s", out)
}
