//go:build full

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestNewProjectsPassStrictTSC(t *testing.T) {
	tsc, err := filepath.Abs("../../tools/node_modules/.bin/tsc")
	require.NoError(t, err)
	require.FileExists(t, tsc, "run npm ci in tools/")

	for _, args := range [][]string{nil, {"--role", "turret"}, {"--from", "kit/walk.js"}} {
		dir := t.TempDir()
		_, err := runPolicyCommand(t, append([]string{"new", dir, "--manifest", gameWithStarter(t)}, args...)...)
		require.NoError(t, err)
		// The example in the comment must hold too, and a wrong intent must not.
		entry, err := os.ReadFile(filepath.Join(dir, "policy.ts"))
		require.NoError(t, err)
		text := strings.Replace(string(entry), "// intents.push", "intents.push", 1) + "// @ts-expect-error\nexport const wrong: Think = () => [{ kind: \"fly\" }];\n"
		require.NoError(t, os.WriteFile(filepath.Join(dir, "policy.ts"), []byte(text), 0o600))

		out, err := exec.CommandContext(t.Context(), tsc, "--strict", "--project", dir).CombinedOutput()
		assert.NoError(t, err, "%v: %s", args, out)
	}
}
