//go:build full

package colony_test

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheGameAndItsStartersPassStrictTSC(t *testing.T) {
	tsc := filepath.Join("..", "..", "tools", "node_modules", ".bin", "tsc")
	require.FileExists(t, tsc, "run npm ci in tools/")
	out, err := exec.Command(tsc, "--project", ".").CombinedOutput()
	assert.NoError(t, err, "%s", out)
}
