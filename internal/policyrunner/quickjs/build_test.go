package quickjs

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestBuildIsCurrent(t *testing.T) {
	file, err := readChecked(engineFile)
	require.NoError(t, err)
	binary, err := patchCached(file, t.TempDir())
	require.NoError(t, err)
	require.Equal(t, hexSHA256(binary), Build, "the patched engine has changed: set Build to the expected value")
}

func TestADamagedPatchedEngineIsMadeAgain(t *testing.T) {
	file, err := readChecked(engineFile)
	require.NoError(t, err)
	dir := t.TempDir()
	want, err := patchCached(file, dir)
	require.NoError(t, err)
	cached, err := filepath.Glob(filepath.Join(dir, "*"))
	require.NoError(t, err)
	require.Len(t, cached, 1)
	require.NoError(t, os.Truncate(cached[0], 1000))

	for _, engine := range [][]byte{file, nil} { // The second time, the cache alone is enough.
		got, err := patchCached(engine, dir)
		require.NoError(t, err)
		require.Equal(t, hexSHA256(want), hexSHA256(got))
	}
}
