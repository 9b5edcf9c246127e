package quickjs

import (
	"os"
	"path/filepath"
)

// Build is the SHA-256 of the patched, metered engine. It names that module in the cache, so a change to the
// patches, the tuning or the metering takes effect only once this is updated. TestBuildIsCurrent gives the new value.
const Build = "91a8e30573cd31e3d533a6cd2ae490aa224b6ec6fb539391e9878cdb822c71bb"

// patchCached saves most of the time of a warm start. What it reads is checked, so a write may be torn or fail.
func patchCached(engine []byte, dir string) ([]byte, error) {
	path := filepath.Join(dir, "patched-"+Build[:16]+".wasm")
	if cached, err := os.ReadFile(path); err == nil && hexSHA256(cached) == Build {
		return cached, nil
	}
	binary, err := patch(engine)
	if err == nil && os.MkdirAll(dir, 0o700) == nil {
		_ = os.WriteFile(path, binary, 0o644)
	}
	return binary, err
}
