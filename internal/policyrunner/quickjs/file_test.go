package quickjs

import (
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAConfiguredFileMustBeTheExactBuild(t *testing.T) {
	other := filepath.Join(t.TempDir(), "other.wasm")
	require.NoError(t, os.WriteFile(other, []byte("\x00asm\x01\x00\x00\x00"), 0o600))
	_, err := readEngine(t.Context(), other, t.TempDir())
	require.ErrorContains(t, err, "is not the engine of "+npmPackage)
}

func TestWithoutNpmTheErrorGivesTheWayOut(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	_, err := readEngine(t.Context(), "", t.TempDir())
	require.ErrorContains(t, err, "set SEATLINE_JS_ENGINE")
}

func TestSeveralFetchersMendADamagedCacheAtOnce(t *testing.T) {
	if os.Getenv("SEATLINE_JS_ENGINE") != "" {
		t.Skip("this machine is set up not to use npm")
	}
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, cachedName), []byte("cut short"), 0o600))
	var fetchers sync.WaitGroup
	for range 2 {
		fetchers.Go(func() {
			_, err := readEngine(t.Context(), "", dir)
			assert.NoError(t, err)
		})
	}
	fetchers.Wait()
	left, err := os.ReadDir(dir)
	require.NoError(t, err)
	require.Len(t, left, 1)

	t.Setenv("PATH", t.TempDir())
	_, err = readEngine(t.Context(), "", dir)
	require.NoError(t, err, "a second start needs no npm")
}

func TestABadCompileCacheIsDoneWithout(t *testing.T) {
	binary, dir := []byte("\x00asm\x01\x00\x00\x00\x01\x04\x01\x60\x00\x00\x03\x02\x01\x00\x0a\x04\x01\x02\x00\x0b"), t.TempDir()
	compiles := func(dir string) {
		c, err := compile(t.Context(), binary, dir)
		require.NoError(t, err)
		require.NoError(t, c.close())
	}
	compiles(dir)
	entries, err := filepath.Glob(filepath.Join(dir, "*", "*"))
	require.NoError(t, err)
	require.Len(t, entries, 1)
	require.NoError(t, os.WriteFile(entries[0], []byte("damaged"), 0o600))
	compiles(dir)
	require.NoFileExists(t, entries[0])
	compiles(filepath.Join(engineFile, "not-a-folder"))
}
